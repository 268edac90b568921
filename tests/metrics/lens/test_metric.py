import json

import numpy as np
import pytest
from hypothesis import given

from semlens.amr.alignment.ledger import ledger_rows
from semlens.amr.writing import write_graph
from semlens.datasets import load_dataset
from semlens.metrics.base import Score
from semlens.metrics.lens.metric import Lensmatch, Scorer, shipped_scorer
from semlens.metrics.lens.model import WEIGHTS, Model
from semlens.pairs import Pair
from tests.amr.strategies import graphs

SUES = "(s / sue-02 :ARG0 (l / landlord) :ARG1 (t / tenant :quant 2))"


def scored(a, b, **sentences):
    pair = Pair("1", amr_a=a, amr_b=b, **sentences)
    # Through JSON, as a stored score is.
    score = Score(*json.loads(json.dumps(Lensmatch().score([pair])[0])))
    return score.value, Lensmatch().alignment(pair, score)


def penalties(a, b):
    return [penalty.name for penalty in scored(a, b)[1].penalties]


@given(graphs(), graphs())
def test_it_is_symmetric_bounded_and_the_sum_of_its_ledger(a, b):
    texts = write_graph(a), write_graph(b)
    value, alignment = scored(*texts)
    assert 0 <= value <= 1
    assert value == scored(*reversed(texts))[0]
    lines = [row.line for row in ledger_rows(alignment)]
    taken = sum(penalty.amount for penalty in alignment.penalties)
    assert sum(line.credit for line in lines) - taken == pytest.approx(value, abs=1e-6)
    assert sum(line.credit + line.missed for line in lines) == pytest.approx(1)
    assert sorted(t for line in lines for t in line.a) == sorted(alignment.a.triples)


@given(graphs())
def test_a_graph_scores_one_against_itself(graph):
    assert scored(write_graph(graph), write_graph(graph))[0] == 1


@pytest.mark.parametrize(
    ("other", "name"),
    [
        (SUES.replace("sue-02", "sue-02 :polarity -"), "polarity"),
        ("(s / sue-02 :ARG1 (l / landlord) :ARG0 (t / tenant :quant 2))", "swapped roles"),
        (SUES.replace("2)", "9)"), "quantity"),
    ],
)
def test_each_fault_has_its_own_line(other, name):
    assert penalties(SUES, other) == [name]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("(a / and :op1 (c / cat) :op2 (d / dog))", "(a / and :op1 (d / dog) :op2 (c / cat))"),
        (
            "(l / lend-01 :ARG0 (u / uncle) :ARG2 (p / plumber))",
            "(b / borrow-01 :ARG0 (p / plumber) :ARG2 (u / uncle))",
        ),
        (
            "(r / recommend-01 :polarity - :ARG1 (g / go-02))",
            "(r / recommend-01 :ARG1 (g / go-02 :polarity -))",
        ),
    ],
    ids=["conjuncts", "converse", "raised negation"],
)
def test_a_rewording_is_no_fault(a, b):
    assert penalties(a, b) == []


def test_a_negation_that_moves_to_another_clause_is_a_fault():
    clauses = "(a / and :op1 (r / rain-01{}) :op2 (s / snow-01{}))"
    assert penalties(clauses.format(" :polarity -", ""), clauses.format("", " :polarity -"))


def test_a_synonym_beats_a_negation_and_an_unrelated_word():
    def against(old, new):
        return scored(SUES, SUES.replace(old, new))[0]

    assert against("tenant", "renter") > against("tenant", "volcano")
    assert against("tenant", "renter") > against("sue-02", "sue-02 :polarity -")


def test_the_sentences_play_no_part():
    other = SUES.replace("tenant", "bank")
    assert scored(SUES, other, sentence_a="Hi.", sentence_b="Hi.")[0] == scored(SUES, other)[0]


@pytest.mark.corpus
def test_last_bits_that_differ_between_processors_do_not_choose_the_alignment():
    shipped, random = shipped_scorer().model, np.random.default_rng(0)
    noisy = Model(shipped.tensors, shipped.vocabulary, shipped.penalties)
    noisy.word = lambda label, vector: shipped.word(label, random.normal(vector, 3e-8))
    pairs = [pair.graphs for pair in load_dataset("sts16").pairs]
    here, there = (
        [each.score for each in Scorer(model).accounts(pairs)] for model in (shipped, noisy)
    )
    assert there == pytest.approx(here, abs=5e-3)  # a share may round the other way


def test_a_graph_of_the_largest_size_with_all_nodes_alike_is_scored():
    def star(size):
        return f"(a / and {' '.join(f':op{n} (x{n} / dog)' for n in range(1, size))})"

    assert 0.9 < scored(star(500), star(499))[0] < 1


def test_it_ships_in_ten_megabytes():
    assert WEIGHTS.stat().st_size < 10**7
