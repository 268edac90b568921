import pytest

from semlens.amr.alignment.aligner import align
from semlens.analysis import diagnosis
from semlens.metrics.bertscore import TokenMatches
from semlens.metrics.sbert import CosineParts
from semlens.pairs import Pair

CHASE = "(c / chase-01 :ARG0 (d / dog) :ARG1 (f / fox))"


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (CHASE, "The graphs are identical."),
        (
            "(c / chase-01 :ARG0 (o / owl) :ARG1 (m / mouse))",
            "The graphs share their structure (2 of 2 edges), but only A has dog and fox; "
            "only B has owl and mouse.",
        ),
        (
            "(c / chase-01 :polarity - :ARG0 (d / dog) :ARG1 (f / fox))",
            "The graphs share their structure (2 of 2 edges) and all their concepts. "
            "Graph B has an extra negation, which costs just 1 of their 13 triples.",
        ),
        (
            "(r / rain-01 :time (t / today))",
            "The graphs share no structure (0 of 2 edges) and no concept.",
        ),
    ],
)
def test_graphs(other, expected):
    pair = Pair("1", amr_a=CHASE, amr_b=other)
    assert diagnosis.diagnose_graphs(pair, align(*pair.graphs)) == expected


def test_swapped_roles_are_named():
    pair = Pair("1", amr_a=CHASE, amr_b="(c / chase-01 :ARG1 (d / dog) :ARG0 (f / fox))")
    assert diagnosis.diagnose_graphs(pair, align(*pair.graphs)).endswith("have changed roles.")


def test_a_negation_that_the_parser_lost_is_named():
    pair = Pair("1", "Dogs chase foxes.", "Dogs never chase foxes.", amr_a=CHASE, amr_b=CHASE)
    assert "sentences differ in negation" in diagnosis.diagnose_graphs(pair, align(*pair.graphs))


def test_ranks():
    assert diagnosis.diagnose_ranks({"X": 10, "Y": 90}, 20) == (
        "Y puts this pair above 90% of the others, X above 10%; its rating is above 20%."
    )


def test_cosine():
    parts = CosineParts(
        0.5, ["red", "owls"], ["owls"], [[0.1, 0], [0.3, 0], [0, 0.1]], [0.9, 0.1], [None]
    )
    assert diagnosis.diagnose_cosine(parts) == (
        "“owls” and “owls” add most to the cosine of 0.50: 0.300. "
        "Without “owls” in A it falls to 0.10. Without “red” in A it rises to 0.90."
    )


def test_tokens():
    matches = TokenMatches(["red", "owls"], ["owls"], [[0.7], [1.0]], [0.5, 0.5], [1.0])
    assert diagnosis.diagnose_tokens(matches) == (
        "Even the weakest match, “red” with “owls”, earns 0.70. “owls” is used more than once."
    )
