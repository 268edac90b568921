"""An upper bound on a matching, by Lagrangian relaxation.

Each link's credit is split between the cells at its two ends, and a cell collects its shares
whether or not the far cell is chosen. That leaves a linear assignment, whose optimum no real
mapping can exceed, whatever the split. Moving shares away from cells that collect them alone
lowers the bound.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from semlens.amr.alignment.matching import UNMAPPED, Arm, Matching, Partners

# A link seen from one of its cells: the end of our edge there, and the end of theirs.
Link = tuple[int, int]
# What a branch of the search has settled about each cell.
Choices = NDArray[np.int8]
BARRED, OPEN, FIXED = 0, 1, 2

_EVEN = 0.5
# Among equal shares, this picks a link whose far cell is chosen.
_NUDGE = 1e-11


class OutOfSteps(Exception):
    """The budget is spent."""


class Relaxation:
    """The current split of all links. Each method pays for its work in steps."""

    def __init__(self, matching: Matching, steps: int) -> None:
        self._matching = matching
        self._steps_left = steps
        self._hopes = matching.hopes()
        self._matrix = np.frombuffer(self._hopes).reshape(matching.height, matching.width)
        # Two graphs can have millions of links, so only what has left the even split is stored.
        self._shares: dict[Link, float] = {}
        self._collected: dict[tuple[int, int, Arm], float] = {}

    def assign(self, choices: Choices | None) -> tuple[Partners, float]:
        """The mapping that collects most, and that amount: the bound."""
        if choices is None:
            partners = linear_sum_assignment(self._matrix, True)[1].tolist()
        else:
            weights = np.where(choices == OPEN, self._matrix, choices)
            rows, columns = linear_sum_assignment(weights, True)
            partners = np.where(choices[rows, columns], columns, UNMAPPED).tolist()
        hopes, width = self._hopes, self._matching.width
        bound = 0.0
        for node, partner in enumerate(partners):
            if partner != UNMAPPED:
                bound += hopes[node * width + partner]
        return partners, bound

    def one_sided(self, partners: Partners) -> list[Link]:
        """The links of which this mapping collects a share at one end only."""
        matching, share = self._matching, self._shares.get
        our_node, their_node = matching.ours.node_at, matching.theirs.node_at
        # A round is paid for here, so that the first assignment is always made.
        self._spend_on_round()

        def worth(ours: int, theirs: int) -> float:
            both_chosen = partners[our_node[ours ^ 1]] == their_node[theirs ^ 1]
            return share((ours, theirs), _EVEN) + _NUDGE * both_chosen

        alone: dict[Link, bool] = {}
        for arms, partner in zip(matching.ours.arms, partners, strict=True):
            if partner == UNMAPPED:
                continue
            their_arms = matching.theirs.arms[partner]
            for arm, our_ends in arms.items():
                their_ends = their_arms.get(arm)
                if their_ends is None:
                    continue
                if len(our_ends) == 1 == len(their_ends):
                    picked = [(our_ends[0], their_ends[0])]
                else:
                    self._spend(35 + 3 * len(our_ends) * len(their_ends))
                    table = [[worth(ours, theirs) for theirs in their_ends] for ours in our_ends]
                    picked = [(our_ends[x], their_ends[y]) for x, y in _best_entries(table)]
                for ours, theirs in picked:
                    if not alone.pop((ours ^ 1, theirs ^ 1), False):
                        alone[ours, theirs] = True
        return [link for link in alone if share(link, _EVEN) > 0]

    def shift(self, links: list[Link], amount: float, choices: Choices | None) -> None:
        """Move some of each link's share to its far end; all of it, if that cell is barred."""
        matching, shares = self._matching, self._shares
        our_node, their_node = matching.ours.node_at, matching.theirs.node_at
        self._spend(30 * len(links))
        changed = {}
        for ours, theirs in links:
            far = our_node[ours ^ 1], their_node[theirs ^ 1]
            kept = shares.get((ours, theirs), _EVEN) - amount
            if kept < 0 or (choices is not None and choices[far] == BARRED):
                kept = 0.0
            shares[ours, theirs], shares[ours ^ 1, theirs ^ 1] = kept, 1 - kept
            role, leaves = matching.ours.edges[ours // 2][1], ours % 2 == 0
            changed[our_node[ours], their_node[theirs], (role, leaves)] = True
            changed[*far, (role, not leaves)] = True
        for node, partner, arm in changed:
            self._collect(node, partner, arm)

    def guesses(self, count: int) -> Iterator[Partners]:
        """Mappings that each lean toward the links of those before (Frank-Wolfe steps).

        They bound nothing, but on large graphs they earn far more than the first assignments.
        """
        ours, theirs, width = self._matching.ours, self._matching.theirs, self._matching.width
        weights = self._matrix
        for _ in range(count):
            self._spend_on_round()
            partners = linear_sum_assignment(weights, True)[1].tolist()
            yield partners
            backed = self._matching.gains[:]
            for arms, partner in zip(ours.arms, partners, strict=True):
                for arm, our_ends in arms.items():
                    their_ends = theirs.arms[partner].get(arm, ())
                    self._spend(len(our_ends) * len(their_ends))
                    for our_end, their_end in product(our_ends, their_ends):
                        node, other = ours.node_at[our_end ^ 1], theirs.node_at[their_end ^ 1]
                        backed[node * width + other] += 1
            weights = 0.75 * weights + 0.25 * np.frombuffer(backed).reshape(weights.shape)

    def _collect(self, node: int, partner: int, arm: Arm) -> None:
        """Bring a cell up to date with the shares in one of its arms."""
        matching, share = self._matching, self._shares.get
        our_ends, their_ends = matching.ours.arms[node][arm], matching.theirs.arms[partner][arm]
        if len(our_ends) == 1 == len(their_ends):
            total, at_first = share((our_ends[0], their_ends[0]), _EVEN), _EVEN
        else:
            self._spend(35 + 2 * len(our_ends) * len(their_ends))
            table = [[share((ours, theirs), _EVEN) for theirs in their_ends] for ours in our_ends]
            entries = _best_entries(table)
            total, at_first = sum([table[x][y] for x, y in entries]), _EVEN * len(entries)
        before = self._collected.get((node, partner, arm), at_first)
        self._collected[node, partner, arm] = total
        self._hopes[node * matching.width + partner] += total - before

    def _spend_on_round(self) -> None:
        """Pay for one assignment and one pass over the edges."""
        height, width = self._matrix.shape
        edges = len(self._matching.ours.edges)
        self._spend(100 + 10 * edges + height * width * (50 + height) // 400)

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise OutOfSteps


def _best_entries(table: list[list[float]]) -> list[tuple[int, int]]:
    """The entries with the largest sum, of which no two share a row or a column."""
    if len(table) == 1:
        return [(0, table[0].index(max(table[0])))]
    if len(table[0]) == 1:
        return [(table.index(max(table)), 0)]
    rows, columns = linear_sum_assignment(table, True)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))
