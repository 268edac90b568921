import pytest

from semlens.amr.alignment.aligner import align
from semlens.amr.reading import read_graph
from semlens.amr.writing import write_graph
from semlens.datasets import load_dataset
from semlens.errors import ParseFailure
from semlens.parsers.builtin.linear import delinearise, linearise


def built(*sentences):
    return delinearise(*map(str.split, sentences))


def flat(graph):
    return " ".join(write_graph(graph).split())


def test_every_probe_graph_survives_the_round_trip():
    for pair in load_dataset("probes").pairs:
        graph = pair.graphs[1]
        assert align(graph, read_graph(write_graph(delinearise(linearise(graph))))).f1 == 1


def test_a_reference_reaches_the_right_one_of_two_alike():
    text = "(s / see-01 :ARG0 (d / dog) :ARG1 (d2 / dog :poss d) :location (y / yard :poss d2))"
    assert flat(delinearise(linearise(read_graph(text)))) == text


def test_a_reference_to_nothing_becomes_a_node():
    graph = built("run <-02> <:ARG0> <=1> fox <)>")
    assert flat(graph) == "(r / run-02 :ARG0 (f / fox))"


def test_a_value_that_looks_like_a_variable_is_quoted():
    graph = built("vitamin <:mod> <bare> v <)>")
    assert flat(graph) == '(v / vitamin :mod "v")'


def test_references_stay_within_their_sentence():
    wash = "wash <-01> <:ARG0> cat <)> <:ARG1> <=1> cat <)>"
    assert flat(built(wash, wash)) == (
        "(m / multi-sentence :snt1 (w / wash-01 :ARG0 (c / cat) :ARG1 c) "
        ":snt2 (w2 / wash-01 :ARG0 (c2 / cat) :ARG1 c2))"
    )


@pytest.mark.parametrize("symbols", ["", "dog", "dog <)> cat", "<)>", "dog cat <)>"])
def test_symbols_that_spell_no_graph_are_a_failure(symbols):
    with pytest.raises(ParseFailure):
        built(symbols)
