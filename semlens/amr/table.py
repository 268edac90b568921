"""Many graphs as columns of numbers, in which all are tagged or searched at once.

Most PENMAN is plain: tokens between spaces, with no comments, markers or escapes. That is read
here in bulk. Any other text goes through `read_graph`, which alone says what is no graph.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from semlens.amr.graph import Edge, edge_triple, plain
from semlens.amr.reading import bare_tokens
from semlens.base import limits
from semlens.base.arrays import (
    Pieces,
    between_spaces,
    distinct_rows,
    equal_runs,
    numbered,
    passing,
    repeated_rows,
    row_keys,
)
from semlens.errors import PenmanError

__all__ = ["Edges", "GraphTable", "read_table"]

_OPEN, _VARIABLE, _SLASH, _SYMBOL, _STRING, _ROLE, _CLOSE = range(7)
_KINDS = {"(": _OPEN, "/": _SLASH, '"': _STRING, ":": _ROLE, ")": _CLOSE}
_FOLLOWERS = {
    _OPEN: (_VARIABLE,),
    _VARIABLE: (_SLASH,),
    _SLASH: (_SYMBOL, _STRING),
    _SYMBOL: (_ROLE, _CLOSE),
    _STRING: (_ROLE, _CLOSE),
    _ROLE: (_OPEN, _SYMBOL, _STRING),
    _CLOSE: (_ROLE, _CLOSE),
}
_MAY_FOLLOW = np.array([b in _FOLLOWERS[a] for a in _FOLLOWERS for b in _FOLLOWERS])
_PLAIN = re.compile(r'[()/]|:?[^\s"/:~#“„”]+|"[^"\\]*"')
_HEADER = re.compile(r"\A(?:\s*+#[^\r\n]*+)+")


class Edges(NamedTuple):
    """The relations and attributes of `Graph.triples`. Each `role` is a place in `roles`."""

    source: np.ndarray
    role: np.ndarray
    target: np.ndarray
    roles: list[str]


@dataclass(frozen=True, eq=False)
class GraphTable:
    """A row for each node and each constant of the `readable` texts, and the edges between them.

    `graph` is the place of a row's text. Its concept or value has a place in `symbols`, as it is
    written, and in `labels`, as it is compared. `parent` is the row above it, or -1.
    The nodes come first, in reading order, and `variables` has their names.
    """

    readable: np.ndarray
    graph: np.ndarray
    is_node: np.ndarray
    symbol: np.ndarray
    symbols: list[str]
    label: np.ndarray
    labels: list[str]
    parent: np.ndarray
    variables: np.ndarray
    edges: Edges

    def rows_with(self, test: Callable[[str], object]) -> np.ndarray:
        """For each row, whether its label passes a test."""
        return passing(self.labels, test).take(self.label)

    def edges_with(self, test: Callable[[str], object]) -> np.ndarray:
        """For each edge, whether its role passes a test."""
        return passing(self.edges.roles, test).take(self.edges.role)


class _Tokens(NamedTuple):
    """Pieces of PENMAN, each with its kind and the number of nodes that are open after it."""

    text: np.ndarray
    spelling: np.ndarray
    spellings: list[str]
    kind: np.ndarray
    depth: np.ndarray


def read_table(texts: Sequence[str | None]) -> GraphTable:
    """The graphs of some texts. One that is missing or broken has no rows.

    >>> table = read_table(["(s / swim-01 :ARG0 (d / Duck))", "(s / swim-01"])
    >>> table.readable.tolist(), [table.labels[each] for each in table.label]
    ([True, False], ['swim-01', 'duck'])
    """
    bare = [_HEADER.sub("", text) if text and "#" in text else text or "" for text in texts]
    tokens = _tokens(between_spaces(bare, apart="()"))
    if (doubted := _doubted(tokens, len(texts))).any():
        tokens = _tokens(_read_strictly(tokens, doubted, texts))
    return _table(tokens, len(texts))


def _tokens(pieces: Pieces) -> _Tokens:
    text, spelling, spellings = pieces
    kind = np.array([_KINDS.get(each[0], _SYMBOL) for each in spellings], np.int8).take(spelling)
    kind[1:][(kind[:-1] == _OPEN) & (kind[1:] == _SYMBOL)] = _VARIABLE
    steps = (kind == _OPEN).astype(np.int32) - (kind == _CLOSE)
    firsts = np.flatnonzero(np.diff(text, prepend=-1))
    steps[firsts[1:]] -= np.add.reduceat(steps, firsts)[:-1]  # what a broken text leaves open
    return _Tokens(text, spelling, spellings, kind, steps.cumsum(dtype=np.int32))


def _doubted(tokens: _Tokens, count: int) -> np.ndarray:
    """For each text, whether it has tokens that are anything but one plain graph."""
    text, spelling, spellings, kind, depth = tokens
    is_first = np.diff(text, prepend=-1) != 0
    is_odd = ~_MAY_FOLLOW.take(np.roll(kind, 1) * len(_FOLLOWERS) + kind)
    is_odd[is_first] = kind[is_first] != _OPEN
    is_odd |= ~passing(spellings, _PLAIN.fullmatch).take(spelling)
    is_odd |= ((depth == 0) != np.roll(is_first, -1)) | (depth > limits.GRAPH_DEPTH)
    variables = np.flatnonzero(kind == _VARIABLE)
    is_odd[variables] |= repeated_rows(text[variables], spelling[variables])
    doubted = np.bincount(text[variables], minlength=count) > limits.graph_nodes()
    doubted |= np.bincount(text.compress(kind == _ROLE), minlength=count) > limits.GRAPH_EDGES
    doubted[text[is_odd]] = True
    return doubted


def _read_strictly(tokens: _Tokens, doubted: np.ndarray, texts: Sequence[str | None]) -> Pieces:
    """The tokens, with the strict reader's, if it gives any, in place of the doubted texts'."""
    strict = {}
    for at in np.flatnonzero(doubted).tolist():
        with suppress(PenmanError):
            strict[at] = bare_tokens(texts[at] or "")
    places, spellings = numbered(chain(tokens.spellings, *strict.values()))
    owners = np.repeat(np.array(list(strict), np.int32), list(map(len, strict.values())))
    kept = ~doubted[tokens.text]
    text = np.concatenate([tokens.text[kept], owners])
    spelling = np.concatenate([tokens.spelling[kept], places[len(tokens.spellings) :]])
    order = np.argsort(text, kind="stable")
    return Pieces(text[order], spelling[order], spellings)


def _table(tokens: _Tokens, count: int) -> GraphTable:
    text, spelling, spellings, kind, _ = tokens
    opens, roles = np.flatnonzero(kind == _OPEN), np.flatnonzero(kind == _ROLE)
    source, is_child = _owners(tokens, opens, roles), kind[roles + 1] == _OPEN
    target = np.zeros(len(roles), int)
    target[is_child] = np.flatnonzero(tokens.depth[opens] > 1)
    target[~is_child] = _nodes_named(tokens, opens + 1, roles[~is_child] + 1)
    is_constant = target < 0
    target[is_constant] = len(opens) + np.arange(is_constant.sum())

    places = np.concatenate([opens + 3, roles[is_constant] + 1])
    used, symbol = _renumbered(spelling[places], spellings)
    parent = np.full(len(places), -1, np.int32)
    parent[target[is_child | is_constant]] = source[is_child | is_constant]
    compared, labels = numbered(map(plain, used))
    label = compared[symbol]
    written, role = _renumbered(spelling[roles], spellings)
    source, role, target, names = _normalised(Edges(source, role, target, written), is_constant)
    # Constants that are compared as one make one triple, as repeated edges do.
    value = np.where(is_constant, len(opens) + label[target], target)
    kept = distinct_rows(source, role, value)
    return GraphTable(
        readable=np.bincount(text[opens], minlength=count) > 0,
        graph=text[places],
        is_node=np.arange(len(places)) < len(opens),
        symbol=symbol,
        symbols=used,
        label=label,
        labels=labels,
        parent=parent,
        variables=np.array(spellings, object).take(spelling[opens + 1]),
        edges=Edges(
            source[kept].astype(np.int32), role[kept], target[kept].astype(np.int32), names
        ),
    )


def _owners(tokens: _Tokens, opens: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """The node under which each role is written: the last to open at its depth."""
    ours, theirs = (tokens.depth[at] * np.int64(len(tokens.depth)) + at for at in (roles, opens))
    order = np.argsort(tokens.depth[opens].astype(np.int16), kind="stable")
    return order[np.searchsorted(theirs[order], ours) - 1]


def _nodes_named(tokens: _Tokens, variables: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The node whose variable each value is, or -1."""
    both = np.concatenate([variables, values])
    defined, named = np.split(row_keys(tokens.text[both], tokens.spelling[both]), [len(variables)])
    order = np.argsort(defined, kind="stable")
    starts, found = equal_runs(named, defined[order])
    return np.where(found, order.take(starts, mode="clip"), -1)


def _normalised(written: Edges, is_constant: np.ndarray) -> Edges:
    """Edges with their inverses undone, as `edge_triple` has them."""
    triples = [
        edge_triple(Edge("from", role, "to", kind))
        for role in written.roles
        for kind in ("child", "constant")
    ]
    role, roles = numbered(triple.role for triple in triples)
    case = 2 * written.role + is_constant
    turned = np.array([triple.source == "to" for triple in triples], bool)[case]
    ends = written.source, written.target
    return Edges(np.where(turned, *ends[::-1]), role[case], np.where(turned, *ends), roles)


def _renumbered(places: np.ndarray, spellings: list[str]) -> tuple[list[str], np.ndarray]:
    """Only those spellings that are used, and the places among them."""
    is_used = np.bincount(places, minlength=len(spellings)) > 0
    used = [spellings[each] for each in np.flatnonzero(is_used).tolist()]
    return used, (is_used.cumsum(dtype=np.int32) - 1)[places]
