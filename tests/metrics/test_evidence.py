import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.base.rounding import adding_up
from semlens.datasets import load_dataset
from semlens.metrics import METRICS
from semlens.metrics.bertscore import TokenMatches
from semlens.metrics.evidence import LeftOut
from semlens.metrics.functions import as_metric
from semlens.metrics.scoring import leave_words_out, stored_scores
from semlens.pairs import Pair
from semlens.runtime.cache import NO_CACHE


@given(st.lists(st.floats(-1, 1), min_size=1, max_size=9))
def test_rounded_parts_add_up_to_the_rounded_total(parts):
    rounded = adding_up(parts, sum(parts), 3)
    assert sum(rounded) == pytest.approx(round(sum(parts), 3), abs=1e-9)
    assert rounded == pytest.approx(parts, abs=0.0010001)


def test_what_lensmatch_takes_off_visibly_adds_up_to_its_score():
    metric, pairs = METRICS["lensmatch"], load_dataset("probes").pairs
    tables = [
        metric.evidence(pair, score, NO_CACHE)[1]
        for pair, score in zip(pairs, stored_scores(pairs, metric), strict=True)
        if score.value < 1
    ]
    assert len(tables) > 200
    for table in tables:
        *parts, total = (round(getattr(cell, "value", cell), 3) for _, cell in table.rows)
        assert sum(parts) == pytest.approx(total, abs=1e-9)


def test_any_metric_of_sentences_is_explained_by_leaving_words_out():
    metric = as_metric(lambda a, b: 0.2 if "never" in a else 0.9)
    found = leave_words_out(Pair("1", "Owls never hunt", "Hunt"), metric.score)
    assert (found.without_a, found.without_b) == ([0.2, 0.9, 0.2], [None])
    assert found.finding == "The score is 0.20. Without “never” in A it rises to 0.90."


def test_words_that_matter_alike_are_not_told_apart():
    found = LeftOut(0.5, ["red", "owls"], ["owls"], [0.5, 0.1], [0.1])
    assert found.finding.endswith("“owls” in A it falls to 0.10, as it does for 1 other word.")


def test_moves_show_on_any_scale():
    found = LeftOut(0.0004, ["red", "owls"], ["owls"], [0.0004, 0.0001], [None])
    assert found.finding == "The score is 0.00040. Without “owls” in A it falls to 0.00010."


def test_the_weakest_and_the_reused_tokens_are_named():
    matches = TokenMatches(["red", "owls"], ["owls"], [[0.7], [1.0]], [0.5, 0.5], [1.0])
    assert matches.finding == (
        "Even the weakest match, “red” with “owls”, earns 0.70. “owls” is used more than once."
    )
