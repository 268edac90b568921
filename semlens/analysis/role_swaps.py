"""Which pairs have two participants that have changed places.

They are found by their concepts, and not by an alignment, which may well pair the chaser with the
chased.
"""

import numpy as np

from semlens.amr.table import GraphTable
from semlens.base.arrays import distinct_rows, equal_runs, numbered, repeated_rows, row_keys, runs

# The order of conjuncts, and which noun has which modifier, are no matter of roles.
_NOT_ROLES = (":op", ":snt", ":domain", ":name")


def roles_swapped(table: GraphTable) -> np.ndarray:
    """For each pair of a table, whose graphs lie side by side, whether two fillers are swapped."""
    source, role, target, _ = table.edges
    is_role = table.is_node[target] & table.edges_with(lambda r: not r.startswith(_NOT_ROLES))
    source, role, target = source[is_role], role[is_role], target[is_role]
    pair, side = np.divmod(table.graph[source], 2)
    slot, filler = row_keys(pair, table.label[source], role), _fillers(table, target)

    rows = distinct_rows(slot, filler, side)
    rows = rows[~repeated_rows(slot[rows], filler[rows])]  # the fillers that only one side has
    old, new = rows[side[rows] == 0], rows[side[rows] == 1]
    replaced, replacing = runs(*equal_runs(slot[old], slot[new]))
    pair, old, new = pair[old[replaced]], filler[old[replaced]], filler[new[replacing]]

    changes = distinct_rows(pair, old, new)
    pair, old, new = pair[changes], old[changes], new[changes]
    swapped = np.zeros(len(table.readable) // 2, bool)
    swapped[pair[repeated_rows(pair, np.minimum(old, new), np.maximum(old, new))]] = True
    return swapped


def _fillers(table: GraphTable, nodes: np.ndarray) -> np.ndarray:
    """A number for each filler's concept and, where two share one, for what is beneath it too."""
    # A sum of 64 random bits for each concept and constant stands for the bag of them.
    kind, kinds = numbered([*table.labels, *(symbol.lower() for symbol in table.symbols)])
    marks = np.random.default_rng(0).integers(1 << 64, size=len(kinds), dtype=np.uint64)
    own = marks[kind[np.where(table.is_node, table.label, len(table.labels) + table.symbol)]]

    distinct = np.flatnonzero(np.bincount(nodes))
    twins = distinct[repeated_rows(table.graph[distinct], table.label[distinct])]
    beneath = own.copy()
    has_twins = np.bincount(table.graph[twins], minlength=len(table.readable)) > 0
    rows = np.flatnonzero(has_twins.take(table.graph))
    above = table.parent[rows]
    while len(rows := rows[above >= 0]):
        above = above[above >= 0]
        np.add.at(beneath, above, own[rows])
        above = table.parent[above]
    own[twins] = beneath[twins]
    return np.unique(own[nodes], return_inverse=True)[1]
