"""What the metrics that align two graphs have in common."""

from dataclasses import dataclass
from typing import Any, ClassVar

from semlens.amr.alignment import Alignment, Top
from semlens.metrics.base import MEASURES, Metric, Score, setting
from semlens.metrics.evidence import Aspects, Evidence
from semlens.pairs import Needs, Pair
from semlens.runtime.cache import Cache


@dataclass(frozen=True)
class GraphMetric(Metric):
    """A score that is the sum of the credits in an alignment."""

    family = "graph"
    needs: ClassVar[Needs] = "graphs"
    aligns = True

    def explain(self, pair: Pair, score: Score) -> Alignment:  # type: ignore[override]
        return self.alignment(pair, score)


@dataclass(frozen=True)
class TripleMetric(GraphMetric):
    """Smatch and its kin, in which every triple weighs the same."""

    reporting: ClassVar[tuple[str, ...]] = ("measure",)

    top: Top = setting(
        "constant",
        "TOP triple",
        "constant: TOP matches once the roots are aligned, as in the smatch package. "
        "concept: the roots' concepts must match too, as in the reference S²match.",
        choices=("constant", "concept"),
    )
    measure: str = setting(
        "f1",
        "Measure",
        "Precision is the share of graph A that is matched, recall that of graph B.",
        choices=tuple(MEASURES),
    )

    def evidence(self, pair: Pair, score: Score, cache: Cache) -> list[Evidence]:
        return [Aspects(self.alignment(pair, score))]

    def report(self, stored: Score) -> Score:
        if self.measure == "f1":
            return stored
        return stored._replace(value=stored.evidence[self.measure])


def score_of(alignment: Alignment, **evidence: Any) -> Score:
    """The score of an alignment, with the evidence to rebuild it."""
    caution = ""
    if alignment.upper_bound is not None and not alignment.optimal:
        most = 2 * alignment.upper_bound / (len(alignment.a.triples) + len(alignment.b.triples))
        caution = f"not proven optimal: the best alignment could reach an F of {most:.4f}"
    evidence.update(
        precision=round(alignment.precision, 6),
        recall=round(alignment.recall, 6),
        mapping=dict(alignment.mapping),
        bound=None if alignment.upper_bound is None else round(alignment.upper_bound, 7),
    )
    return Score(round(alignment.f1, 6), caution=caution, evidence=evidence)
