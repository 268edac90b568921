"""Scores and explanations: recalled where they are stored, and otherwise worked out and stored."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from semlens.base.progress import Progress, silent
from semlens.metrics.base import NOT_COMPUTED, Metric, Score
from semlens.metrics.encoders.encoding import EncodingMetric, measure_in_batches
from semlens.metrics.given import Given
from semlens.metrics.graph_metric import GraphMetric
from semlens.metrics.vector_metric import VectorMetric
from semlens.pairs import NOT_PARSED, Pair
from semlens.runtime import batching, queueing, storage

# Between two saves, so that a stopped run loses little: this many pairs, or fewer long ones.
_BATCH_PAIRS = 128
_PAIR_CHARACTERS = 1_000
_MOST_READ_AHEAD = 2_000


def stored_scores(pairs: Sequence[Pair], metric: Metric) -> list[Score]:
    """Each pair's stored score, the reason why it can have none, or NOT_COMPUTED.

    Once many pairs are known to wait for a run, finding further malformed graphs is left to it.
    """
    if isinstance(metric, Given):
        return metric.score(pairs)
    keys = [pair.fingerprint(metric.needs) for pair in pairs]
    found = storage.recall(metric.stored.signature, keys)
    scores, waiting = [], 0
    for pair, key in zip(pairs, keys, strict=True):
        if key in found:
            scores.append(metric.report(Score(*found[key])))
        elif waiting >= _MOST_READ_AHEAD and metric.family == "graph" and pair.amr_a and pair.amr_b:
            scores.append(NOT_COMPUTED)
        else:
            obstacle = metric.obstacle(pair)
            waiting += not obstacle
            scores.append(NOT_COMPUTED if obstacle in ("", NOT_PARSED) else Score(None, obstacle))
    return scores


def score_pairs(pairs: Sequence[Pair], metric: Metric, progress: Progress = silent) -> list[Score]:
    """Score what is not stored yet, and store it. Raises if the metric's model can't load."""
    metric = metric.for_dataset(pairs)
    scores = stored_scores(pairs, metric)
    open_ = [number for number, score in enumerate(scores) if score is NOT_COMPUTED]
    waiting = {
        pair.fingerprint(metric.needs): pair
        for pair in (pairs[number] for number in open_)
        if not (metric.family == "graph" and pair.graph_problem)
    }
    if not waiting:
        return scores
    _measure_and_store(list(waiting.values()), metric, progress)
    fresh = stored_scores([pairs[number] for number in open_], metric)
    for number, score in zip(open_, fresh, strict=True):
        scores[number] = score
    return scores


def _measure_and_store(pairs: list[Pair], metric: Metric, progress: Progress) -> None:
    measurer, task, done = metric.stored, f"Scoring with {metric.title}", 0
    signature = measurer.signature

    def keep(some: list[Pair], scores: Sequence[Score | None]) -> None:
        nonlocal done
        keys = (pair.fingerprint(metric.needs) for pair in some)
        storage.remember(signature, {k: s for k, s in zip(keys, scores, strict=True) if s})
        done += len(some)
        progress(task, done, len(pairs))

    metric.prepare(pairs, progress)
    progress(task, 0, len(pairs))
    if isinstance(measurer, EncodingMetric):
        measure_in_batches(measurer, pairs, keep, progress)
    elif isinstance(measurer, GraphMetric):
        batches = _batches(pairs, lambda pair: len(pair.amr_a or "") + len(pair.amr_b or ""))
        work = partial(_measure, measurer)
        batching.run(work, batches, lambda n, got: keep(batches[n], got), waiting=progress)
    else:
        # It builds on what `prepare` has stored, and workers don't share our cache.
        for some in _batches(pairs, lambda pair: sum(map(len, pair.sentences))):
            keep(some, _measure(measurer, some))


def _batches(pairs: list[Pair], length: Callable[[Pair], int]) -> list[list[Pair]]:
    def size(pair: Pair) -> int:
        return max(length(pair), _PAIR_CHARACTERS)

    return batching.shuffled(batching.batched(pairs, size, _BATCH_PAIRS * _PAIR_CHARACTERS))


def _measure(metric: Metric, pairs: list[Pair]) -> list[Score | None]:
    """None stands for a pair with an obstacle. That is never stored, as the limits can change."""
    usable = {number: pair for number, pair in enumerate(pairs) if not metric.obstacle(pair)}
    measured = metric.measure_all(list(usable.values())) if usable else []
    scores = dict(zip(usable, measured, strict=True))
    return [scores.get(number) for number in range(len(pairs))]


def explanation_signature(metric: VectorMetric) -> str:
    """The key under which a metric's explanations are stored."""
    return f"why-{metric.stored.signature}"


def stored_explanation(pair: Pair, metric: VectorMetric) -> Any | None:
    """A vector metric's explanation, if it can be had without a model."""
    key = pair.fingerprint(metric.needs)
    found = storage.recall(explanation_signature(metric), [key])
    return metric.explanation(**found[key]) if found else None


def explain_pair(pair: Pair, metric: VectorMetric, progress: Progress = silent) -> Any:
    """A vector metric's explanation, worked out if it is not stored."""
    if (known := stored_explanation(pair, metric)) is not None:
        return known
    metric.prepare([pair], progress)
    with queueing.turn(progress):
        explanation = metric.explain(pair)
    result = {pair.fingerprint(metric.needs): dataclasses.asdict(explanation)}
    storage.remember(explanation_signature(metric), result)
    return explanation
