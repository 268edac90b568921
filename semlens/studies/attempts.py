"""A pair as someone typed it: two sentences, and any graphs that replace the parser's."""

import base64
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Literal, Self

from semlens.amr.alignment.ledger import ledger_rows
from semlens.amr.graph import Graph
from semlens.amr.reading import read_graph
from semlens.amr.writing import write_graph
from semlens.errors import InputError
from semlens.pairs import Pair

Side = Literal["a", "b"]
SIDES: tuple[Side, ...] = ("a", "b")
FIELDS = ("a", "b", "amr_a", "amr_b")
_PACKED = "z:"
_PACK_FROM = 1_000  # characters; servers refuse long URLs
_MOST_UNPACKED = 1_000_000


@dataclass(frozen=True)
class Attempt:
    """A side with no graph of its own is parsed."""

    a: str = ""
    b: str = ""
    amr_a: str = ""
    amr_b: str = ""

    @classmethod
    def of(cls, pair: Pair) -> Self:
        return cls(
            *(text or "" for text in (pair.sentence_a, pair.sentence_b, pair.amr_a, pair.amr_b))
        )

    @classmethod
    def from_params(cls, params: Mapping[str, str]) -> Self:
        """The attempt that a link stands for."""
        return cls(*(_unpacked(params.get(name, ""), name) for name in FIELDS))

    def params(self) -> dict[str, str | None]:
        """Its part of a link. The sentences are always there, so that it differs from none.

        >>> Attempt("Owls hunt.", amr_b="(o / owl)").params()
        {'a': 'Owls hunt.', 'b': '', 'amr_a': None, 'amr_b': '(o / owl)'}
        """
        fields = asdict(self).items()
        return {name: _packed(text) if text or name in SIDES else None for name, text in fields}

    def pair(self) -> Pair:
        return Pair("typed", self.a, self.b, None, self.amr_a or None, self.amr_b or None)

    def sentence(self, side: Side) -> str:
        return self.a if side == "a" else self.b

    def graph(self, side: Side) -> str:
        return self.amr_a if side == "a" else self.amr_b

    def after_edit(self, shown: "Attempt", typed: "Attempt") -> Self:
        """What a form means. It showed this attempt with its parses filled in as `shown`."""
        graphs = {}
        for side in SIDES:
            if typed.graph(side).strip() != shown.graph(side).strip():
                graphs[f"amr_{side}"] = typed.graph(side).rstrip()
            elif typed.sentence(side).split() != self.sentence(side).split():
                graphs[f"amr_{side}"] = ""  # the old graph is of another sentence
        return replace(self, a=typed.a.strip(), b=typed.b.strip(), **graphs)

    def varied(self, side: Side, amr: str, change: Callable[[Graph], Graph]) -> Self:
        """With one side's graph, which now reads `amr`, changed."""
        changed = change(read_graph(amr, f"graph {side}"))
        return replace(self, **{f"amr_{side}": write_graph(changed)})


def edits(before: Graph, after: Graph) -> tuple[list[str], list[str]]:
    """The triples that an edit removed, and those that it added."""
    from semlens.amr.alignment.aligner import align

    rows = ledger_rows(align(before, after))
    return [str(row.a) for row in rows if not row.b], [str(row.b) for row in rows if not row.a]


def _packed(text: str) -> str:
    if len(text) < _PACK_FROM and not text.startswith(_PACKED):
        return text
    return _PACKED + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


def _unpacked(text: str, name: str) -> str:
    if not text.startswith(_PACKED):
        return text
    try:
        inflater = zlib.decompressobj()
        packed = base64.urlsafe_b64decode(text.removeprefix(_PACKED))
        content = inflater.decompress(packed, _MOST_UNPACKED)
        if inflater.eof:
            return content.decode()
    except (ValueError, zlib.error):
        pass
    raise InputError(f"the link's part '{name}' is cut short, damaged or too large")
