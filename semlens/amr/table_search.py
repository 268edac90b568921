"""Finding a pattern in a whole table of graphs at once, with the matches of `GraphSearch`."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from semlens.amr.pattern_syntax import ANYTHING, Branch, Term
from semlens.amr.patterns import is_label, is_role, relation_names
from semlens.amr.table import GraphTable
from semlens.base.arrays import runs

__all__ = ["Candidates", "search_table"]

# Every way to match is followed, so a search has a number of steps, which grows with the table.
_FIRST_STEPS, _STEPS_PER_EDGE, _STEPS_PER_JOIN = 200_000, 30, 500


class Candidates(NamedTuple):
    """For each graph, whether a match was `found`, or the search ended with it `undecided`."""

    found: np.ndarray
    undecided: np.ndarray


def search_table(table: GraphTable, terms: tuple[Term, ...]) -> Candidates:
    """The graphs that match any of a pattern's alternatives."""
    search = _Search(table)
    found, possible = np.zeros((2, len(table.readable)), bool)
    for term in terms:
        roots = np.flatnonzero(search.could_be(term))
        # Where a pattern fits many nodes, one of each graph settles most of the graphs.
        is_first = np.diff(table.graph[roots], prepend=-1) != 0
        try:
            for some in roots[is_first], roots[~is_first]:
                for ways in search.ways(term, _Ways((some[~found[table.graph[some]]],), {}, ())):
                    found[table.graph[ways.path[0]]] = True
        except _TooManyWays:
            possible[table.graph[roots]] = True
    return Candidates(found, possible & ~found)


class _TooManyWays(Exception):
    """The search has run out of steps."""


class _Arcs(NamedTuple):
    """Edges as seen from one of their ends. Each row has `counts` of them, from `starts`."""

    starts: np.ndarray
    counts: np.ndarray
    end: np.ndarray
    edge: np.ndarray


class _Ways(NamedTuple):
    """Partial matches: the rows from the root down, the variables' nodes, and the edges used up."""

    path: tuple[np.ndarray, ...]
    variables: Mapping[str, np.ndarray]
    edges: tuple[np.ndarray, ...]

    def only(self, kept: np.ndarray) -> "_Ways":
        return _Ways(
            tuple(rows[kept] for rows in self.path),
            {name: nodes[kept] for name, nodes in self.variables.items()},
            tuple(edges[kept] for edges in self.edges),
        )


class _Search:
    def __init__(self, table: GraphTable) -> None:
        self._table = table
        self._steps = _FIRST_STEPS + _STEPS_PER_EDGE * len(table.edges.role)
        self._arcs: dict[Term, _Arcs] = {}

    def could_be(self, term: Term) -> np.ndarray:
        """For each row, whether it is like a term, if variables and reused edges are ignored."""
        like = self._table.is_node | (not term.is_node)
        if term.labels != ANYTHING:
            like &= self._table.rows_with(partial(is_label, term.labels))
        for branch in term.branches:
            for target in branch.targets:
                self._arcs[target] = self._options(branch, target)
            like &= sum(self._arcs[target].counts for target in branch.targets) > 0
        return like

    def ways(self, term: Term, ways: _Ways) -> Iterator[_Ways]:
        """Each way to match a term at the end of the paths, at rows that could be it."""
        if term.variable in ways.variables:
            ways = ways.only(ways.variables[term.variable] == ways.path[-1])
        elif term.variable:
            ways = ways._replace(variables={**ways.variables, term.variable: ways.path[-1]})
        yield from self._ways_on(term.branches, ways)

    def _ways_on(self, branches: tuple[Branch, ...], ways: _Ways) -> Iterator[_Ways]:
        if not len(ways.path[0]):
            return
        if not branches:
            yield ways
            return
        for target in branches[0].targets:
            for below in self.ways(target, self._step(ways, self._arcs[target])):
                yield from self._ways_on(branches[1:], below._replace(path=below.path[:-1]))

    def _step(self, ways: _Ways, arcs: _Arcs) -> _Ways:
        """The ways, each gone on along every arc whose edge it has not used."""
        counts = arcs.counts[ways.path[-1]]
        self._steps -= _STEPS_PER_JOIN + int(counts.sum()) * (1 + len(ways.edges))
        if self._steps < 0:
            raise _TooManyWays
        way, arc = runs(arcs.starts[ways.path[-1]], counts)
        for used in ways.edges:
            is_free = used[way] != arcs.edge[arc]
            way, arc = way[is_free], arc[is_free]
        path, variables, edges = ways.only(way)
        return _Ways((*path, arcs.end[arc]), variables, (*edges, arcs.edge[arc]))

    def _options(self, branch: Branch, term: Term) -> _Arcs:
        """The arcs that a branch could take to one of its targets."""
        table, (source, _, target, _) = self._table, self._table.edges
        like, is_relation = self.could_be(term), table.is_node[target]
        as_attribute = table.edges_with(lambda role: is_role(branch.roles, (role,)))
        as_written = table.edges_with(lambda role: is_role(branch.roles, relation_names(role)))
        as_inverse = table.edges_with(
            lambda role: is_role(branch.roles, relation_names(f"{role}-of"))
        )
        forth = np.flatnonzero(np.where(is_relation, as_written, as_attribute) & like[target])
        back = np.flatnonzero(is_relation & as_inverse & like[source])
        start = np.concatenate([source[forth], target[back]])
        order, counts = np.argsort(start, kind="stable"), np.bincount(start, minlength=len(like))
        end, edge = np.concatenate([target[forth], source[back]]), np.concatenate([forth, back])
        return _Arcs(counts.cumsum() - counts, counts, end[order], edge[order].astype(np.int32))
