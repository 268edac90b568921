"""How far several raters agree: Krippendorff's alpha, the human ceiling, and disputed pairs."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from semlens.analysis.statistics import resampling
from semlens.analysis.statistics.correlation import FEWEST_UNITS, METHODS, Method, correlate
from semlens.analysis.statistics.intervals import Interval
from semlens.pairs import Dataset, Pair
from semlens.runtime.memo import once

DISPUTED = "raters disagree"  # the name of the slice
# A standard deviation, as a share of the scale. Ratings given at random have about a third.
DISPUTED_FROM = 0.3
_MOST_SPLITS, _FEWEST_SPLITS = 200, 20
_RATINGS_DEALT = 1_000_000  # in all splits together: the more ratings, the less splits differ
_SEED = 0


@dataclass(frozen=True)
class Agreement:
    """Among `n` raters. The figures rest on the `pairs` that have two ratings or more.

    `ceiling` is the Spearman that the mean ratings can be expected to have with those of a second
    panel of the same size, and `ceiling_pearson` the Pearson. A figure that can't be had is None.
    """

    n: int
    pairs: int
    alpha: float | None
    alpha_interval: Interval | None
    ceiling: float | None
    ceiling_pearson: float | None


class Spread(NamedTuple):
    """Of one pair's ratings. `deviation` is their sample standard deviation."""

    n: int
    mean: float
    deviation: float
    lowest: float
    highest: float


class _Ratings(NamedTuple):
    """An entry for each rating, in the order of the pairs, with pair and rater as numbers."""

    pair: np.ndarray
    rater: np.ndarray
    value: np.ndarray


def agreement(pairs: Iterable[Pair]) -> Agreement | None:
    """How far the raters of these pairs agree, or None if no pair was rated twice.

    >>> given = [(("x", 0), ("y", 1)), (("x", 2), ("y", 2)), (("x", 5), ("y", 4))]
    >>> found = agreement(Pair(str(at), ratings=each) for at, each in enumerate(given))
    >>> found.n, round(found.alpha, 3)
    (2, 0.904)
    """
    pairs = list(pairs)
    shared = [pair for pair in pairs if len(pair.ratings) > 1]
    if not shared:
        return None
    ratings = _numbered(shared)
    sums = _alpha_sums(ratings)
    alpha = float(_alpha(sums.sum(axis=1)))
    ceilings = _ceilings(ratings) if len(shared) >= FEWEST_UNITS else dict.fromkeys(METHODS)
    return Agreement(
        n=len({rater for pair in pairs for rater, _ in pair.ratings}),
        pairs=len(shared),
        alpha=None if np.isnan(alpha) else alpha,
        alpha_interval=_alpha_interval(sums, pd.Series([pair.group for pair in shared])),
        ceiling=ceilings["spearman"],
        ceiling_pearson=ceilings["pearson"],
    )


def spread(pair: Pair) -> Spread | None:
    """How a pair's ratings lie, if it has two or more."""
    values = [value for _, value in pair.ratings]
    if len(values) < 2:
        return None
    mean = statistics.fmean(values)
    deviation = (sum((value - mean) ** 2 for value in values) / (len(values) - 1)) ** 0.5
    return Spread(len(values), mean, deviation, min(values), max(values))


def disputed(dataset: Dataset) -> frozenset[str]:
    """The ids of the pairs whose ratings have a standard deviation of 30% of the scale, or more.

    Where the dataset states no scale, it runs from the lowest rating to the highest.
    """

    def work() -> frozenset[str]:
        spreads = {pair.id: found for pair in dataset.pairs if (found := spread(pair))}
        low, high = dataset.about.scale or (
            min((each.lowest for each in spreads.values()), default=0),
            max((each.highest for each in spreads.values()), default=0),
        )
        least = DISPUTED_FROM * (high - low) - 1e-9  # so that rounding decides no borderline pair
        return frozenset(
            id_
            for id_, each in spreads.items()
            if each.lowest < each.highest and each.deviation >= least
        )

    return once(dataset, DISPUTED, work)


def _numbered(pairs: Sequence[Pair]) -> _Ratings:
    raters, values = zip(*(rating for pair in pairs for rating in pair.ratings), strict=True)
    return _Ratings(
        np.repeat(np.arange(len(pairs)), [len(pair.ratings) for pair in pairs]),
        pd.factorize(np.array(raters, object), sort=True)[0],
        np.array(values, float),
    )


def _alpha_sums(ratings: _Ratings) -> np.ndarray:
    """A column for each pair, with the four sums that alpha needs. They add up over pairs."""
    pair, value = ratings.pair, ratings.value - ratings.value[0]
    value = value / (np.abs(value).max() or 1)
    count, total = np.bincount(pair), np.bincount(pair, value)
    within = np.bincount(pair, (value - (total / count)[pair]) ** 2)
    return np.array([count, total, np.bincount(pair, value**2), within * count / (count - 1)])


def _alpha(sums: np.ndarray) -> np.ndarray:
    """One minus the disagreement within pairs over that among all ratings. NaN if none differ."""
    count, total, squares, within = sums
    overall = squares - total**2 / count
    return 1 - (within / count) / (np.where(overall > 1e-12, overall, np.nan) / (count - 1))


def _alpha_interval(sums: np.ndarray, groups: pd.Series) -> Interval | None:
    """From resampling pairs, or whole contrast sets, each with all its ratings."""
    units = resampling.bundled(resampling.units_of(groups))
    if (count := units.max() + 1) < FEWEST_UNITS:
        return None
    by_unit = np.array([np.bincount(units, row) for row in sums])
    drawn = [_alpha(by_unit @ counts.T) for counts in resampling.bootstrap_counts(count)]
    return resampling.percentile_interval(np.concatenate(drawn))


def _ceilings(ratings: _Ratings) -> dict[Method, float | None]:
    """The mean correlation of two halves' means, stepped up to the whole by Spearman-Brown.

    A split puts the raters in a random order, and halves each pair's raters in that order. So
    the halves are even where few rate each pair, and the same people where all rate everything.
    """
    pair, rater, value = ratings
    count, raters = np.bincount(pair), rater.max() + 1
    place = np.arange(len(pair)) - (count.cumsum() - count)[pair]
    half = 2 * pair + (place < (count // 2)[pair])
    sizes, rng = np.bincount(half), np.random.default_rng(_SEED)
    found: dict[Method, list[float | None]] = {method: [] for method in METHODS}
    for _ in range(min(_MOST_SPLITS, max(_FEWEST_SPLITS, _RATINGS_DEALT // len(pair)))):
        dealt = value[np.argsort(pair * raters + rng.permutation(raters)[rater])]
        means = (np.bincount(half, dealt) / sizes).round(12)  # equal means stay tied
        for method in METHODS:
            found[method].append(correlate(means[::2], means[1::2], method))
    return {method: _stepped_up(each) for method, each in found.items()}


def _stepped_up(correlations: Sequence[float | None]) -> float | None:
    """None also where the halves don't agree at all, since the correction then means nothing."""
    known = [each for each in correlations if each is not None]
    if not known or (mean := statistics.fmean(known)) <= 0:
        return None
    return 2 * mean / (1 + mean)
