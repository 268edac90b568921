"""Which commit of each pretrained model gave a metric's scores."""

import json
from collections.abc import Callable, Sequence

from semlens.metrics.base import Metric
from semlens.metrics.encoders import models
from semlens.pairs import Pair
from semlens.runtime import shipped

SIGNATURE = "commits"  # under which those of the shipped scores are shipped


def model_commits(metric: Metric, pairs: Sequence[Pair] | None) -> dict[str, str]:
    """The hub's commit of each model behind these pairs' scores, whether shipped or made here.

    None for the pairs stands for the shipped scores. A model is left out if its commit is
    not known, or is not the same for all the scores.
    """
    if not metric.model_names:
        return {}
    origins = [_shipped_commit] if pairs is None else _origins(metric, pairs)
    found = {}
    for model in metric.model_names:
        commits = {origin(model) for origin in origins}
        if len(commits) == 1 and (commit := commits.pop()):
            found[model] = commit
    return found


def commit_key(model: str) -> str:
    """The key under which a model's commit is shipped."""
    return shipped.digest(model)


def _shipped_commit(model: str) -> str:
    return json.loads(shipped.results(SIGNATURE).get(commit_key(model), '""'))


def _origins(metric: Metric, pairs: Sequence[Pair]) -> list[Callable[[str], str]]:
    """What gives a model's commit, for each place that some of the scores come from."""
    ours = shipped.results(metric.storage_key)
    others = [pair for pair in pairs if pair.fingerprint(metric.needs) not in ours]
    origins: list[Callable[[str], str]] = [_shipped_commit] if len(others) < len(pairs) else []
    return origins if all(map(metric.obstacle, others)) else [*origins, models.commit]
