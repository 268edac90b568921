import pytest

from semlens.metrics import get_metric
from semlens.pairs import Pair
from tests.support import cases

WASH = Pair(
    "1", amr_a="(w / wash-01 :ARG0 (c / cat) :ARG1 c)", amr_b="(w / wash-01 :ARG1 (c / cat))"
)


@pytest.mark.parametrize("case", cases("smatch"))
def test_the_stored_evidence_rebuilds_the_score(case):
    pair, metric = Pair("1", amr_a=case["a"], amr_b=case["b"]), get_metric("smatch")
    (score,) = metric.score([pair])
    assert score.value == pytest.approx(case["expected"]["f1"], abs=1e-4)
    assert metric.alignment(pair, score).matched == case["expected"]["matched"]


@pytest.mark.parametrize(
    ("measure", "expected"), [("precision", 4 / 5), ("recall", 1), ("f1", 8 / 9)]
)
def test_measures(measure, expected):
    assert get_metric("smatch", measure=measure).score([WASH])[0].value == pytest.approx(expected)


def test_top_can_need_equal_concepts():
    pair = Pair("1", amr_a="(k / kettle)", amr_b="(v / violin)")
    assert get_metric("smatch", top="concept").score([pair])[0].value == 0


def test_hill_climbing_is_selectable():
    assert get_metric("smatch", search="hill-climbing").score([WASH])[0].value == pytest.approx(
        8 / 9
    )


@pytest.mark.parametrize("case", cases("penman-error"))
def test_a_broken_graph_costs_only_its_own_pair(case):
    broken, good = get_metric("smatch").score([Pair("0", amr_a=case["a"], amr_b=case["b"]), WASH])
    assert broken.value is None
    assert broken.problem.startswith("graph a, line 1: ")
    assert good.value == pytest.approx(8 / 9)
