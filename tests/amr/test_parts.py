import random

from hypothesis import given
from hypothesis import strategies as st

from semlens.amr.graph import Graph
from semlens.amr.parts import parts_of
from semlens.amr.reading import read_graph
from tests.amr.strategies import graphs


def content(text):
    return parts_of(read_graph(text)).content


def labels(text):
    return [node.label for node in parts_of(read_graph(text)).nodes]


def test_a_reified_edge_is_the_edge():
    reified = "(s / sit-01 :ARG1-of (b / be-located-at-91 :ARG2 (m / mat)))"
    assert content(reified) == content("(s / sit-01 :location (m / mat))")


def test_a_reified_negation_and_name_are_undone_too():
    reified = """(l / leave-11 :ARG1-of (h / have-polarity-91 :ARG2 -)
        :ARG0 (p / person :ARG1-of (g / have-name-91 :ARG2 (n / name :op1 "Ada"))))"""
    plain = '(l / leave-11 :polarity - :ARG0 (p / person :name (n / name :op1 "Ada")))'
    assert content(reified) == content(plain)


def test_a_reification_with_more_than_its_arguments_stays():
    kept = "(b / be-located-at-91 :ARG1 (c / cat) :ARG2 (m / mat) :polarity -)"
    assert labels(kept) == ["be-located-at", "cat", "mat", "not"]


def test_the_words_of_a_name_go_by_their_numbers():
    assert labels('(c / city :name (n / name :op10 "C" :op2 "B" :op1 "A"))') == ["a b c"]


def test_a_derived_noun_is_one_node_unless_its_verb_has_arguments():
    assert labels("(p / person :ARG0-of (t / teach-01))") == ["teach person"]
    assert "teach" in labels("(p / person :ARG0-of (t / teach-01 :ARG1 (m / math)))")


def test_of_two_verbs_the_one_in_the_lower_role_makes_the_noun():
    singer = "(p / person :ARG1-of (f / fame-01) :ARG0-of (s / sing-01))"
    assert labels(singer) == ["fame", "sing person"]


def test_a_title_is_its_plain_noun():
    title = "(h / have-rel-role-91 :ARG1 (i / i) :ARG2 (u / uncle))"
    assert content(f"(p / person :ARG0-of {title})") == content("(u / uncle :poss (i / i))")
    named = '(p / person :name (n / name :op1 "Ng") {})'.format
    assert content(named(f":ARG0-of {title}")) == content(named(":mod (u / uncle :poss (i / i))"))


def test_a_converse_is_numbered_as_its_counterpart():
    _, links = content("(s / sell-01 :ARG0 (a / artist) :ARG2 (b / bank))")
    assert links == [(2, ":arg0", 1), (2, ":arg2", 0)]


@st.composite
def titled_graphs(draw):
    """Random graphs of the few concepts and roles that parts are joined by."""
    graph = draw(graphs())
    words = st.sampled_from(["person", "thing", "have-org-role-91", "have-rel-role-91", "sing-01"])
    roles = st.sampled_from([":ARG0", ":ARG0-of", ":ARG1", ":ARG2"])
    edges = (e if e.kind == "constant" else e._replace(role=draw(roles)) for e in graph.edges)
    return Graph(graph.top, {each: draw(words) for each in graph.concepts}, tuple(edges))


@given(graphs() | titled_graphs())
def test_every_triple_belongs_to_one_part(graph):
    nodes, links = parts_of(graph)
    assert sorted(t for part in (*nodes, *links) for t in part.triples) == sorted(graph.triples)


@given(graphs())
def test_the_order_of_nodes_and_edges_does_not_matter(graph):
    rng = random.Random(0)
    concepts = dict(rng.sample(list(graph.concepts.items()), len(graph.concepts)))
    shuffled = Graph(graph.top, concepts, tuple(rng.sample(graph.edges, len(graph.edges))))
    assert parts_of(shuffled).content == parts_of(graph).content
