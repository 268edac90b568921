"""A metric as a study file records it."""

from collections.abc import Sequence
from typing import Any

from semlens.errors import SemlensError
from semlens.metrics import METRICS
from semlens.metrics.base import LONGEST_TITLE, NOT_COMPUTED, TITLE, Metric, Score
from semlens.metrics.choosing import MetricSet
from semlens.metrics.given import COLUMN, SAVED, Given
from semlens.pairs import Dataset


def to_record(metric: Metric) -> dict[str, Any]:
    """A metric as plain data."""
    settings = {key: getattr(metric, key) for key in metric.settings()}
    record = {"name": metric.name, "signature": metric.signature, "settings": settings}
    return record | {"title": metric.renamed} if metric.renamed else record


def from_record(record: dict[str, Any], scores: Sequence[Score], dataset: Dataset) -> Metric:
    """Our metric if it still gives the recorded signature, and otherwise the scores as saved."""
    name, title = record["name"], str(record.get("title", ""))[:LONGEST_TITLE]
    if not name.startswith((COLUMN, SAVED)):
        try:
            ours = MetricSet(each.for_language(dataset.about.language) for each in METRICS.values())
            metric = ours.choose([name])[name].configured(record["settings"] | {TITLE: title})
            metric = metric.for_dataset(dataset.pairs)
            if metric.signature == record["signature"]:
                return metric
        except (SemlensError, KeyError):  # a user's function, or of another release
            pass
        name = SAVED + name
    both = zip(dataset.pairs, scores, strict=True)
    given = {pair.id: score for pair, score in both if score is not NOT_COMPUTED}
    return Given(name, record["signature"], given, renamed=title)
