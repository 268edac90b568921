import pytest

from semlens.amr.alignment.aligner import align
from semlens.amr.reading import read_graph
from semlens.analysis.aspects import aspect_scores
from semlens.datasets import load_dataset

CHASE = "(c / chase-01 :ARG0 (f / fox) :ARG1 (h / hen) {})"
NAMED = '(p{0} / person :name (n{0} / name :op1 "{1}" :op2 "{2}"))'


def aspects(a, b, **settings):
    return {s.name: s for s in aspect_scores(align(read_graph(a), read_graph(b), **settings))}


def counts(name, a, b):
    return aspects(a, b)[name][2:]


def test_an_aspect_that_neither_graph_has_is_not_applicable():
    scores = aspects(CHASE.format(""), CHASE.format(""))
    assert {name: score.f1 for name, score in scores.items()} == {
        **dict.fromkeys(["concepts", "frames", "roles"], 1),
        **dict.fromkeys(["negation", "names", "quantities", "time", "place", "cause"]),
        "re-entrancies": None,
    }


@pytest.mark.parametrize(
    ("name", "branch"),
    [
        ("negation", ":polarity -"),
        ("names", ":accompanier " + NAMED.format(1, "Ada", "Obi")),
        ("quantities", ":extent (d / distance-quantity :quant 2 :unit (m / mile))"),
        ("time", ":time (t / today)"),
        ("time", ":topic (d / date-entity :year 1999)"),
        ("time", ":ARG1-of (b / be-temporally-at-91 :ARG2 (t / today))"),
        ("place", ":location (y / yard)"),
        ("place", ":ARG1-of (b / be-located-at-91 :ARG2 (y / yard))"),
        ("cause", ":ARG1-of (c2 / cause-01 :ARG0 (h2 / hunger))"),
        ("cause", ":purpose (f2 / fun)"),
        ("re-entrancies", ":beneficiary f"),
    ],
)
def test_an_aspect_scores_one_on_both_sides_and_zero_on_one(name, branch):
    assert aspects(CHASE.format(branch), CHASE.format(branch))[name].f1 == 1
    assert aspects(CHASE.format(branch), CHASE.format(""))[name].f1 == 0


def test_frames_are_the_concepts_with_a_sense():
    other = "(c / chase-01 :ARG0 (d / dog))"
    assert counts("concepts", CHASE.format(""), other) == (1, 3, 2)
    assert counts("frames", CHASE.format(""), other) == (1, 1, 1)


def test_swapped_participants_earn_nothing_for_roles():
    swapped = "(c / chase-01 :ARG1 (f / fox) :ARG0 (h / hen))"
    assert counts("roles", CHASE.format(""), swapped) == (0, 2, 2)


def test_a_role_earns_as_much_as_the_name_that_fills_it():
    a, b = (f"(s / sing-01 :ARG0 {NAMED.format(1, given, 'Obi')})" for given in ("Ada", "Eze"))
    assert counts("roles", a, b) == (0.5, 1, 1)
    assert counts("names", a, b) == (1, 2, 2)


def test_a_negation_of_another_node_does_not_match():
    elsewhere = "(c / chase-01 :ARG0 (f / fox :polarity -) :ARG1 (h / hen))"
    assert counts("negation", CHASE.format(":polarity -"), elsewhere) == (0, 1, 1)


def test_two_dates_earn_nothing_for_being_dates():
    a, b = (CHASE.format(f":time (d / date-entity :year {year})") for year in (1999, 2004))
    assert counts("time", a, b) == (0, 1, 1)


def test_a_place_written_above_its_event_does_not_include_the_event():
    graph = "(y / yard :location-of (c / chase-01 :ARG0 (f / fox)))"
    assert counts("place", graph, graph) == (1, 1, 1)


def test_graded_concepts_keep_their_partial_credit():
    scores = aspects(
        "(r / run-02 :ARG0 (f / fox))", "(r / run-02 :ARG0 (w / wolf))", similarity=lambda a, b: 0.6
    )
    assert (scores["concepts"].matched, scores["roles"].matched) == pytest.approx((1.6, 0.6))


def test_no_aspect_earns_more_than_either_graph_has():
    for pair in load_dataset("probes").pairs:
        for score in aspect_scores(align(*pair.graphs)):
            assert 0 <= score.matched <= min(score.total_a, score.total_b), (pair.id, score.name)
