import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.amr.reading import read_graph
from semlens.amr.writing import write_graph
from semlens.parsers.builtin.grammar import Grammar, State, Texts
from semlens.parsers.builtin.linear import delinearise

MARKERS = "<)> <name> <not> <bare> <string> <=1> <=2> <-01> <-02> <:ARG0> <:mod> <gold>"
TOKENS = {marker: 1000 + at for at, marker in enumerate(MARKERS.split())}


def spell(text):
    return tuple(map(ord, text))


LEMMAS = [Texts(["go", "goat", "a/b"], spell)]
GRAMMAR = Grammar(
    {token: marker for marker, token in TOKENS.items()},
    {
        "concept": LEMMAS,
        "reference": LEMMAS,
        "name": [Texts(["Al", 'A "l'], spell)],
        "value": [Texts(["7", "g"], spell)],
        "string": [Texts(["7:00"], spell)],
    },
    {"go": ["02"], "goat": [], "a/b": []},
)


def run(symbols):
    state = State()
    for symbol in symbols.split():
        for token in [TOKENS[symbol]] if symbol in TOKENS else spell(symbol):
            state = state and GRAMMAR.after(state, token)
    return state


def test_a_whole_graph_is_accepted():
    symbols = "go <-02> <not> <:ARG0> goat <name> Al <:mod> <bare> 7 <)> <:mod> <=1> goat <)>"
    assert run(symbols) == State(tuple(symbols.split()), (), "nothing")


@pytest.mark.parametrize(
    "symbols",
    [
        "<)>",
        "cat",
        "goa <)>",
        "go <-01>",
        "go <:ARG0> <)>",
        "go <name> Ali",
        "go <not> <not>",
        "go <:ARG0> goat <)> <:ARG0>",
        "go <gold>",
        "go <)> <)>",
        "go <)> go",
    ],
)
def test_what_would_spoil_a_graph_is_refused(symbols):
    assert run(symbols) is None


@given(st.randoms(use_true_random=False))
def test_any_walk_ends_in_a_readable_graph(rng):
    vocabulary = [*TOKENS.values(), *range(128)]
    state = State()
    while state.expects != "nothing":
        closing = len(state.symbols) > 40 and GRAMMAR.after(state, TOKENS["<)>"])
        state = closing or rng.choice([s for t in vocabulary if (s := GRAMMAR.after(state, t))])
    graph = delinearise(state.symbols)
    assert set(read_graph(write_graph(graph)).triples) == set(graph.triples)
