"""A mapping between the nodes of two graphs, and the credit that it earns triple by triple."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from semlens.amr.graph import Graph, Triple, plain

# Whether TOP matches once the roots are aligned, or only as far as their concepts match too.
Top = Literal["constant", "concept"]
# The credit, from 0 to 1, for a node of each graph whose concepts differ, by their variables.
Similarity = Callable[[str, str], float]


class Match(NamedTuple):
    """A triple of each graph, and what they earn together."""

    a: Triple
    b: Triple
    credit: float


@dataclass(frozen=True, eq=False)
class Alignment:
    """Every graph score derives from one of these.

    `upper_bound` is a credit that no mapping can exceed, or None if none was worked out.
    """

    a: Graph
    b: Graph
    mapping: Mapping[str, str]
    upper_bound: float | None = None
    top: Top = "constant"
    similarity: Similarity | None = None

    @cached_property
    def matches(self) -> tuple[Match, ...]:
        """The triples that earn anything, in the order of graph a."""
        found = []
        others: dict[tuple[str, ...], Triple] = {other: other for other in self.b.triples}
        for triple in self.a.triples:
            kind, source, role, target = triple
            partner = self.mapping.get(source)
            if partner is None:
                continue
            credit = 1.0
            if kind == "relation":
                target = self.mapping.get(target, "")
            elif kind == "instance":
                credit, target = self._credit(source, partner), plain(self.b.concepts[partner])
            elif kind == "top" and self.top == "concept":
                credit = self._credit(source, partner)
            if credit > 0 and (other := others.get((kind, partner, role, target))):
                found.append(Match(triple, other, credit))
        return tuple(found)

    @cached_property
    def matched(self) -> float:
        """The sum of all credits, the same to the last digit in whichever order they come."""
        return math.fsum([match.credit for match in self.matches])

    @property
    def optimal(self) -> bool:
        """Whether it is proven that no mapping earns more."""
        return self.upper_bound is not None and self.matched >= self.upper_bound - 1e-6

    @property
    def precision(self) -> float:
        """The share of graph a that is matched."""
        return self.matched / len(self.a.triples)

    @property
    def recall(self) -> float:
        """The share of graph b that is matched."""
        return self.matched / len(self.b.triples)

    @property
    def f1(self) -> float:
        """The score: the share of both graphs that is matched."""
        return 2 * self.matched / (len(self.a.triples) + len(self.b.triples))

    def _credit(self, ours: str, theirs: str) -> float:
        if plain(self.a.concepts[ours]) == plain(self.b.concepts[theirs]):
            return 1.0
        return self.similarity(ours, theirs) if self.similarity else 0.0
