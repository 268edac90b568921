import random

import pytest
import smatch
from hypothesis import given, settings

from benchmarks.hard_graphs import tangle
from semlens.amr.alignment.aligner import align
from semlens.amr.alignment.hill_climbing import MOST_EDGES, MOST_NODES, hill_climb
from semlens.amr.reading import read_graph
from semlens.errors import InputError
from tests.amr.strategies import graphs
from tests.support import case, cases

TANGLES = tangle(0, 12, 30), tangle(1, 12, 30)


@pytest.mark.parametrize("known", [one for one in cases("smatch") if one.id != "hill-climbing"])
def test_has_none_of_the_packages_counting_faults(known):
    found = hill_climb(read_graph(known["a"]), read_graph(known["b"]))
    assert found.matched == known["expected"]["matched"]


@settings(max_examples=60)
@given(graphs(most_nodes=7), graphs(most_nodes=7))
def test_never_beats_the_exact_search(a, b):
    found = hill_climb(a, b)
    assert found.matched <= align(a, b).matched
    assert len(set(found.mapping.values())) == len(found.mapping)


def test_claims_no_proof():
    graph = read_graph(case("top-same-shape")["a"])
    found = hill_climb(graph, graph)
    assert (found.f1, found.upper_bound, found.optimal) == (1.0, None, False)


def test_repeats_where_the_start_decides_the_result():
    first, *later = (hill_climb(*TANGLES).mapping for _ in range(4))
    assert later == [first] * 3


def test_leaves_the_global_generator_alone():
    before = random.getstate()
    hill_climb(*TANGLES)
    assert random.getstate() == before


def test_leaves_the_imported_package_alone():
    hill_climb(*TANGLES)
    assert (smatch.random, smatch.match_triple_dict) == (random, {})


@pytest.mark.parametrize(("nodes", "edges"), [(MOST_NODES + 1, MOST_NODES), (10, MOST_EDGES + 1)])
def test_refuses_a_graph_too_large_to_climb(nodes, edges):
    with pytest.raises(InputError, match=r"graph b is too large .* use exact Smatch"):
        hill_climb(TANGLES[0], tangle(0, nodes, edges))
