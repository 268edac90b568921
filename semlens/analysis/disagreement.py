"""How far metrics part from one another, and from the ratings, on a common scale."""

import numpy as np
import pandas as pd

from semlens.runtime.memo import once
from semlens.studies.study import Study


def z_scores(columns: pd.DataFrame) -> pd.DataFrame:
    """Standard deviations from each column's mean. A column that never varies has none."""
    varies = columns.max() - columns.min() > 1e-12 * columns.abs().max()
    return (columns - columns.mean()) / columns.std(ddof=0).where(varies)


def disagreement(z: pd.DataFrame) -> pd.Series:
    """The variance of each pair's z-scores. A pair that lacks one of them has none.

    >>> disagreement(pd.DataFrame({"a": [1, 0, None], "b": [-1, 0, 2]})).tolist()
    [1.0, 0.0, nan]
    """
    return z.var(axis=1, ddof=0, skipna=False)


def signed_errors(scores: pd.DataFrame, gold: pd.Series) -> pd.DataFrame:
    """Each score's z-score minus its rating's. Above 0, the metric finds the pair too alike.

    Both are taken over the pairs that have the two, so that a metric which follows the ratings
    exactly has no error, whichever are missing.

    >>> signed_errors(pd.DataFrame({"m": [0.25, 0.75, 1]}), pd.Series([1, 3, None]))["m"].tolist()
    [0.0, 0.0, nan]
    """
    values, ratings = scores.to_numpy(float, na_value=np.nan), gold.to_numpy(float, na_value=np.nan)
    both = np.isfinite(values) & np.isfinite(ratings)[:, None]
    ours, theirs = (
        z_scores(pd.DataFrame(np.where(both, each, np.nan), scores.index, scores.columns))
        for each in (values, ratings[:, None])
    )
    return ours - theirs


def errors_of(study: Study) -> pd.DataFrame:
    """The signed errors on the whole study, so that a filter changes no pair's."""
    return once(study, "errors", lambda: signed_errors(finished_scores(study), study.frame["gold"]))


def finished_scores(study: Study) -> pd.DataFrame:
    """A column for each metric, which is empty until its run is finished.

    A batch holds pairs that are alike, so the finished part of a run is no fair sample.
    """
    unfinished = [name for name in study.metrics if study.waiting(name)]
    return study.frame[list(study.metrics)].assign(**dict.fromkeys(unfinished, np.nan))
