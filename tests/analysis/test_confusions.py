import pytest

from semlens.amr.alignment import Alignment
from semlens.amr.alignment.aligner import align
from semlens.amr.reading import read_graph
from semlens.analysis.confusions import confusions

GOLD = "(h / hunt-01 :ARG0 (o / owl :mod (g / grey) :quant 2))"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("owl", "OWL", []),
        ("owl", "bat", [("concept", "bat", "owl")]),
        ("hunt-01", "chase-01", [("concept", "chase-01", "hunt-01")]),
        ("hunt-01", "hunt-02", [("sense", "hunt-02", "hunt-01")]),
        ("hunt-01", "hunt", [("sense", "hunt", "hunt-01")]),
        (":ARG0", ":ARG1", [("role", ":ARG1", ":ARG0")]),
        (":ARG0", ":ARG0-of", [("role", ":ARG0-of", ":ARG0")]),
        (":mod", ":poss", [("role", ":poss", ":mod")]),
        (":mod", ":domain-of", []),
        (":quant", ":value", [("role", ":value", ":quant")]),
        (":quant 2", ":quant 3", []),
        (":mod (g / grey)", "", []),
    ],
)
def test_one_change_is_one_confusion_at_most(old, new, expected):
    assert confusions(align(read_graph(GOLD.replace(old, new)), read_graph(GOLD))) == expected


def test_a_role_is_named_from_its_head_however_it_is_written():
    system, gold = "(o / owl :ARG1-of (h / hunt-01))", "(o / owl :ARG0-of (h / hunt-01))"
    assert confusions(align(read_graph(system), read_graph(gold))) == [("role", ":ARG1", ":ARG0")]


def test_nodes_that_are_paired_for_nothing_are_not_confused():
    system, gold = map(
        read_graph, ["(h / hunt-01 :time (n / now))", "(h / hunt-01 :ARG0 (o / owl))"]
    )
    assert confusions(Alignment(system, gold, {"h": "h", "n": "o"})) == []
