"""A dataset's graphs as tables, which are read once for all its tags and searches."""

from collections.abc import Sequence
from typing import NamedTuple

from semlens.amr.table import GraphTable, read_table
from semlens.pairs import Dataset, Pair
from semlens.runtime import threads
from semlens.runtime.memo import once

_PAIRS_AT_ONCE = 5_000  # bounds the memory that reading and searching take


class TabledPairs(NamedTuple):
    """Pairs, and the table of their graphs: a and b of the first pair, then those of the next."""

    pairs: Sequence[Pair]
    table: GraphTable


def tabled(pairs: Sequence[Pair]) -> TabledPairs:
    """Some pairs with their table."""
    return TabledPairs(pairs, read_table([amr for p in pairs for amr in (p.amr_a, p.amr_b)]))


def graph_tables(dataset: Dataset) -> list[TabledPairs]:
    """All the pairs, in runs of some thousands."""

    def work() -> list[TabledPairs]:
        starts = range(0, len(dataset.pairs) or 1, _PAIRS_AT_ONCE)
        return threads.mapped(tabled, [dataset.pairs[at : at + _PAIRS_AT_ONCE] for at in starts])

    return once(dataset, "graph tables", work)
