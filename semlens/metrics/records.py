"""A metric as a study file records it."""

from collections.abc import Sequence
from typing import Any

from semlens.errors import SemlensError
from semlens.metrics import metric_named
from semlens.metrics.base import NOT_COMPUTED, Metric, Score
from semlens.metrics.given import COLUMN, SAVED, Given
from semlens.pairs import Dataset


def to_record(metric: Metric) -> dict[str, Any]:
    """A metric as plain data."""
    settings = {key: getattr(metric, key) for key in metric.settings()}
    return {"name": metric.name, "signature": metric.signature, "settings": settings}


def from_record(record: dict[str, Any], scores: Sequence[Score], dataset: Dataset) -> Metric:
    """Our metric if it still gives the recorded signature, and otherwise the scores as saved."""
    name = record["name"]
    if not name.startswith((COLUMN, SAVED)):
        try:
            metric = metric_named(name, dataset.about.language).configured(record["settings"])
            metric = metric.for_dataset(dataset.pairs)
            if metric.signature == record["signature"]:
                return metric
        except SemlensError:  # a metric or setting of another release
            pass
        name = SAVED + name
    both = zip(dataset.pairs, scores, strict=True)
    return Given(name, record["signature"], {p.id: s for p, s in both if s is not NOT_COMPUTED})
