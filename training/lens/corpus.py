"""The rated pairs that lensmatch learns from and is chosen on, and what is kept out of both."""

from collections.abc import Iterable
from functools import cache

from semlens.datasets import load_dataset
from semlens.datasets.corpora import bamboo
from semlens.datasets.corpora.bamboo import ABOUT, role_confusion
from semlens.datasets.corpora.semrel import semrel
from semlens.errors import InputError
from semlens.pairs import Pair
from training.parser.corpus import key


@cache
def _reported() -> tuple[set[str], set[frozenset[str]]]:
    """The sentences of sts16 and the probe suite, and the pairs of every other dataset."""
    whole = [pair for name in ("sts16", "probes") for pair in load_dataset(name).pairs]
    others = [pair for name in (*ABOUT, "checklist") for pair in load_dataset(name).pairs]
    others += semrel("eng", "test").load().pairs
    return {key(text) for pair in whole for text in pair.sentences}, set(map(_key, others))


def _key(pair: Pair) -> frozenset[str]:
    return frozenset(map(key, pair.sentences))


def is_reported(pair: Pair) -> bool:
    sentences, pairs = _reported()
    return _key(pair) in pairs or not sentences.isdisjoint(_key(pair))


def readable(pairs: Iterable[Pair]) -> list[Pair]:
    """A few of the machine-made graphs are malformed."""

    def reads(pair: Pair) -> bool:
        try:
            return bool(pair.graphs)
        except InputError:
            return False

    return list(filter(reads, pairs))


def rated(name: str, split: str, variant: str = "main") -> list[Pair]:
    pairs = bamboo.corpus(name, split, variant).load().pairs
    return readable(pair for pair in pairs if not is_reported(pair))


def dev_foils(name: str) -> list[tuple[Pair, Pair]]:
    """These have no sentences, so those of the usable dev pairs are known by their graphs."""

    def shape(pair: Pair) -> frozenset[object]:
        return frozenset(frozenset(graph.triples) for graph in pair.graphs)

    usable = set(map(shape, rated(name, "dev")))
    both = (each for each in role_confusion(name, "dev") if len(readable(each)) == 2)
    return [(original, foil) for original, foil in both if shape(original) in usable]
