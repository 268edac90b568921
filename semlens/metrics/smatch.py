"""Smatch (Cai and Knight 2013): the share of triples that two graphs have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from semlens.amr.alignment import Alignment
from semlens.metrics.base import MEASURES, Cite, Score, setting, sign
from semlens.metrics.graph_metric import TripleMetric, score_of
from semlens.metrics.looks import Look
from semlens.pairs import Pair


@dataclass(frozen=True)
class Smatch(TripleMetric):
    kind = "smatch"
    standard_title = "Smatch"
    look = Look("#e09c00", "circle")
    summary = "The share of triples that two AMR graphs have in common, under the best alignment."

    search: str = setting(
        "exact",
        "Alignment search",
        "exact finds the best alignment. hill-climbing is the smatch package's search, which can "
        "miss it; use it to compare with published numbers.",
        choices=("exact", "hill-climbing"),
    )

    @property
    def signature(self) -> str:
        return sign(self.kind, search=self.search, top=self.top, measure=self.measure, version=1)

    def methods(self, cite: Cite) -> str:
        search = "an exact search" if self.search == "exact" else "hill-climbing"
        return (
            f"Smatch {cite('cai-knight-2013-smatch')} is the {MEASURES[self.measure]} of the "
            f"graphs' triples, aligned by {search}."
        )

    def measure_all(self, pairs: Sequence[Pair]) -> list[Score]:
        # The solvers are slow to import, and stored scores don't need them.
        from semlens.amr.alignment.aligner import align
        from semlens.amr.alignment.hill_climbing import hill_climb

        if self.search == "exact":
            return [score_of(align(*pair.graphs, top=self.top)) for pair in pairs]
        return [score_of(replace(hill_climb(*pair.graphs), top=self.top)) for pair in pairs]

    def alignment(self, pair: Pair, score: Score) -> Alignment:
        return Alignment(*pair.graphs, score.evidence["mapping"], score.evidence["bound"], self.top)
