"""From a dataset and its metrics to a study."""

from collections.abc import Iterable

from semlens.base.progress import Progress, silent
from semlens.errors import ModelError
from semlens.metrics.base import NOT_COMPUTED, Metric, Score
from semlens.metrics.cached import score_pairs, stored_scores
from semlens.pairs import Dataset
from semlens.studies.study import Study


def open_study(dataset: Dataset, metrics: Iterable[Metric], saved: Study | None = None) -> Study:
    """A dataset with the scores that are stored, or `saved` with its pairs. No model is loaded."""
    chosen = {metric.name: metric.for_dataset(dataset.pairs) for metric in metrics}
    scores = {name: _known_scores(dataset, metric, saved) for name, metric in chosen.items()}
    return Study(dataset, chosen, scores)


def run_study(
    dataset: Dataset,
    metrics: Iterable[Metric],
    progress: Progress = silent,
    saved: Study | None = None,
) -> Study:
    """A dataset with all its scores. A model that can't load costs only its own metric."""
    chosen = {metric.name: metric.for_dataset(dataset.pairs) for metric in metrics}
    scores, failed = {}, []
    for name, metric in chosen.items():
        known = _saved_scores(dataset, metric, saved)
        waiting = [pair for pair, score in zip(dataset.pairs, known, strict=True) if not score]
        try:
            fresh = score_pairs(waiting, metric, progress)
        except ModelError as error:
            failed.append(name)
            stored = stored_scores(waiting, metric)
            fresh = [Score(None, str(error)) if each is NOT_COMPUTED else each for each in stored]
        scores[name] = _filled(known, fresh)
    return Study(dataset, chosen, scores, tuple(failed))


def _known_scores(dataset: Dataset, metric: Metric, saved: Study | None) -> list[Score]:
    known = _saved_scores(dataset, metric, saved)
    rest = [pair for pair, score in zip(dataset.pairs, known, strict=True) if not score]
    return _filled(known, stored_scores(rest, metric))


def _saved_scores(dataset: Dataset, metric: Metric, saved: Study | None) -> list[Score | None]:
    """Those of the same signature, for the pairs whose input has not changed since."""
    if (
        not saved
        or metric.name not in saved.metrics
        or saved.metrics[metric.name].signature != metric.signature
    ):
        return [None] * len(dataset.pairs)
    return [
        score
        if score is not NOT_COMPUTED
        and (now is then or now.fingerprint(metric.needs) == then.fingerprint(metric.needs))
        else None
        for now, then, score in zip(
            dataset.pairs, saved.dataset.pairs, saved.scores[metric.name], strict=True
        )
    ]


def _filled(known: list[Score | None], rest: list[Score]) -> list[Score]:
    others = iter(rest)
    return [score or next(others) for score in known]
