"""Searching the two sides of pairs for words and graph patterns."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from semlens.amr.graph import Graph
from semlens.amr.patterns import GraphSearch
from semlens.amr.reading import read_graph
from semlens.amr.table import GraphTable
from semlens.amr.table_search import search_table
from semlens.analysis.graph_tables import graph_tables
from semlens.analysis.word_patterns import WordSearch
from semlens.errors import PenmanError
from semlens.pairs import Dataset, Pair
from semlens.runtime.memo import once

# What each choice of side says of where a hit must be. {0} is "sentence" or "graph", and
# {1} has its name on each side.
SIDES = {
    "either": "either {0}",
    "both": "both {0}s",
    "one": "exactly one {0}",
    "a": "{1.a}",
    "b": "{1.b}",
}


class Hits(NamedTuple):
    """A row per pair and a column per side: whether it was `found`, and could be `searched`."""

    found: np.ndarray
    searched: np.ndarray

    @property
    def incomplete(self) -> int:
        """How many pairs have a side that could not be searched."""
        return int((~self.searched.all(axis=1)).sum())

    def on(self, side: str) -> np.ndarray:
        """Which pairs have their hits on this side. "one" needs the other side to be known."""
        a, b = self.found.T
        one = (a ^ b) & self.searched.all(axis=1)
        return {"either": a | b, "both": a & b, "one": one, "a": a, "b": b}[side]


def word_hits(dataset: Dataset, expression: str) -> Hits:
    """Which sentences have whole words that match a regular expression."""

    def work() -> Hits:
        sides = [(pair.sentence_a, pair.sentence_b) for pair in dataset.pairs]
        return _hits(sides, WordSearch(expression).is_in)

    return once(_searches(dataset), ("words", expression), work)


def graph_hits(dataset: Dataset, pattern: str) -> Hits:
    """Which graphs match a pattern."""

    def work() -> Hits:
        search, tables = GraphSearch(pattern), graph_tables(dataset)
        found = np.concatenate([_graphs_with(search, *each) for each in tables])
        searched = np.concatenate([table.readable for _, table in tables])
        return Hits(found.reshape(-1, 2), searched.reshape(-1, 2))

    return once(_searches(dataset), ("graph", pattern), work)


def readable(penman: str | None) -> Graph | None:
    """A graph, unless it is missing or broken."""
    try:
        return read_graph(penman) if penman else None
    except PenmanError:
        return None


class _Searches:
    """What a dataset's searches are kept by, so that many of them evict nothing else of it."""


def _searches(dataset: Dataset) -> _Searches:
    return once(dataset, "searches", _Searches)


def _graphs_with(search: GraphSearch, pairs: Sequence[Pair], table: GraphTable) -> np.ndarray:
    """Where there are too many ways to follow at once, each graph is searched until one fits."""
    found, undecided = search_table(table, search.terms)
    search.allow_for(len(table.graph) + len(table.edges.role))
    for at in np.flatnonzero(undecided).tolist():
        pair = pairs[at // 2]
        found[at] = any(search.matches(read_graph((pair.amr_a, pair.amr_b)[at % 2] or "")))
    return found


def _hits(sides: Sequence[tuple[str | None, str | None]], is_in: Callable[[str], bool]) -> Hits:
    texts = [text for both in sides for text in both]
    known = {text: is_in(text) if text else None for text in dict.fromkeys(texts)}
    found = np.array([bool(known[text]) for text in texts], bool)
    searched = np.array([known[text] is not None for text in texts], bool)
    return Hits(found.reshape(-1, 2), searched.reshape(-1, 2))
