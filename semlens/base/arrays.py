"""Texts as columns of integers, and joins on those, for work on many pairs at once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
from pyarrow import compute

T = TypeVar("T", bound=Hashable)


class Pieces(NamedTuple):
    """For each piece of some texts, the place of its `text`, and its `spelling` in `spellings`."""

    text: np.ndarray
    spelling: np.ndarray
    spellings: list[str]


def between_spaces(texts: Sequence[str], apart: str = "") -> Pieces:
    """Cut texts at ASCII white space, and around each of the characters that stand `apart`.

    >>> text, spelling, spellings = between_spaces(["a (b)", " a"], apart="(")
    >>> text.tolist(), [spellings[each] for each in spelling]
    ([0, 0, 0, 1], ['a', '(', 'b)', 'a'])
    """
    # As bytes, since Arrow refuses the lone surrogates that a file can hold.
    encoded = [text.encode(errors="surrogatepass") for text in texts]
    for old, new in ((each.encode(), f" {each} ".encode()) for each in apart):
        encoded = [text.replace(old, new) for text in encoded]
    column = pa.array(encoded, pa.large_binary()).view(pa.large_string())
    lists = compute.ascii_split_whitespace(column)
    pieces = lists.values.view(pa.large_binary())
    is_piece = compute.binary_length(pieces).to_numpy() > 0
    found = pieces.filter(is_piece).dictionary_encode()
    return Pieces(
        np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(lists.offsets))[is_piece],
        found.indices.to_numpy(),
        [each.decode(errors="surrogatepass") for each in found.dictionary.to_pylist()],
    )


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
    keys = row_keys(*columns)
    order = np.argsort(keys, kind="stable")  # which is quick on rows that are nearly in order
    again = np.flatnonzero(np.diff(keys[order]) == 0)
    repeated = np.zeros(len(keys), bool)
    repeated[order[again]] = repeated[order[again + 1]] = True
    return repeated


def passing(texts: Sequence[str], test: Callable[[str], object]) -> np.ndarray:
    """For each text, whether it passes a test."""
    return np.fromiter(map(bool, map(test, texts)), bool, len(texts))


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
