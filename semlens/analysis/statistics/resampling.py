"""Seeded random draws over independent units: pairs, or whole contrast sets."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

BOOTSTRAPS = 2_000
PERMUTATIONS = 9_999
MOST_UNITS = 10_000  # that are drawn one by one
BUNDLES = 2_000
_SEED = 0
_CELLS_AT_ONCE = 1_000_000  # bounds the memory that a large study takes
_CACHED_CELLS = 32_000  # work on draws is far quicker within the processor's cache


def units_of(groups: pd.Series) -> np.ndarray:
    """A number for each row, shared within a group. A row in no group stands alone.

    >>> units_of(pd.Series(["x", "", "x", ""])).tolist()
    [0, 1, 0, 2]
    """
    codes = pd.factorize(groups.mask(groups == ""))[0]
    return pd.factorize(np.where(codes < 0, len(codes) + np.arange(len(codes)), codes))[0]


def bundled(units: np.ndarray) -> np.ndarray:
    """Units numbered from 0 as they are or, if they are many, dealt at random into equal bundles.

    Bundles of independent units are independent too, so they can be drawn in their place.

    >>> np.unique(np.bincount(bundled(np.arange(20_000)))).tolist()
    [10]
    """
    count = units.max(initial=-1) + 1
    if count <= MOST_UNITS:
        return units
    return np.random.default_rng(_SEED + 1).permutation(count)[units] % BUNDLES


def bootstrap_counts(units: int, resamples: int | None = None) -> Iterator[np.ndarray]:
    """Blocks of resamples. A row says how often each unit was drawn."""
    rng = np.random.default_rng(_SEED)
    for rows in _blocks(resamples or BOOTSTRAPS, units, _CACHED_CELLS):
        drawn = rng.integers(units, size=(rows, units), dtype=np.uint32)
        cells = (drawn + units * np.arange(rows)[:, None]).ravel()
        yield np.bincount(cells, minlength=rows * units).reshape(rows, units).astype(float)


def coin_flips(units: int) -> Iterator[np.ndarray]:
    """Blocks of permutations. A row has a 0 or a 1 for each unit."""
    rng = np.random.default_rng(_SEED)
    for rows in _blocks(PERMUTATIONS, units, _CELLS_AT_ONCE):
        drawn = np.frombuffer(rng.bytes(math.ceil(rows * units / 8)), np.uint8)
        flips = np.unpackbits(drawn, count=rows * units, bitorder="little").reshape(rows, units)
        for some in np.array_split(flips, min(rows, 1 + flips.size // (8 * _CACHED_CELLS))):
            yield some.astype(float)


def percentile_interval(estimates: np.ndarray) -> tuple[float, float] | None:
    """The middle 95%, unless so many resamples have no estimate that it would mislead."""
    defined = estimates[np.isfinite(estimates)]
    if len(defined) < 0.975 * len(estimates):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def _blocks(rows: int, width: int, cells: int) -> Iterator[int]:
    step = max(1, cells // width)
    return (min(step, rows - start) for start in range(0, rows, step))
