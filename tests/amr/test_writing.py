import penman
from hypothesis import given

from semlens.amr.reading import read_graph
from semlens.amr.writing import write_graph
from semlens.base import limits
from tests.amr.strategies import awkward_texts


@given(awkward_texts())
def test_what_is_written_reads_back_the_same(text):
    graph = read_graph(text)
    again = read_graph(write_graph(graph))
    assert (again.top, again.concepts, again.edges) == (graph.top, graph.concepts, graph.edges)


@given(awkward_texts())
def test_penman_reads_the_same_tree_from_it(text):
    assert penman.parse(write_graph(read_graph(text))) == penman.parse(text)


def test_each_branch_gets_an_indented_line():
    graph = read_graph("(s / swim-01 :ARG0 (d / duck :quant 2))")
    assert write_graph(graph) == "(s / swim-01\n    :ARG0 (d / duck\n        :quant 2))"


def test_a_sentence_stays_on_its_comment_line():
    written = write_graph(read_graph("(s / swim-01)"), "Ducks\n(and geese)\r\nswim ::id 3")
    assert read_graph(written).metadata == {"snt": "Ducks (and geese) swim ::id 3"}


def test_the_deepest_graph_can_be_written():
    depth = limits.GRAPH_DEPTH
    graph = read_graph(" :mod ".join(f"(n{n} / thing" for n in range(depth)) + ")" * depth)
    assert read_graph(write_graph(graph)).edges == graph.edges
