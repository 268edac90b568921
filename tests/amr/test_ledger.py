import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.amr.alignment import Alignment
from semlens.amr.alignment.ledger import format_credit, ledger_rows, node_names
from semlens.amr.reading import read_graph


def written(a, b, mapping, **options):
    rows = ledger_rows(Alignment(read_graph(a), read_graph(b), mapping, **options))
    return [(str(row.a or ""), str(row.b or ""), row.credit, row.status) for row in rows]


@st.composite
def graphs(draw):
    concept, role = st.sampled_from("xyz"), st.sampled_from([":ARG0", ":ARG0-of", ":mod"])
    text = ""
    for node in range(4):
        extras = draw(st.lists(st.tuples(role, st.sampled_from(["v0", "v2", "7"])), max_size=2))
        branches = [" ".join(extra) for extra in extras] + ([draw(role), text] if text else [])
        text = f"(v{node} / {draw(concept)} {' '.join(branches)})"
    return read_graph(text)


@st.composite
def alignments(draw):
    a, b = draw(graphs()), draw(graphs())
    partners = draw(st.permutations(list(b.concepts)))[: draw(st.integers(0, 4))]
    top = draw(st.sampled_from(["constant", "concept"]))
    mapping = dict(zip(a.concepts, partners, strict=False))
    return Alignment(a, b, mapping, top=top, similarity=lambda *pair: 0.6 * ("z" in pair))


@given(alignments())
def test_rows_hold_every_triple_once_and_add_up_to_the_score(alignment):
    rows = ledger_rows(alignment)
    a, b = [row.a.triple for row in rows if row.a], [row.b.triple for row in rows if row.b]
    assert sorted(a) == sorted(alignment.a.triples) and sorted(b) == sorted(alignment.b.triples)
    assert 2 * sum(row.credit for row in rows) / (len(a) + len(b)) == pytest.approx(alignment.f1)


def test_matches_come_in_reading_order_and_then_the_leftovers():
    a, b = "(d / dive-01 :ARG0 (o / otter))", "(d / dive-01 :ARG0 (s / seal) :polarity -)"
    assert written(a, b, {"d": "d", "o": "s"}) == [
        ("TOP dive-01", "TOP dive-01", 1, "matched"),
        ("dive-01", "dive-01", 1, "matched"),
        ("dive-01 :ARG0 otter", "dive-01 :ARG0 seal", 1, "matched"),
        ("otter", "", 0, "unmatched"),
        ("", "seal", 0, "unmatched"),
        ("", "dive-01 :polarity -", 0, "unmatched"),
    ]


def test_like_concepts_are_partly_matched():
    rows = written("(o / otter)", "(s / seal)", {"o": "s"}, similarity=lambda *_: 0.7)
    assert rows[1] == ("otter", "seal", 0.7, "partial")


def test_an_inverse_is_shown_as_written_beside_the_edge_that_it_matches():
    a, b = "(d / dive-01 :ARG0 (o / otter))", "(o / otter :ARG0-of (d / dive-01))"
    row = ("dive-01 :ARG0 otter", "otter :ARG0-of dive-01", 1, "matched")
    assert row in written(a, b, {"d": "d", "o": "o"})


def test_only_a_repeated_concept_shows_its_variable():
    graph = read_graph("(c / chase-01 :ARG0 (o / otter) :ARG1 (o2 / otter))")
    assert node_names(graph) == {"c": "chase-01", "o": "otter (o)", "o2": "otter (o2)"}


def cities(first, second):
    return read_graph(
        f"(a / and :op1 (c / city :name (n / name {first}))"
        f" :op2 (c2 / city :name (n2 / name {second})))"
    )


def test_repeated_concepts_are_told_apart_by_their_proper_names():
    names = node_names(cities(':op1 "La" :op2 "Paz"', ':op1 "Oslo"'))
    assert (names["c"], names["n2"]) == ("city (La Paz)", "name (Oslo)")


def test_namesakes_fall_back_on_their_variables():
    names = node_names(cities(':op1 "Oslo"', ':op1 "Oslo"'))
    assert (names["c"], names["c2"]) == ("city (c)", "city (c2)")


def test_a_sum_that_is_whole_but_for_rounding_error_is_shown_whole():
    assert format_credit(0.7 + 0.2 + 0.1) == "1"
