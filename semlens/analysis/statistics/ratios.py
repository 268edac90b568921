"""Two systems on the same items, by measures that are one sum over another, as micro F is.

The interval is a paired bootstrap. The test is approximate randomisation, two-sided: it swaps the
two systems' counts item by item, and works out each measure anew from the sums.
"""

from typing import NamedTuple

import numpy as np

from semlens.analysis.statistics import resampling
from semlens.analysis.statistics.correlation import FEWEST_UNITS

__all__ = ["Estimate", "Paired", "compare_ratios"]


class Estimate(NamedTuple):
    """A figure with its 95% interval. Either is None where it can't be had."""

    value: float | None
    interval: list[float] | None


class Paired(NamedTuple):
    """One measure of both systems, the first's minus the second's, and the p of that."""

    first: Estimate
    second: Estimate
    difference: Estimate
    p: float | None


def compare_ratios(first: np.ndarray, second: np.ndarray) -> list[Paired]:
    """Each measure, from each system's array by item, by measure, and numerator then denominator.

    >>> ours, theirs = np.array([[[1, 1]]] * 3), np.array([[[1, 2]]] * 3)
    >>> (found,) = compare_ratios(ours, theirs)
    >>> found.difference.value, found.p
    (0.5, 0.25)
    """
    both = np.stack([first, second], axis=1).astype(float)
    values = _with_difference(_ratios(both.sum(axis=0)))
    resampled = [np.tensordot(drawn, both, 1) for drawn in resampling.bootstrap_counts(len(both))]
    draws = _with_difference(_ratios(np.concatenate(resampled)))
    # An aspect that few items have is known no better for the many that lack it.
    has_enough = both[..., 1].any(axis=1).sum(axis=0) >= FEWEST_UNITS
    p_values = _p_values(both, values[2])

    def estimate(row: int, measure: int) -> Estimate:
        if np.isnan(value := values[row, measure]):
            return Estimate(None, None)
        bounds = has_enough[measure] and resampling.percentile_interval(draws[:, row, measure])
        return Estimate(float(value), list(bounds) if bounds else None)

    return [
        Paired(estimate(0, at), estimate(1, at), estimate(2, at), None if np.isnan(gap) else p)
        for at, (gap, p) in enumerate(zip(values[2], p_values.tolist(), strict=True))
    ]


def _ratios(sums: np.ndarray) -> np.ndarray:
    return sums[..., 0] / np.where(sums[..., 1] > 0, sums[..., 1], np.nan)


def _with_difference(ratios: np.ndarray) -> np.ndarray:
    """The two systems' rows of measures, and a third with their difference."""
    return np.concatenate([ratios, ratios[..., :1, :] - ratios[..., 1:, :]], axis=-2)


def _p_values(both: np.ndarray, observed: np.ndarray) -> np.ndarray:
    """By measure. Where few items differ, every way of swapping them is tried."""
    totals, gaps = both.sum(axis=0), both[:, 1] - both[:, 0]

    def as_large(swapped: np.ndarray, moving: np.ndarray, at: int | slice) -> np.ndarray:
        moved = np.tensordot(swapped, moving, 1)
        gap = _ratios(totals[0, at] + moved) - _ratios(totals[1, at] - moved)
        return np.sum(~(np.abs(gap) < np.abs(observed[at]) - 1e-12), axis=0)

    counts = [as_large(each, gaps, slice(None)) for each in resampling.coin_flips(len(gaps))]
    p_values = (np.sum(counts, axis=0) + 1) / (resampling.PERMUTATIONS + 1)
    for at in range(gaps.shape[1]):
        differing = gaps[gaps[:, at].any(axis=1), at]
        if (ways := 2 ** len(differing)) <= resampling.PERMUTATIONS:
            every = np.arange(ways)[:, None] >> np.arange(len(differing)) & 1
            p_values[at] = as_large(every, differing, at) / ways
    return p_values
