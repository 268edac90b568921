import pytest

from semlens.amr.roles import concept_meaning, role_meaning
from semlens.datasets.corpora.probes import PROBES


@pytest.mark.parametrize(
    ("role", "part"),
    [
        (":ARG0", "acts"),
        (":arg0-of", "acts"),
        (":ARG7", "argument 7"),
        (":op12", "item 12"),
        (":snt2", "sentence 2"),
        (":consist-of", "made of"),
        (":consist-of-of", "made of"),
        (":prep-on-behalf-of", "“on behalf of”"),
        ("TOP", "root"),
    ],
)
def test_general_meaning(role, part):
    assert part in role_meaning(role)


def test_an_unknown_role_has_no_meaning():
    assert role_meaning(":zorp") is None


def test_a_frames_own_gloss_wins_for_the_inverse_too():
    assert role_meaning(":ARG0-of", {":ARG0": "zorper"}) == "zorper"


def test_an_argument_that_the_frame_lacks_keeps_its_general_meaning():
    assert role_meaning(":ARG1", {":ARG0": "zorper"}) == role_meaning(":ARG1")


def test_every_role_of_the_probe_suite_has_a_meaning():
    graphs = [graph for pair in PROBES.load().pairs for graph in pair.graphs]
    roles = {edge.role for graph in graphs for edge in graph.edges}
    assert len(roles) > 20
    assert {role for role in roles if not role_meaning(role)} == set()


@pytest.mark.parametrize(
    ("concept", "part"),
    [
        ("AMR-Unknown", "question"),
        ("give-up-07", "sense 07 of “give up”"),
        ("mass-quantity", ":unit"),
        ("have-purpose-91", "AMR’s own"),
    ],
)
def test_concept_meaning(concept, part):
    assert part in concept_meaning(concept)


def test_an_ordinary_word_needs_no_meaning():
    assert concept_meaning("otter") is None
