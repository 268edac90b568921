"""What the metrics that embed two sentences have in common."""

from dataclasses import dataclass

from semlens.metrics.base import Metric


@dataclass(frozen=True)
class VectorMetric(Metric):
    family = "vector"
    needs = "sentences"
