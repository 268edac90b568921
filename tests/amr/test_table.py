from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semlens.amr import table as tables
from semlens.amr.graph import plain
from semlens.amr.reading import read_graph
from semlens.amr.table import read_table
from semlens.base import limits
from semlens.errors import PenmanError
from tests.amr.strategies import awkward_texts, penman_texts

SLIPS = [*'()/:"#~“”\n \xa0\x1c\ufeff\ud800\\', "~e.1", " n0", " :mod", "(n0 / cat)", "# ::id 1\n"]


@st.composite
def slipped_texts(draw):
    """A graph with up to two slips of the pen, which may or may not break it."""
    text = draw(penman_texts(constants=("-", "7", '"7"', "Mr")) | awkward_texts())
    for _ in range(draw(st.integers(0, 2))):
        at = draw(st.integers(0, len(text)))
        text = (
            text[:at] + draw(st.sampled_from(["", *SLIPS])) + text[at + draw(st.integers(0, 1)) :]
        )
    return text


def read_one_by_one(text):
    try:
        graph = read_graph(text or "")
    except PenmanError:
        return None
    triples = Counter(triple[1:] for triple in graph.triples[1:])
    written = [edge for edge in graph.edges if edge.kind != "reference"]
    return triples, Counter(
        (e.source, e.target if e.kind == "child" else plain(e.target)) for e in written
    )


def read_from(table, at):
    if not table.readable[at]:
        assert at not in table.graph
        return None
    labels = [table.labels[each] for each in table.label]
    names = [*table.variables, *labels[len(table.variables) :]]
    rows = [row for row, graph in enumerate(table.graph) if graph == at]
    triples = [(names[row], "instance", labels[row]) for row in rows if table.is_node[row]]
    *edges, roles = table.edges
    triples += [(names[a], roles[r], names[b]) for a, r, b in zip(*edges, strict=True) if a in rows]
    written = [(names[table.parent[row]], names[row]) for row in rows if table.parent[row] >= 0]
    return Counter(triples), Counter(written)


def assert_read_as_one_by_one(texts):
    table = read_table(texts)
    assert [read_from(table, at) for at in range(len(texts))] == list(map(read_one_by_one, texts))


@given(st.lists(slipped_texts() | st.sampled_from([None, "", " ", ")", "(", "# no"]), max_size=5))
@settings(max_examples=150)
def test_a_table_holds_what_the_strict_reader_gives_for_each_text(texts):
    assert_read_as_one_by_one(texts)


@pytest.mark.parametrize("limit", ["GRAPH_DEPTH", "GRAPH_EDGES", "graph_nodes"])
def test_a_graph_beyond_a_limit_is_left_out(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 2 if limit.isupper() else lambda: 2)
    chains = [
        "".join(f"(n{n} / cat :mod " for n in range(size)) + "-" + ")" * size for size in (2, 3)
    ]
    assert read_table(chains).readable.tolist() == [True, False]


def test_plain_graphs_with_a_header_are_read_in_bulk(monkeypatch):
    monkeypatch.setattr(tables, "bare_tokens", None)
    assert_read_as_one_by_one(['# ::snt Zoë (1)\n(n / name\n\t:op1 "Zoë" :mod-of n)', "(a / and)"])
