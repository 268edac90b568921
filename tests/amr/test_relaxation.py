import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.hard_graphs import tangle
from semlens.amr.alignment.aligner import STEPS
from semlens.amr.alignment.matching import Matching
from semlens.amr.alignment.relaxation import OutOfSteps, Relaxation
from tests.amr.strategies import brute_force, graphs


def bounds(a, b, amounts, steps=STEPS):
    relaxation = Relaxation(Matching(a, b, "constant", None), steps)
    for amount in amounts:
        partners, bound = relaxation.assign(None)
        yield bound
        relaxation.shift(relaxation.one_sided(partners), amount, None)


@given(graphs(), graphs(), st.lists(st.floats(0, 2), min_size=2, max_size=6))
def test_no_split_takes_the_bound_below_the_optimum(a, b, amounts):
    a, b = sorted((a, b), key=lambda graph: len(graph.concepts))
    assert min(bounds(a, b, amounts)) >= brute_force(a, b) - 1e-9


def test_moving_shares_lowers_the_bound():
    first, *later = bounds(tangle(0, 10, 9), tangle(1, 10, 9), [0.1] * 20)
    assert min(later) < first


def test_the_first_assignment_is_free_and_the_next_is_not():
    rounds = bounds(tangle(0, 10, 9), tangle(1, 10, 9), [0.1] * 2, steps=0)
    next(rounds)
    with pytest.raises(OutOfSteps):
        next(rounds)
