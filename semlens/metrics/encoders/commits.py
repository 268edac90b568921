"""Which commit of each pretrained model gave a metric's scores."""

import json
from collections.abc import Sequence

from semlens.metrics.base import Metric
from semlens.metrics.encoders import models
from semlens.pairs import Pair
from semlens.runtime import shipped

SIGNATURE = "commits"  # under which those of the shipped scores are shipped


def model_commits(metric: Metric, pairs: Sequence[Pair]) -> dict[str, str]:
    """The hub's commit of each model behind these pairs' scores, whether shipped or made here.

    A model is left out if its commit is not known, or is not the same for all the scores.
    """
    ours = shipped.results(metric.stored.signature)
    made_here = {
        pair.fingerprint(metric.needs) not in ours
        for pair in pairs
        if pair.fingerprint(metric.needs) in ours or not metric.obstacle(pair)
    }
    found = {}
    for model in metric.model_names:
        commits = {models.commit(model) if here else _shipped_commit(model) for here in made_here}
        if len(commits) == 1 and (commit := commits.pop()):
            found[model] = commit
    return found


def commit_key(model: str) -> str:
    """The key under which a model's commit is shipped."""
    return shipped.digest(model)


def _shipped_commit(model: str) -> str:
    return json.loads(shipped.results(SIGNATURE).get(commit_key(model), '""'))
