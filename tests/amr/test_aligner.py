import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.hard_graphs import NODES, hard_pairs, tangle
from semlens.amr.alignment.aligner import STEPS, align
from semlens.amr.reading import read_graph
from semlens.datasets import load_dataset
from tests.amr.strategies import brute_force, graphs, similarities
from tests.support import CASES, case, cases

tops = st.sampled_from(["constant", "concept"])


def counts(found):
    return found.matched, len(found.a.triples), len(found.b.triples)


@pytest.mark.parametrize("known", cases("smatch"))
def test_known_scores(known):
    found, expected = align(read_graph(known["a"]), read_graph(known["b"])), known["expected"]
    assert counts(found) == (expected["matched"], expected["total_a"], expected["total_b"])
    assert found.f1 == pytest.approx(expected["f1"], abs=5e-5)
    assert found.optimal


@pytest.mark.parametrize(("name", "f1"), [("top-unrelated", 0.0), ("top-same-shape", 0.5)])
def test_concept_top_charges_for_different_roots(name, f1):
    assert align(read_graph(case(name)["a"]), read_graph(case(name)["b"]), top="concept").f1 == f1


def test_one_pair_leaves_nothing_behind_for_the_next():
    a, b = (read_graph(case("stale-cache")[side]) for side in "ab")
    assert [align(a, a).f1, align(a, b).f1] == [1.0, 0.5]


@pytest.mark.corpus
def test_every_sts16_pair_has_its_known_counts_and_is_proven():
    with (CASES / "sts16-smatch.tsv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    found = {pair.id: align(*pair.graphs) for pair in load_dataset("sts16").pairs}
    assert {line: counts(one) for line, one in found.items()} == {
        line: tuple(map(int, numbers)) for line, *numbers in rows
    }
    assert all(one.optimal for one in found.values())


@settings(max_examples=200)
@given(graphs(), graphs(), tops, st.none() | similarities())
def test_finds_what_brute_force_finds(a, b, top, similarity):
    found = align(a, b, top=top, similarity=similarity)
    assert found.matched == pytest.approx(brute_force(a, b, top=top, similarity=similarity))
    assert found.upper_bound == pytest.approx(found.matched)
    assert len(set(found.mapping.values())) == len(found.mapping)


@pytest.mark.parametrize("seed", range(20))
def test_finds_what_brute_force_finds_where_only_structure_tells_nodes_apart(seed):
    a, b = tangle(seed, 6, 16), tangle(seed + 100, 6, 16)
    found = align(a, b)
    assert (found.matched, found.optimal) == (brute_force(a, b), True)


@given(graphs(), graphs(), tops, st.none() | similarities(), st.integers(0, 3_000))
def test_the_optimum_lies_between_score_and_bound_on_any_budget(a, b, top, similarity, steps):
    found = align(a, b, top=top, similarity=similarity, steps=steps)
    best = brute_force(a, b, top=top, similarity=similarity)
    assert found.matched - 1e-6 <= best <= found.upper_bound + 1e-6


# In these pairs the best mapping lies in a branch that the search opens late.
@pytest.mark.parametrize("seed", [27, 29, 30])
def test_the_bound_covers_branches_that_were_never_opened(seed):
    a, b = tangle(seed, 9, 24), tangle(seed + 100, 9, 24)
    best = align(a, b)
    cut_short = [align(a, b, steps=steps) for steps in range(150_000, 250_000, 20_000)]
    assert best.optimal
    assert not cut_short[0].optimal
    assert all(found.matched <= best.matched <= found.upper_bound for found in cut_short)


@given(graphs(most_nodes=8), graphs(most_nodes=8), st.integers(0, 3_000))
def test_the_score_is_symmetric_on_any_budget(a, b, steps):
    assert align(a, b, steps=steps).f1 == align(b, a, steps=steps).f1


@pytest.mark.parametrize("shape", ["tree", "sparse", "hubs", "dense", "parallel edges"])
def test_hard_graphs_stop_with_a_repeatable_score_and_a_bound(shape):
    a, b = hard_pairs()[shape]
    first, second = (align(a, b, steps=STEPS // 20) for _ in range(2))
    assert not first.optimal
    assert first.matched < first.upper_bound <= min(len(a.triples), len(b.triples))
    assert (first.mapping, first.upper_bound) == (second.mapping, second.upper_bound)


def test_the_default_budget_ends_a_hopeless_search():
    assert not align(*hard_pairs()["tree"]).optimal


def test_the_largest_graph_matches_itself_whatever_the_budget():
    graph = tangle(0, NODES, 2 * NODES)
    found = align(graph, graph, steps=0)
    assert (found.f1, found.optimal) == (1.0, True)


def test_the_mapping_is_the_same_in_every_process():
    script = (
        "from benchmarks.hard_graphs import tangle;"
        "from semlens.amr.alignment.aligner import align;"
        "print(align(tangle(0, 25, 75, roles=3), tangle(1, 25, 75, roles=3), steps=10**5).mapping)"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        text=True,
    )
    here = align(tangle(0, 25, 75, roles=3), tangle(1, 25, 75, roles=3), steps=10**5)
    assert printed.strip() == str(here.mapping)


def test_a_tie_goes_to_the_same_concept():
    # The dog earns 1 either way: for its concept, or for its role.
    a = read_graph("(s / see-01 :ARG0 (d / dog))")
    b = read_graph("(s / see-01 :ARG0 (c / cat) :ARG1 (h / dog))")
    assert align(a, b).mapping == {"s": "s", "d": "h"}


def test_nodes_that_earn_nothing_have_no_partner():
    a = read_graph("(s / see-01 :ARG0 (d / dog))")
    assert align(a, read_graph("(s / see-01 :time (n / now))")).mapping == {"s": "s"}
