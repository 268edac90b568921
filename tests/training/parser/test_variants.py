"""Rule-made sentences come with well-formed graphs whose roles follow the syntax."""

import random
import re
from itertools import islice

import pytest

from semlens.amr.reading import read_graph, read_graphs
from semlens.amr.writing import write_graph
from training.parser.corpus import WRITTEN, Example
from training.parser.variants import make_variants
from training.parser.variants.inflection import participle, past
from training.parser.variants.nodes import Node, to_graph


@pytest.fixture(scope="module")
def written() -> list[Example]:
    paths = sorted(WRITTEN.glob("*-[123].amr"))
    graphs = [graph for path in paths for graph in read_graphs(path.read_text("utf-8"))]
    return [Example("written", graph.metadata["snt"], graph) for graph in graphs]


def take(written: list[Example], count: int, seed: int = 0) -> list[Example]:
    return list(islice(make_variants(written, random.Random(seed)), count))


def test_the_seed_decides_the_sentences(written):
    first, again, other = ([e.sentence for e in take(written, 50, seed)] for seed in (1, 1, 2))
    assert first == again != other


def test_graphs_survive_writing_and_only_questions_have_an_unknown(written):
    for _, sentence, graph in take(written, 500):
        assert set(read_graph(write_graph(graph)).triples) == set(graph.triples)
        assert list(graph.concepts.values()).count("amr-unknown") == sentence.endswith("?")


def test_the_voice_decides_which_noun_comes_first(written):
    voices = []
    for _, sentence, graph in take(written, 5000):
        found = re.fullmatch(r"The (\w+) (?:(\w+)|was (\w+) by) the (\w+)\.", sentence)
        if found and {found[1], found[4]} < set(graph.concepts.values()):
            lemma = graph.concepts[graph.top][:-3]
            roles = {edge.role: graph.concepts[edge.target] for edge in graph.branches(graph.top)}
            if ":ARG0" in roles and (found[2] == past(lemma) or found[3] == participle(lemma)):
                assert roles[":ARG0"] == (found[1] if found[2] else found[4])
                voices.append(bool(found[2]))
    assert set(voices) == {True, False}


def test_a_relative_clause_hangs_from_its_noun():
    dog = Node("dog")
    Node("chase-01", ARG0=Node("cat"), ARG1=dog)
    expected = "(v0 / bark-01 :ARG0 (v1 / dog :ARG1-of (v2 / chase-01 :ARG0 (v3 / cat))))"
    assert to_graph(Node("bark-01", ARG0=dog)).edges == read_graph(expected).edges
