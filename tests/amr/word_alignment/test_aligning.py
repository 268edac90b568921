import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.amr.graph import Edge
from semlens.amr.reading import read_graph
from semlens.amr.word_alignment import align_words
from semlens.base import limits
from semlens.datasets import load_dataset

# Each concept or constant is followed by the words that it should get, in braces.
EXAMPLES = {
    "agent noun": ("my employer", "(p / person{employer} :ARG0-of (e / employ-01{employer}))"),
    "connective": ("Therefore we left", "(c / cause-01{Therefore} :ARG1 (l / leave-11{left}))"),
    "never": ("It never snows", "(s / snow-01{snows} :polarity -{never} :time (e / ever{never}))"),
    "contraction": ("I can't", "(p / possible-01{ca} :polarity -{n't} :ARG1 (d / do-02{}))"),
    "affixes": (
        "an indisputable fact",
        "(d / dispute-01{indisputable} :ARG1-of (p / possible-01{indisputable} "
        ":polarity -{indisputable}))",
    ),
    "a prefix of the concept is no negation": (
        "They disputed it",
        "(d / dispute-01{disputed} :polarity -{})",
    ),
    "modals": (
        "You should know that we have to go",
        "(r / recommend-01{should} :ARG1 (k / know-01{know} :ARG1 (o / obligate-01{have to})))",
    ),
    "pronoun mentions": (
        "I lost my key",
        "(l / lose-02{lost} :ARG0 (i / i{I my}) :ARG1 (k / key{key} :poss i))",
    ),
    "quantity": (
        "It cost $2 million",
        "(m / monetary-quantity{$ 2 million} :quant 2000000{2 million} :unit (d / dollar{$}))",
    ),
    "date": ("on 3 May", "(d / date-entity{3 May} :month 5{May} :day 3{3})"),
    "name": (
        "Ada Obi sang",
        '(p / person{Ada Obi} :wiki -{} :name (n / name{Ada Obi} :op1 "Ada"{Ada} :op2 "Obi"{Obi}))',
    ),
    "spoken entity type": (
        "the city of Lima",
        '(c / city{city} :name (n / name{Lima} :op1 "Lima"{Lima}))',
    ),
    "demonym": (
        "Dutch bread",
        '(c / country{Dutch} :name (n / name{Dutch} :op1 "Netherlands"{Dutch}))',
    ),
    "initials": ("the UN", '(n / name{UN} :op1 "United"{UN} :op2 "Nations"{UN})'),
    "comparative": (
        "It is bigger than that",
        "(h / have-degree-91{bigger} :ARG2 (b / big{bigger}) :ARG3 (m / more{bigger}))",
    ),
    "why": (
        "Why wait?",
        "(c / cause-01{Why} :ARG0 (a / amr-unknown{Why}) :ARG1 (w / wait-01{wait}))",
    ),
    "yes-no question": ("Did it rain?", "(r / rain-01{rain} :polarity (a / amr-unknown{?}))"),
    "split phrasal verb": ("She gave the old job up", "(g / give-up-07{gave up})"),
    "role frame": (
        "two aunts",
        "(p / person{aunts} :quant 2{two} :ARG0-of (h / have-rel-role-91{aunts} "
        ":ARG2 (a / aunt{aunts})))",
    ),
    "preposition": (
        "It sank in a storm in June",
        "(s / sink-01{sank} :ARG1-of (c / cause-01{in} :ARG0 (s2 / storm{storm})))",
    ),
    "compound": ("moonlight", "(l / light{moonlight} :source (m / moon{moonlight}))"),
    "synonym": ("The tall lad ran", "(r / run-02{ran} :ARG0 (b / boy{lad} :mod (t / tall{tall})))"),
    "unspoken subject": ("Sit!", "(s / sit-01{Sit} :mode imperative{Sit} :ARG1 (y / you{}))"),
    "another script": ("Кошка спит", "(k / кошка{Кошка})"),
}


@pytest.mark.parametrize(("sentence", "annotated"), EXAMPLES.values(), ids=EXAMPLES)
def test_nodes_get_their_words(sentence, annotated):
    graph = read_graph(re.sub(r"\{.*?\}", "", annotated))
    found = align_words(sentence, graph)
    nodes = [graph.top]
    nodes += [e if e.kind == "constant" else e.target for e in graph.edges if e.kind != "reference"]
    words = [" ".join(found.words[at].text for at in found.nodes.get(node, ())) for node in nodes]
    assert words == re.findall(r"\{(.*?)\}", annotated)


def test_repeated_word_goes_by_its_neighbours_not_by_the_order_of_the_graph():
    graph = read_graph(
        "(c / chase-01 :ARG1 (d / dog :mod (w / white)) :ARG0 (d2 / dog :mod (b / black)))"
    )
    nodes = align_words("The black dog chased the white dog", graph).nodes
    assert (nodes["d"], nodes["d2"]) == ((6,), (2,))


def test_each_negation_goes_to_its_own_verb():
    graph = read_graph(
        "(c / cause-01 :ARG0 (a / ask-01 :polarity -) :ARG1 (g / go-02 :polarity -))"
    )
    nodes = align_words("I did not go because they did not ask", graph).nodes
    assert [nodes[Edge(verb, ":polarity", "-", "constant")] for verb in "ga"] == [(2,), (7,)]


@pytest.mark.parametrize("sentence", ["", "…", "Nothing matches here"])
def test_unrelated_sentence_aligns_nothing(sentence):
    graph = read_graph("(p / person :ARG0-of (h / have-org-role-91))")
    assert align_words(sentence, graph).nodes == {}


def test_largest_inputs_are_aligned():
    count = limits.GRAPH_NODES - 1
    sentence = " ".join(f"word{n}" for n in reversed(range(count)))
    branches = " ".join(f":op{n + 1} (v{n} / word{n})" for n in range(count))
    nodes = align_words(sentence, read_graph(f"(a / and {branches})")).nodes
    assert nodes == {f"v{n}": (count - 1 - n,) for n in range(count)}


def check_is_well_formed(sentence, graph):
    found = align_words(sentence, graph)
    assert set(found.nodes) <= {*graph.concepts, *graph.edges}
    for span in found.nodes.values():
        assert span
        assert list(span) == sorted(set(span) & set(range(len(found.words))))
    assert found == align_words(sentence, graph)


def one_of(choices):
    return st.sampled_from(choices.split())


LABELS = one_of(
    """name person thing and - 1 "1/0" "" "." "A-b" -- "4:00" i more cause-01 have-degree-91
    give-up-07 date-entity imperative amr-unknown possible-01 -01 a--b x~e.1 x~e.0,7 v0 v1 ٣ ²"""
)
ROLES = one_of(":name :op1 :op2 :ARG0 :ARG0-of :ARG2 :quant :polarity :time :wiki")
WORDS = one_of("a b A-b not gave up I my , . ? 1 4 pm more in who unkind ٣ ² ½")


@st.composite
def penman(draw):
    text = f"(v0 / {draw(LABELS)}"
    depth = 1
    for number in range(1, draw(st.integers(1, 12))):
        if draw(st.booleans()):
            text += f" {draw(ROLES)} {draw(LABELS)}"
        text += f" {draw(ROLES)} (v{number} / {draw(LABELS)}"
        closed = draw(st.integers(0, depth))
        text, depth = text + ")" * closed, depth + 1 - closed
    return text + ")" * depth


@given(st.lists(WORDS | st.text(max_size=3), max_size=15).map(" ".join), penman())
def test_any_graph_and_sentence_give_a_well_formed_alignment(sentence, text):
    check_is_well_formed(sentence, read_graph(text))


@pytest.mark.corpus
def test_published_graphs_give_well_formed_alignments():
    for pair in load_dataset("checklist").pairs[::5]:
        check_is_well_formed(pair.sentences[0], pair.graphs[0])
