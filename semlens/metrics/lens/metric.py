"""lensmatch: learned credits on aligned nodes and edges, less named penalties."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from semlens.amr.alignment.weighted import WeightedAlignment
from semlens.amr.graph import Graph
from semlens.amr.parts import Parts, parts_of
from semlens.metrics.base import Score, sign
from semlens.metrics.encoders import models
from semlens.metrics.encoders.concept_vectors import MOST_KEPT, concept_vectors
from semlens.metrics.graph_metric import GraphMetric
from semlens.metrics.lens.account import Account
from semlens.metrics.lens.model import WEIGHTS, Model, digest
from semlens.pairs import Pair

VECTORS = models.MINILM


class Scorer:
    """A model, with what it has worked out for each label so far."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._words: dict[str, np.ndarray] = {}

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
            if len(self._words) > MOST_KEPT:
                self._words = {}
            new = concept_vectors(VECTORS, labels - self._words.keys())
            self._words |= {label: self.model.word(label, new[label]) for label in new}
            return self._words


@cache
def shipped_scorer() -> Scorer:
    return Scorer(Model.read(WEIGHTS))


_weights_digest = cache(digest)


@dataclass(frozen=True)
class Lensmatch(GraphMetric):
    name = "lensmatch"
    title = "lensmatch"
    trained = True
    summary = (
        "A graph metric trained on ratings: aligned nodes and edges earn weighted credit, and a "
        "negation, swapped roles or another quantity costs a named penalty."
    )

    @property
    def signature(self) -> str:
        return sign(self.name, vectors=VECTORS, weights=_weights_digest(WEIGHTS), version=2)

    @property
    def model_names(self) -> tuple[str, ...]:
        return (VECTORS,)

    def measure_all(self, pairs: Sequence[Pair]) -> list[Score]:
        accounts = shipped_scorer().accounts(pair.graphs for pair in pairs)
        return [Score(round(each.score, 6), evidence=each._asdict()) for each in accounts]

    def explain(self, pair: Pair, score: Score) -> WeightedAlignment:
        return Account(score.evidence["rows"], score.evidence["penalties"]).alignment(*pair.graphs)
