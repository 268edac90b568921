"""Intervals and one-sided tests for the mean of a slice.

`units` numbers the rows, and rows with the same number are not independent of each other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from semlens.analysis.statistics.resampling import bundled

__all__ = ["Split", "is_testable", "mean_intervals", "means", "p_above_rest", "p_above_zero"]

_RESAMPLES = 1_000
_DRAWS_AT_ONCE = 2_000_000
# With fewer independent pairs or sets than this, an interval or a p-value means little.
_FEWEST_UNITS = 5


class Split(NamedTuple):
    """Values, and which of them lie inside a slice."""

    values: np.ndarray
    units: np.ndarray
    inside: np.ndarray


def means(values: np.ndarray) -> np.ndarray:
    """Each column's mean without its NaNs, and NaN where nothing is left."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0)


def mean_intervals(values: np.ndarray, units: np.ndarray) -> np.ndarray:
    """The lower and upper 95% bounds of each column's mean, from a seeded bootstrap of units."""
    units = bundled(np.unique(units, return_inverse=True)[1])
    sums, counts = np.zeros((2, units.max(initial=-1) + 1, values.shape[1]))
    np.add.at(sums, units, np.nan_to_num(values))
    np.add.at(counts, units, np.isfinite(values))
    sizes = np.count_nonzero(counts, axis=0)
    bounds = np.full((2, values.shape[1]), np.nan)
    if not (sizes >= _FEWEST_UNITS).any():
        return bounds
    resampled = _resampled_means(sums, counts)
    for column in np.flatnonzero(sizes >= _FEWEST_UNITS):
        # Plain percentiles are too narrow on few units: widen them as Student's t does.
        size = sizes[column]
        tail = special.ndtr(special.stdtrit(size - 1, 0.025) * np.sqrt(size / (size - 1)))
        bounds[:, column] = np.nanquantile(resampled[:, column], [tail, 1 - tail])
    return bounds


def is_testable(units: np.ndarray, inside: np.ndarray) -> bool:
    """Whether enough independent units lie on each side."""
    return _smaller_side(units, inside) >= _FEWEST_UNITS


def p_above_rest(splits: Sequence[Split]) -> np.ndarray:
    """For each split, the p-value of a mean that is higher inside than outside.

    It is the larger of two. The permutation test holds for skewed values in small slices, and
    the t test holds for groups and for a slice whose values merely spread more widely.
    """
    z, skewness, t, freedom = np.array([_statistics(*split) for split in splits]).T
    p = np.maximum(stats.pearson3.sf(z, skewness), special.stdtr(freedom, -t))
    return np.nan_to_num(p, nan=1.0)


def p_above_zero(values: np.ndarray, units: np.ndarray) -> float:
    """The p-value of a mean above zero."""
    size = _count(units)
    variance = np.square(_shares(values, units, units.max() + 1)).sum() * size / (size - 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        p = special.stdtr(size - 1, -values.mean() / np.sqrt(variance))
    return float(np.nan_to_num(p, nan=1.0))


def _resampled_means(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    size = len(sums)
    generator = np.random.default_rng(0)
    step = max(1, _DRAWS_AT_ONCE // size)
    found = []
    for start in range(0, _RESAMPLES, step):
        draws = generator.integers(size, size=(min(step, _RESAMPLES - start), size))
        draws += size * np.arange(len(draws))[:, None]
        weights = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
        with np.errstate(invalid="ignore"):
            found.append(np.divide(*np.hsplit(weights @ np.hstack([sums, counts]), 2)))
    return np.concatenate(found)


def _statistics(
    values: np.ndarray, units: np.ndarray, inside: np.ndarray
) -> tuple[float, float, float, float]:
    """The slice's z and skewness over all shuffles, then its t and degrees of freedom."""
    size = _smaller_side(units, inside)
    if size < _FEWEST_UNITS or np.ptp(values) == 0:
        return np.nan, np.nan, np.nan, np.nan
    ours, rest = values[inside], values[~inside]
    difference = ours.mean() - rest.mean()

    # The exact moments of a mean drawn without replacement stand in for the shuffles, of which
    # hundreds of tests would need millions. A Pearson type III curve through them gives the tail.
    total, product = len(values), len(ours) * len(rest)
    centred = values - values.mean()
    squares = centred * centred
    variance = squares.mean()
    z = difference * np.sqrt(product * (total - 1) / variance) / total
    skewness = (squares @ centred) / total / variance**1.5
    skewness *= (len(rest) - len(ours)) / (total - 2) * np.sqrt((total - 1) / product)

    length = units.max() + 1
    shares = _shares(ours, units[inside], length) - _shares(rest, units[~inside], length)
    with np.errstate(divide="ignore", invalid="ignore"):
        t = difference / np.sqrt(shares @ shares * size / (size - 1))
    # With a negative skew the curve ends at a finite point, beyond which p would be 0.
    return z, max(skewness, 0), t, size - 1


def _shares(values: np.ndarray, units: np.ndarray, length: int) -> np.ndarray:
    """How far each unit moves the mean. Their squares sum to its cluster-robust variance."""
    return np.bincount(units, values - values.mean(), length) / len(values)


def _smaller_side(units: np.ndarray, inside: np.ndarray) -> int:
    return min(_count(units[inside]), _count(units[~inside]))


def _count(units: np.ndarray) -> int:
    return int(np.count_nonzero(np.bincount(units)))
