"""SemRel's splits as tables of features, and the model that is fitted on the train split."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from semlens.base.progress import Progress, silent
from semlens.datasets.corpora.semrel import semrel
from semlens.metrics.sand import regressors
from semlens.metrics.sand.features import Extractor
from semlens.metrics.training_pairs import pair_digest
from semlens.runtime.cache import NO_CACHE, Cache

BACKGROUND_ROWS = 200


def feature_table(
    extractor: Extractor, split: str, cache: Cache = NO_CACHE, progress: Progress = silent
) -> pd.DataFrame:
    """Features, rating and sentences by id. Pairs that lack a feature are left out.

    So are the held-out pairs that the train split has too.
    """
    pairs = semrel(extractor.language, split).load(progress).pairs
    if split != "train":
        trained = set(map(pair_digest, semrel(extractor.language, "train").load(progress).pairs))
        pairs = tuple(pair for pair in pairs if pair_digest(pair) not in trained)
    rows = {
        pair.id: found.values
        | {"gold": pair.gold, "sentence_a": pair.sentence_a, "sentence_b": pair.sentence_b}
        for pair, found in zip(pairs, extractor.extract(pairs, cache, progress), strict=True)
        if not found.problem
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def fit_on(
    train: pd.DataFrame, features: Sequence[str], regressor: str, language: str
) -> regressors.Fitted:
    return regressors.fit(
        regressor, language, train[list(features)].to_numpy(), train["gold"].to_numpy()
    )


def train(
    extractor: Extractor, features: Sequence[str], regressor: str, cache: Cache, progress: Progress
) -> dict[str, Any]:
    """All that scoring and explaining need, as plain data."""
    table = feature_table(extractor, "train", cache, progress)
    progress("Fitting SAND", 0, 0)
    return model_from(table, features, regressor, extractor.language)


def model_from(
    table: pd.DataFrame, features: Sequence[str], regressor: str, language: str
) -> dict[str, Any]:
    """The model that is fitted on the train split's table of features."""
    fitted, rows = fit_on(table, features, regressor, language), table[list(features)].to_numpy()
    # Evenly spread over the predictions, so that their mean is all but that of the whole split.
    ranked = np.argsort(regressors.predict(fitted, rows), kind="stable")
    picked = ranked[
        ((np.arange(BACKGROUND_ROWS) + 0.5) * len(ranked) / BACKGROUND_ROWS).astype(int)
    ]
    return {
        "features": list(features),
        "regressor": fitted,
        "background": rows[picked].round(6).tolist(),
        "trained_on": sorted(set(map(pair_digest, semrel(language, "train").load().pairs))),
    }
