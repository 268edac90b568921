"""Bags of words or labels on the two sides of many pairs, and what the sides have in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from semlens.base.arrays import between_spaces, distinct_rows, numbered, runs


@dataclass(frozen=True, eq=False)
class Bags:
    """Each `item` is a place in `texts`. Its `side` is 2n for side a of pair n, and 2n + 1 for b.

    >>> bags = Bags.of_sentences(["a b b", "b b c d"])
    >>> bags.sizes.tolist(), bags.shared.tolist()
    ([[3], [4]], [2])
    """

    pairs: int
    side: np.ndarray
    item: np.ndarray
    texts: list[str]

    @classmethod
    def of_sentences(cls, sentences: Sequence[str]) -> Self:
        """What stands between the spaces of sentences, which are given side by side."""
        return cls(len(sentences) // 2, *between_spaces(sentences))

    def expanded(self, parts_of: Callable[[str], Iterable[str]]) -> Self:
        """With each item replaced by any number of parts. Each distinct item is looked at once."""
        used = np.flatnonzero(np.bincount(self.item, minlength=len(self.texts)))
        parts = [tuple(parts_of(self.texts[each])) for each in used.tolist()]
        counts = np.zeros(len(self.texts), int)
        counts[used] = list(map(len, parts))
        part, texts = numbered(chain.from_iterable(parts))
        whole, places = runs((counts.cumsum() - counts).take(self.item), counts.take(self.item))
        return replace(self, side=self.side[whole], item=part[places], texts=texts)

    def as_sets(self) -> Self:
        """Without repeats within a side."""
        kept = distinct_rows(self.side, self.item)
        return replace(self, side=self.side[kept], item=self.item[kept])

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of items: a row for each side, and a column for each pair."""
        return np.bincount(self.side, minlength=2 * self.pairs).reshape(-1, 2).T

    @cached_property
    def shared(self) -> np.ndarray:
        """For each pair, how many items of one side have a copy of their own on the other."""
        width = 2 * len(self.texts)
        keys = self.side // 2 * np.int64(width) + 2 * self.item + self.side % 2
        keys, counts = np.unique(keys, return_counts=True)
        in_a = np.flatnonzero(keys[:-1] // 2 == keys[1:] // 2)
        copies = np.minimum(counts[in_a], counts[in_a + 1])
        return np.bincount(keys[in_a] // (width or 1), copies, self.pairs).astype(int)

    @cached_property
    def overlap(self) -> np.ndarray:
        """The share of a pair's items that have a copy on the other side (Dice), or 1 of none."""
        total = self.sizes.sum(axis=0)
        return np.where(total, 2 * self.shared / np.maximum(total, 1), 1.0)

    @property
    def each_has_its_own(self) -> np.ndarray:
        """Whether each side has an item that the other lacks."""
        return self.sizes.min(axis=0) > self.shared

    @property
    def in_same_order(self) -> np.ndarray:
        """Whether both sides have the same items in the same order. They must lie side by side."""
        a, b = self.sizes
        pair, in_a = runs((a + b).cumsum() - a - b, np.where(a == b, a, 0))
        differences = np.bincount(pair, self.item[in_a] != self.item[in_a + a[pair]], self.pairs)
        return (a == b) & (differences == 0)
