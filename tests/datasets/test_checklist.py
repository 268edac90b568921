import json
from collections import Counter
from functools import cache

import pytest

from semlens.datasets import load_dataset
from semlens.datasets.corpora.checklist import CHECKLIST


@cache
def pairs():
    return load_dataset("checklist").pairs


def read(ratings, listed):
    graph = ["# ::snt A duck.\n", "(d / duck)\n"]
    content = {id_: [gold, ["A duck.", "A duck."], [graph, graph]] for id_, gold in ratings.items()}
    return list(CHECKLIST.read(json.dumps(content), json.dumps({"Article": {"any": listed}})))


@pytest.mark.parametrize(
    ("id_", "rating", "gold"),
    [("T1sick", 1, 0), ("T1sick", 3, 2.5), ("T1sick", 5, 5), ("T1sts", 1, 1)],
)
def test_ratings_are_brought_to_one_scale(id_, rating, gold):
    assert read({id_: rating}, [id_])[0].gold == gold


def test_a_pair_in_no_phenomenon_is_left_out():
    assert [pair.id for pair in read({"T1sts": 1, "T2sts": 2}, ["T2sts"])] == ["T2sts"]


@pytest.mark.corpus
def test_there_are_939_pairs_from_two_sources():
    assert Counter(pair.source for pair in pairs()) == {"sick": 877, "sts": 62}


@pytest.mark.corpus
def test_each_pair_shows_one_of_11_phenomena():
    assert Counter(pair.labels for pair in pairs()) == {
        ("Antonymy",): 157,
        ("Article",): 83,
        ("Aspect",): 10,
        ("Co-Hyponymy",): 55,
        ("Hyponymy",): 127,
        ("Negation",): 156,
        ("Omission",): 170,
        ("Partial Synonymy",): 26,
        ("Passive",): 78,
        ("Semantic Roles",): 8,
        ("Subordinate Clauses",): 69,
    }
