"""What holds for every metric."""

import pytest

from semlens.errors import InputError
from semlens.metrics import METRICS, get_metric
from semlens.pairs import Pair

OTHER_VALUES = {
    bool: lambda value: not value,
    int: lambda _: 3,
    float: lambda _: 0.25,
    str: lambda _: "x/y",
}


def _changes():
    for name, metric in METRICS.items():
        for key, offer in metric.settings().items():
            value = getattr(metric, key)
            others = [choice for choice in offer.choices if choice != value]
            yield name, key, others[0] if others else OTHER_VALUES[type(value)](value)


@pytest.mark.parametrize(("name", "key", "value"), list(_changes()))
def test_every_setting_changes_the_signature(name, key, value):
    assert get_metric(name, **{key: value}).signature != METRICS[name].signature


@pytest.mark.parametrize("name", METRICS)
def test_a_pair_without_the_input_is_missing_with_a_reason(name):
    (score,) = METRICS[name].score([Pair("1")])
    assert score.value is None
    assert score.problem.endswith("a is missing")


def test_a_wrong_name_suggests_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'smatch'"):
        get_metric("smach")


@pytest.mark.parametrize("value", ["2", "-0.1", "nan", "half", ""])
def test_a_threshold_out_of_range_is_refused(value):
    with pytest.raises(InputError, match=r"s2match\.threshold must be a number from 0 to 1"):
        get_metric("s2match", threshold=value)


def test_typed_settings_equal_given_ones():
    assert get_metric("bertscore", idf="Yes", layer=" 4") == get_metric(
        "bertscore", idf=True, layer=4
    )
