"""lensmatch: learned credits on aligned nodes and edges, less named penalties."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from cachetools import LRUCache

from semlens.amr.alignment.ledger import ledger_rows
from semlens.amr.alignment.weighted import WeightedAlignment
from semlens.amr.graph import Graph
from semlens.amr.parts import Parts, parts_of
from semlens.base.rounding import adding_up
from semlens.metrics.base import Cite, Metric, Score, sign
from semlens.metrics.encoders import models
from semlens.metrics.encoders.concept_vectors import MOST_KEPT, concept_vectors
from semlens.metrics.evidence import Evidence, Label, Note, Share, Table
from semlens.metrics.lens.account import Account
from semlens.metrics.lens.model import WEIGHTS, Model, digest
from semlens.metrics.looks import Look
from semlens.pairs import Pair
from semlens.runtime.cache import Cache

VECTORS = models.MINILM
_REASONS = {
    "polarity": "One graph negates what the other asserts",
    "swapped roles": "Two participants have changed places",
    "quantity": "The graphs give different numbers for one thing",
}
_MOST_LOSSES = 6


class Scorer:
    """A model, with what it has worked out for each label so far."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._words: LRUCache[str, np.ndarray] = LRUCache(MOST_KEPT)

    def accounts(self, graphs: Iterable[tuple[Graph, Graph]]) -> list[Account]:
        return self.of_parts([(parts_of(a), parts_of(b)) for a, b in graphs])

    def of_parts(self, pairs: Sequence[tuple[Parts, Parts]]) -> list[Account]:
        from semlens.metrics.lens.scoring import settle  # scipy is slow to import

        words = self._known({node.label for a, b in pairs for node in a.nodes + b.nodes})
        sides = (
            [self.model.side(parts, [words[node.label] for node in parts.nodes]) for parts in pair]
            for pair in pairs
        )
        return [settle(a, b, self.model) for a, b in sides]

    def _known(self, labels: set[str]) -> dict[str, np.ndarray]:
        with models.IN_USE:
            kept = {label: self._words[label] for label in labels if label in self._words}
            vectors = concept_vectors(VECTORS, labels - kept.keys())
            new = {label: self.model.word(label, vectors[label]) for label in vectors}
            self._words.update(new)
            return kept | new


@cache
def shipped_scorer() -> Scorer:
    return Scorer(Model.read(WEIGHTS))


_weights_digest = cache(digest)


@dataclass(frozen=True)
class Lensmatch(Metric):
    kind = "lensmatch"
    standard_title = "lensmatch"
    look = Look("#9c7440", "triangle-up")
    family = "graph"
    needs = "graphs"
    aligns = True
    trained = True
    summary = (
        "A graph metric trained on ratings: aligned nodes and edges earn weighted credit, and a "
        "negation, swapped roles or another quantity costs a named penalty."
    )

    @property
    def signature(self) -> str:
        return sign(self.kind, vectors=VECTORS, weights=_weights_digest(WEIGHTS), version=2)

    @property
    def model_names(self) -> tuple[str, ...]:
        return (VECTORS,)

    def methods(self, cite: Cite) -> str:
        return (
            "lensmatch, a metric of semlens, sums learned credits on aligned nodes and edges, less "
            "penalties for polarity, swapped roles and quantity. It was trained on ratings from "
            "the train splits of STS-B, SICK, MSRP and SemRel."
        )

    def measure_all(self, pairs: Sequence[Pair]) -> list[Score]:
        accounts = shipped_scorer().accounts(pair.graphs for pair in pairs)
        return [Score(round(each.score, 6), evidence=each._asdict()) for each in accounts]

    def alignment(self, pair: Pair, score: Score) -> WeightedAlignment:
        return Account(score.evidence["rows"], score.evidence["penalties"]).alignment(*pair.graphs)

    def evidence(self, pair: Pair, score: Score, cache: Cache) -> list[Evidence]:
        losses = _losses(self.alignment(pair, score))
        if not losses or score.value is None:
            return [Note("Every node and edge has its equal in the other graph.")]
        whole, *effects = adding_up([1, *(-lost for _, lost in losses)], score.value, 3)
        rows = [(said, Share(effect)) for (said, _), effect in zip(losses, effects, strict=True)]
        return [
            Note(
                "The weights were learned from ratings. This is what keeps the score from 1; the "
                "ledger under the graphs has every line."
            ),
            Table(
                "What lensmatch takes off",
                ["Difference", "Effect on the score"],
                [(Label("Two equal graphs"), whole), *rows, (Label("This pair"), score.value)],
            ),
        ]


def _losses(alignment: WeightedAlignment) -> list[tuple[str, float]]:
    """What keeps a score from 1, in words, the largest first."""
    losses = [(f"{_REASONS[each.name]} (penalty)", each.amount) for each in alignment.penalties]
    for a, b, _, line in ledger_rows(alignment):
        if line and line.missed:
            side = "A" if a else "B"
            said = f"“{a}” is only like “{b}”" if a and b else f"Only {side} has “{a or b}”"
            losses.append((said, line.missed))
    losses.sort(key=lambda loss: -loss[1])
    if len(rest := losses[_MOST_LOSSES:]) > 1:
        losses[_MOST_LOSSES:] = [(f"{len(rest)} smaller differences", sum(x for _, x in rest))]
    return losses
