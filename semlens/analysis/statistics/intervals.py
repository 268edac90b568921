"""95% percentile intervals of correlations with the ratings, from resampling whole groups."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from semlens.analysis.statistics import resampling
from semlens.analysis.statistics.correlation import (
    FEWEST_UNITS,
    Method,
    by_rows,
    obstacle,
    standardised,
)

Interval = tuple[float, float]
_Estimates = Iterator[tuple[tuple[str, Method], np.ndarray]]
_CACHED_CELLS = 50_000  # ranking a block of resamples is far quicker if it fits the CPU's cache


def interval(x: pd.Series, gold: pd.Series, method: Method, groups: pd.Series) -> Interval | None:
    return intervals(x.to_frame("x"), gold, groups).get(("x", method))


def intervals(
    scores: pd.DataFrame, gold: pd.Series, groups: pd.Series
) -> dict[tuple[str, Method], Interval | None]:
    """By column and method, each on the rows that have its score and a rating."""
    ratings = gold.to_numpy(float)
    columns = {name: scores[name].to_numpy(float) for name in scores}
    present = {n: ~np.isnan(x + ratings) for n, x in columns.items() if not obstacle(x, ratings)}
    estimates = defaultdict(list)
    for rows, names in by_rows(present):
        units = resampling.units_of(groups[rows])
        if (count := units.max() + 1) < FEWEST_UNITS:
            continue
        resample = _by_bundle if count > resampling.MOST_UNITS else _by_unit
        own = {name: standardised(columns[name][rows], "pearson") for name in names}
        for key, block in resample(own, standardised(ratings[rows], "pearson"), units):
            estimates[key].append(block)
    return {k: resampling.percentile_interval(np.concatenate(e)) for k, e in estimates.items()}


def _by_unit(columns: Mapping[str, np.ndarray], y: np.ndarray, units: np.ndarray) -> _Estimates:
    moments = {name: np.array(_moments(x, y)) for name, x in columns.items()}
    rankings = {name: _Ranking(x) for name, x in columns.items()}
    rated = _Ranking(y)
    for counts in resampling.bootstrap_counts(units.max() + 1):
        for some in np.array_split(counts, min(len(counts), 1 + counts.size // _CACHED_CELLS)):
            weights = some.take(units, axis=1)
            sizes = weights.sum(axis=1)
            ranks_y, spread_y = rated.within(weights, sizes)
            ranks_y *= weights
            for name, ranking in rankings.items():
                yield (name, "pearson"), _pearson(*(moments[name] @ weights.T / sizes))
                ranks, spread = ranking.within(weights, sizes)
                product = np.einsum("ij,ij->i", ranks, ranks_y)
                yield (name, "spearman"), product / _root(spread * spread_y)


class _Ranking:
    """Ranks a column in any resample, without sorting it again."""

    def __init__(self, values: np.ndarray) -> None:
        self.order = np.argsort(values)
        _, self.tie, counts = np.unique(values, return_inverse=True, return_counts=True)
        self.ends = counts.cumsum() - 1

    def within(self, weights: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each value's centred mid-rank in each resample, and the resample's sum of squares."""
        up_to = weights.take(self.order, axis=1).cumsum(axis=1).take(self.ends, axis=1)
        tied = np.diff(up_to, axis=1, prepend=0)
        ranks = up_to - (tied + sizes[:, None]) / 2
        return ranks.take(self.tie, axis=1), np.einsum("ij,ij,ij->i", tied, ranks, ranks)


def _by_bundle(columns: Mapping[str, np.ndarray], y: np.ndarray, units: np.ndarray) -> _Estimates:
    bundles = resampling.bundled(units)
    for name, x in columns.items():
        yield (name, "pearson"), _pearson(*_resampled_means(_moments(x, y), bundles))
        yield (name, "spearman"), _bundled_spearman(x, y, bundles)


def _moments(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, ...]:
    return x, y, x * x, y * y, x * y


def _pearson(*means: np.ndarray) -> np.ndarray:
    mean_x, mean_y, xx, yy, xy = means
    return (xy - mean_x * mean_y) / _root((xx - mean_x**2) * (yy - mean_y**2))


def _root(spread: np.ndarray) -> np.ndarray:
    """NaN for a resample in which a column does not vary."""
    return np.sqrt(np.where(spread > 1e-12, spread, np.nan))


def _resampled_means(parts: Sequence[np.ndarray], bundles: np.ndarray) -> np.ndarray:
    """A row for each part, with its mean in each resample."""
    sums = np.array([np.bincount(bundles), *(np.bincount(bundles, part) for part in parts)])
    drawn = np.hstack([sums @ counts.T for counts in resampling.bootstrap_counts(sums.shape[1])])
    return drawn[1:] / drawn[0]


def _bundled_spearman(x: np.ndarray, y: np.ndarray, bundles: np.ndarray) -> np.ndarray:
    """Ranking each resample anew is too slow, so a row brings its effect on the others' ranks.

    That effect is taken to first order, which is off by a few parts in the number of rows.
    """
    u, v = (standardised(values, "spearman") for values in (x, y))
    rho = np.mean(u * v)
    shifts = _through_ranks(x, v - rho * u) + _through_ranks(y, u - rho * v)
    *means, shift = _resampled_means([*_moments(u, v), shifts - shifts.mean()], bundles)
    return np.clip(_pearson(*means) + shift, -1, 1)


def _through_ranks(values: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """For each row, the slopes of the rows whose rank it raises, per deviation of the ranks."""
    _, tie, counts = np.unique(values, return_inverse=True, return_counts=True)
    tied = np.bincount(tie, slopes)
    above = tied.sum() - tied.cumsum() + tied / 2
    return above[tie] / (counts.cumsum() - counts / 2)[tie].std()
