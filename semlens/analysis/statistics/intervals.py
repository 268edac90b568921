"""95% percentile intervals of correlations with the ratings, from resampling whole groups."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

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
_RANKED_AT_ONCE = 200_000  # rows times resamples: ranking is far quicker within the CPU's cache
_SUMMED_AT_ONCE = 8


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
    moments = np.array([_moments(x, y) for x in columns.values()]).reshape(-1, len(y))
    rankings, rated = [_Ranking(x) for x in columns.values()], _Ranking(y)
    for weights in _row_weights(units):
        sizes = weights.sum(axis=0)
        pearsons = _pearson(*np.stack(np.split(moments @ weights / sizes, len(columns)), axis=1))
        # Doubled ranks are whole numbers, and the narrowest type that holds them is the quickest.
        whole = np.zeros((len(y) + 1, len(sizes)), np.min_scalar_type(-2 * int(sizes.max()) - 1))
        whole[:-1] = weights
        ranks_y = rated.within(whole)
        spread_y = np.einsum("ij,ij->j", weights * ranks_y, ranks_y)
        for name, ranking, pearson in zip(columns, rankings, pearsons, strict=True):
            ranks = ranking.within(whole)
            weighted = weights * ranks
            spread, product = (np.einsum("ij,ij->j", weighted, r) for r in (ranks, ranks_y))
            yield (name, "pearson"), pearson
            yield (name, "spearman"), product / _root(spread * spread_y)


def _row_weights(units: np.ndarray) -> Iterator[np.ndarray]:
    """Blocks of resamples. A column says how often each row was drawn."""
    resamples = chain.from_iterable(resampling.bootstrap_counts(units.max() + 1))
    while some := list(islice(resamples, max(1, _RANKED_AT_ONCE // len(units)))):
        yield np.array(some).T.take(units, axis=0)


class _Ranking:
    """Ranks a column in any resample, without sorting it again."""

    def __init__(self, values: np.ndarray) -> None:
        count = len(values)
        # The row after the last weighs nothing.
        padding = 1, -(count + 1) % _SUMMED_AT_ONCE
        self.order = np.pad(np.argsort(values), padding, constant_values=count)
        _, tie, counts = np.unique(values, return_inverse=True, return_counts=True)
        self.below, self.up_to = (counts.cumsum() - counts)[tie], counts.cumsum()[tie]

    def within(self, weights: np.ndarray) -> np.ndarray:
        """Twice each value's centred mid-rank, in a column for each resample."""
        sums = weights.take(self.order, axis=0)
        _accumulate(sums.reshape(-1, _SUMMED_AT_ONCE, sums.shape[1]))
        ranks = sums.take(self.below, axis=0)
        ranks += sums.take(self.up_to, axis=0)
        ranks -= sums[-1]
        return ranks.astype(float)


def _accumulate(blocks: np.ndarray) -> None:
    """Running sums down blocks of rows, in place. numpy's own go through the columns one by one."""
    for row in range(1, blocks.shape[1]):
        blocks[:, row] += blocks[:, row - 1]
    blocks[1:] += blocks[:-1, -1:].cumsum(axis=0, dtype=blocks.dtype)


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
