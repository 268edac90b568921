"""Which token may come next, so that whatever the search writes is a well-formed graph."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from semlens.parsers.builtin.linear import BARE, CLOSE, NAME, NEGATION, STRING

Pieces = tuple[int, ...]
Kind = Literal["concept", "reference", "name", "value", "string"]

_DEEPEST = 30
_ONCE_PER_NODE = re.compile(rf"<:(?:ARG|op|snt)\d+>|{NAME}|{NEGATION}")
_OPENED_BY: dict[str, Kind] = {BARE: "value", STRING: "string"}


class Texts:
    """Texts by their word pieces. Of two that are spelled alike, the first is kept."""

    def __init__(self, texts: Iterable[str], spell: Callable[[str], Pieces]) -> None:
        self.complete: dict[Pieces, str] = {}
        for text in texts:
            if pieces := spell(text):
                self.complete.setdefault(pieces, text)
        self.begun = {whole[: end + 1] for whole in self.complete for end in range(len(whole))}

    def pieces(self) -> set[int]:
        return {begun[-1] for begun in self.begun}


class State(NamedTuple):
    """A graph under way. `open_nodes` holds the markers that each unclosed node has used."""

    symbols: tuple[str, ...] = ()
    open_nodes: tuple[frozenset[str], ...] = ()
    expects: Kind | Literal["branch", "target", "nothing"] = "concept"
    pieces: Pieces = ()


class Grammar(NamedTuple):
    """The rules for one sentence."""

    markers: Mapping[int, str]
    texts: Mapping[str, Sequence[Texts]]
    senses: Mapping[str, Sequence[str]]

    def after(self, state: State, token: int) -> State | None:
        """The state after a token, or None if the token can't come here."""
        marker = self.markers.get(token)
        if marker is None:
            return self._after_piece(state, token)
        if state.expects == "target":
            kind = "reference" if marker.startswith("<=") else _OPENED_BY.get(marker)
            return State((*state.symbols, marker), state.open_nodes, kind) if kind else None
        if state.expects == "branch":
            return _after_branch(state.symbols, state.open_nodes, marker)
        return self._after_text(state, marker)

    def _after_piece(self, state: State, piece: int) -> State | None:
        kind = "concept" if state.expects == "target" else state.expects
        pieces = (*state.pieces, piece)
        if any(pieces in texts.begun for texts in self.texts.get(kind, ())):
            return State(state.symbols, state.open_nodes, kind, pieces)
        return None

    def _after_text(self, state: State, marker: str) -> State | None:
        found = (texts.complete.get(state.pieces) for texts in self.texts.get(state.expects, ()))
        if not (text := next(filter(None, found), None)):
            return None
        symbols, open_nodes = (*state.symbols, text), state.open_nodes
        if state.expects == "concept":
            open_nodes += (frozenset(),)
        if state.expects in ("concept", "reference") and marker.startswith("<-"):
            exists = marker[2:-1] in self.senses[text]
            return State((*symbols, marker), open_nodes, "branch") if exists else None
        return _after_branch(symbols, open_nodes, marker)


def _after_branch(
    symbols: tuple[str, ...], open_nodes: tuple[frozenset[str], ...], marker: str
) -> State | None:
    outer, used = open_nodes[:-1], open_nodes[-1]
    if marker == CLOSE:
        return State((*symbols, marker), outer, "branch" if outer else "nothing")
    if len(open_nodes) > _DEEPEST or (marker in used and _ONCE_PER_NODE.fullmatch(marker)):
        return None
    state = State((*symbols, marker), (*outer, used | {marker}), "branch")
    if marker == NEGATION:
        return state
    if marker == NAME:
        return state._replace(expects="name")
    return state._replace(expects="target") if marker.startswith("<:") else None
