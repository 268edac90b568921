import pytest

from semlens.metrics import get_metric
from semlens.pairs import Pair

PAIR = Pair(
    "1",
    "My employer smiled.",
    "My boss smiled.",
    amr_a="(s / smile-01 :ARG0 (p / person :ARG0-of (e / employ-01 :ARG1 (i / i))))",
    amr_b="(s / smile-01 :ARG0 (b / boss :poss (i / i)))",
)
METRIC = get_metric("s2match-context")


def test_employer_meets_boss():
    (score,), (before,) = METRIC.score([PAIR]), get_metric("s2match").score([PAIR])
    assert score.value > before.value
    assert [each[:2] for each in METRIC.graded(PAIR, score)] == [
        ("person (“employer”)", "boss (“boss”)")
    ]
    assert METRIC.alignment(PAIR, score).f1 == pytest.approx(score.value, abs=1e-6)


def test_with_nothing_above_the_threshold_it_is_smatch():
    strict = get_metric("s2match-context", threshold=1)
    assert strict.score([PAIR])[0].value == get_metric("smatch").score([PAIR])[0].value


def test_it_needs_the_sentences_and_says_so():
    bare = Pair("1", amr_a=PAIR.amr_a, amr_b=PAIR.amr_b)
    assert METRIC.score([bare])[0][:2] == (None, "sentence a is missing")
    assert bare.fingerprint(METRIC.needs) != PAIR.fingerprint(METRIC.needs)


def test_a_sentence_past_the_token_limit_is_flagged():
    long = Pair(
        "1", "Well, " * 300 + PAIR.sentence_a, PAIR.sentence_b, None, PAIR.amr_a, PAIR.amr_b
    )
    assert "sentence a was truncated" in METRIC.score([long])[0].caution
