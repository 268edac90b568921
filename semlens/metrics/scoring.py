"""Scores and explanations: recalled where they are stored, and otherwise worked out."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from semlens.base.progress import Progress, silent
from semlens.metrics.base import NOT_COMPUTED, Metric, Score
from semlens.metrics.vector_metric import VectorMetric
from semlens.pairs import NOT_PARSED, Pair
from semlens.runtime import queueing
from semlens.runtime.cache import NO_CACHE, Cache

_MOST_READ_AHEAD = 2_000


def stored_scores(pairs: Sequence[Pair], metric: Metric, cache: Cache = NO_CACHE) -> list[Score]:
    """Each pair's stored score, the reason why it can have none, or NOT_COMPUTED.

    Once many pairs are known to wait for a run, finding further malformed graphs is left to it.
    """
    if not metric.is_computed:
        return metric.score(pairs)
    keys = [pair.fingerprint(metric.needs) for pair in pairs]
    found = cache.recall(metric.stored.signature, keys, Score.from_data)
    scores, waiting = [], 0
    for pair, key in zip(pairs, keys, strict=True):
        if key in found:
            scores.append(metric.report(found[key]))
        elif waiting >= _MOST_READ_AHEAD and metric.family == "graph" and pair.amr_a and pair.amr_b:
            scores.append(NOT_COMPUTED)
        else:
            obstacle = metric.obstacle(pair)
            waiting += not obstacle
            scores.append(NOT_COMPUTED if obstacle in ("", NOT_PARSED) else Score(None, obstacle))
    return scores


def score_pairs(
    pairs: Sequence[Pair], metric: Metric, cache: Cache = NO_CACHE, progress: Progress = silent
) -> list[Score]:
    """Every pair's score, with the new ones stored. Raises if the metric's model can't load."""
    metric = metric.for_dataset(pairs)
    scores = stored_scores(pairs, metric, cache)
    waiting = {
        number: pair
        for number, pair in enumerate(pairs)
        if scores[number] is NOT_COMPUTED and not (metric.family == "graph" and pair.graph_problem)
    }
    distinct = {pair.fingerprint(metric.needs): pair for pair in waiting.values()}
    fresh = _measured(list(distinct.values()), metric.stored, cache, progress) if distinct else {}
    for number, pair in waiting.items():
        score = fresh.get(pair.fingerprint(metric.needs))
        scores[number] = metric.report(score) if score else Score(None, metric.obstacle(pair))
    return scores


def _measured(
    pairs: list[Pair], metric: Metric, cache: Cache, progress: Progress
) -> dict[str, Score]:
    """Scores by fingerprint. An obstacle is no score and is not stored, as limits can change."""
    task, signature, done = f"Scoring with {metric.title}", metric.signature, 0
    measured: dict[str, Score] = {}

    def keep(some: Sequence[Pair], scores: Sequence[Score | None]) -> None:
        nonlocal done
        keys = (pair.fingerprint(metric.needs) for pair in some)
        batch = {key: score for key, score in zip(keys, scores, strict=True) if score}
        measured.update(batch)
        cache.remember(signature, batch)
        done += len(some)
        progress(task, done, len(pairs))

    metric.prepare(progress)
    progress(task, 0, len(pairs))
    metric.measure_in_batches(pairs, keep, cache, progress)
    return measured


def explanation_signature(metric: VectorMetric) -> str:
    """The key under which a metric's explanations are stored."""
    return f"why-{metric.stored.signature}"


def stored_explanation(pair: Pair, metric: VectorMetric, cache: Cache = NO_CACHE) -> Any | None:
    """A vector metric's explanation, if it can be had without a model."""
    key, signature = pair.fingerprint(metric.needs), explanation_signature(metric)
    return cache.recall(signature, [key], lambda fields: metric.explanation(**fields)).get(key)


def explain_pair(
    pair: Pair, metric: VectorMetric, cache: Cache = NO_CACHE, progress: Progress = silent
) -> Any:
    """A vector metric's explanation, worked out if it is not stored."""
    if (known := stored_explanation(pair, metric, cache)) is not None:
        return known
    metric.prepare(progress)
    with queueing.turn(progress):
        explanation = metric.explain(pair)
    result = {pair.fingerprint(metric.needs): dataclasses.asdict(explanation)}
    cache.remember(explanation_signature(metric), result)
    return explanation
