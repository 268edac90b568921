"""Numbering, joining and expanding columns of integers, for work on many pairs at once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import TypeVar

import numpy as np

T = TypeVar("T", bound=Hashable)


def numbered(values: Iterable[T]) -> tuple[np.ndarray, list[T]]:
    """Each value's place among the distinct ones, and those in the order of their first use.

    >>> numbered("abac")
    (array([0, 1, 0, 2], dtype=int32), ['a', 'b', 'c'])
    """
    places: dict[T, int] = defaultdict(count().__next__)
    return np.fromiter(map(places.__getitem__, values), np.int32), list(places)


def row_keys(*columns: np.ndarray) -> np.ndarray:
    """A number for each row of columns with no negative number. Keys sort as their rows do."""
    keys = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        width = int(column.max(initial=0)) + 1
        if (int(keys.max(initial=0)) + 1) * width >= 1 << 63:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * width + column
    return keys


def distinct_rows(*columns: np.ndarray) -> np.ndarray:
    """The place of each distinct row's first copy, in the order in which the rows sort."""
    return np.unique(row_keys(*columns), return_index=True)[1]


def repeated_rows(*columns: np.ndarray) -> np.ndarray:
    """For each row, whether another is equal to it.

    >>> repeated_rows(np.array([1, 1, 1]), np.array([5, 6, 5])).tolist()
    [True, False, True]
    """
    _, kinds, counts = np.unique(row_keys(*columns), return_inverse=True, return_counts=True)
    return counts[kinds] > 1


def runs(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each number in some runs of consecutive ones: which run it is in, and the number.

    >>> [each.tolist() for each in runs(np.array([7, 0, 3]), np.array([2, 0, 1]))]
    [[0, 0, 2], [7, 8, 3]]
    """
    run = np.repeat(np.arange(len(starts)), lengths)
    return run, np.arange(len(run)) + (starts - (lengths.cumsum() - lengths))[run]


def equal_runs(keys: np.ndarray, ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each key, where its copies start in a sorted column, and how many they are."""
    starts = np.searchsorted(ordered, keys)
    return starts, np.searchsorted(ordered, keys, "right") - starts
