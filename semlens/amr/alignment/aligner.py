"""The best mapping between the nodes of two graphs, by branch and bound."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from semlens.amr.alignment import Alignment, Similarity, Top
from semlens.amr.alignment.matching import UNMAPPED, Matching, Partners
from semlens.amr.alignment.relaxation import (
    BARRED,
    FIXED,
    OPEN,
    Choices,
    Link,
    OutOfSteps,
    Relaxation,
)
from semlens.amr.graph import Graph

__all__ = ["STEPS", "align"]

# About two seconds' worth. Counting work instead of time makes every score repeat.
STEPS = 15_000_000

_FEWEST_ROUNDS = 10
_GUESSES = 10
_TIE_TRIALS = 200
_TOLERANCE = 1e-7


def align(
    a: Graph,
    b: Graph,
    *,
    top: Top = "constant",
    similarity: Similarity | None = None,
    steps: int = STEPS,
) -> Alignment:
    """The mapping that earns most: Smatch, or S²match if concepts have a `similarity`.

    If the steps run out first, it is the best mapping found, and `optimal` is false.

    >>> from semlens.amr.reading import read_graph
    >>> barks = read_graph("(b / bark-01 :ARG0 (d / dog))")
    >>> found = align(barks, read_graph("(h / howl-01 :ARG0 (d / dog))"))
    >>> found.mapping, found.f1, found.optimal
    ({'b': 'h', 'd': 'd'}, 0.75, True)
    """
    # One order for both directions keeps the score symmetric even if the search is cut short.
    swapped = (len(a.concepts), a.triples) > (len(b.concepts), b.triples)
    if swapped:
        mirrored = None if similarity is None else lambda theirs, ours: similarity(ours, theirs)
        matching = Matching(b, a, top, mirrored)
    else:
        matching = Matching(a, b, top, similarity)
    search = _Search(matching, steps)
    upper_bound = search.run()
    pairs = matching.earning_pairs(_prefer_same_concepts(matching, search.best))
    mapping = {ours: theirs for theirs, ours in pairs} if swapped else dict(pairs)
    return Alignment(a, b, mapping, upper_bound, top, similarity)


class _Search:
    """Depth first: tighten a branch's bound, and split the branch if that doesn't close it."""

    def __init__(self, matching: Matching, steps: int) -> None:
        self._matching = matching
        self._relaxation = Relaxation(matching, steps)
        # Reading order is a good first guess, and the right one for a graph against itself.
        self.best: Partners = range(matching.height)
        self._earned = matching.earned(self.best)
        self._least_progress = 1 - _TOLERANCE if matching.whole_numbers else _TOLERANCE
        self._bound = math.inf  # of the branch in hand

    def run(self) -> float:
        """Improve `best`, and return a credit that no mapping exceeds."""
        branches: list[tuple[Choices | None, float]] = []
        rounds = max(_FEWEST_ROUNDS, self._matching.height // 2)
        try:
            if self._tighten(None, _FEWEST_ROUNDS):  # which closes most pairs of sentences
                for partners in self._relaxation.guesses(_GUESSES):
                    self._consider(partners)
                branches.append((None, self._bound))
            while branches:
                choices, self._bound = branches.pop()
                if disputed := self._tighten(choices, rounds):
                    branches += [(half, self._bound) for half in self._split(choices, disputed)]
        except OutOfSteps:
            bound = max([self._bound, *(waiting for _, waiting in branches)])
            return math.floor(bound + _TOLERANCE) if self._matching.whole_numbers else bound
        return self._earned

    def _consider(self, partners: Partners) -> None:
        earned = self._matching.earned(partners)
        if earned > self._earned:
            self.best, self._earned = partners, earned

    def _tighten(self, choices: Choices | None, rounds: int) -> list[Link]:
        """Take subgradient steps. Return the links that were in dispute, or none once closed."""
        disputed: list[Link] = []
        # A graded bound must come all the way down to the best mapping, which takes longer strides.
        stride = 1.0 if self._matching.whole_numbers else 2.0
        lowest, stalls = math.inf, 0
        for _ in range(rounds):
            partners, bound = self._relaxation.assign(choices)
            self._consider(partners)
            self._bound = min(self._bound, bound)
            if self._bound < self._earned + self._least_progress:
                return []
            stalls = 0 if bound < lowest - _TOLERANCE else stalls + 1
            lowest = min(lowest, bound)
            if stalls == 2:
                stride, stalls = stride * 0.6, 0
            links = self._relaxation.one_sided(partners)
            self._relaxation.shift(links, stride * (bound - self._earned) / len(links), choices)
            disputed += links
        return disputed

    def _split(self, choices: Choices | None, disputed: list[Link]) -> list[Choices]:
        """A branch without the most disputed cell, and one with it."""
        matching = self._matching
        if choices is None:
            choices = np.full((matching.height, matching.width), OPEN, np.int8)
        blame = Counter(
            (matching.ours.node_at[ours ^ far], matching.theirs.node_at[theirs ^ far])
            for ours, theirs in disputed
            for far in (0, 1)
        )
        for (node, partner), _ in blame.most_common():
            if choices[node, partner] == OPEN:
                without, with_it = choices.copy(), choices.copy()
                without[node, partner] = with_it[node, :] = with_it[:, partner] = BARRED
                with_it[node, partner] = FIXED
                return [without, with_it]
        return [choices]  # only settled cells were in dispute: more rounds will close it


def _prefer_same_concepts(matching: Matching, partners: Partners) -> Partners:
    """Pair up nodes of the same concept wherever one swap does so at no loss."""
    partners = list(partners)
    for node, wanted in islice(_missed_concepts(matching, partners), _TIE_TRIALS):
        trial = partners.copy()
        if wanted in partners:
            trial[partners.index(wanted)] = partners[node]
        trial[node] = wanted
        if matching.earned(trial) >= matching.earned(partners):
            partners[:] = trial
    return partners


def _missed_concepts(matching: Matching, partners: Partners) -> Iterator[tuple[int, int]]:
    """Node pairs of the same concept in which neither node has such a partner yet."""
    ours, theirs = matching.ours.concepts, matching.theirs.concepts

    def content(node: int) -> bool:
        return partners[node] != UNMAPPED and ours[node] == theirs[partners[node]]

    for node, concept in enumerate(ours):
        for other in matching.theirs.having.get(concept, ()):
            if content(node):
                break
            if other not in partners or not content(partners.index(other)):
                yield node, other
