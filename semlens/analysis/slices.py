"""Where in a dataset a metric goes wrong.

`scores` has a column per metric, and `groups` names the sets of pairs that are not independent.
Errors are scaled on all their rows. `members` has a boolean column per slice, and a row for each
pair to look at, so that a filter changes no pair's error.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from semlens.analysis.disagreement import signed_errors
from semlens.analysis.statistics.resampling import units_of
from semlens.analysis.statistics.slice_statistics import (
    Sample,
    mean_intervals,
    means,
    p_above_zero,
)
from semlens.runtime import threads

__all__ = ["SliceSearch", "find_slices", "slice_table"]

_ROWS_WORTH_THREADS = 5_000
_TABLE = {"slice": object, "metric": object, "n": int, "rated": int} | dict.fromkeys(
    ("mean", "error", "low", "high"), float
)
_FOUND = {"parts": object, "n": int} | dict.fromkeys(
    ("inside", "outside", "effect", "p", "q"), float
)


@dataclass(frozen=True, eq=False)
class SliceSearch:
    """How many slices were tested, and those that stood out, by falling `effect`.

    `inside` and `outside` are the mean absolute error in the slice and in all other pairs. With a
    rival they are the mean lead: the rival's absolute error minus the metric's. `effect` is their
    difference, and `q` is `p` adjusted for the number of tests.
    """

    tested: int
    found: pd.DataFrame


class _Slice(NamedTuple):
    parts: tuple[str, ...]
    rows: np.ndarray


def slice_table(
    scores: pd.DataFrame, gold: pd.Series, members: pd.DataFrame, groups: pd.Series | None = None
) -> pd.DataFrame:
    """Per slice and metric: the scored pairs, their mean, and the signed error with its interval.

    The error is that of the `rated` ones. Above 0, the metric finds them too alike.
    """
    values = scores.loc[members.index].to_numpy(float, na_value=np.nan)
    errors = signed_errors(scores, gold).loc[members.index].to_numpy()
    units = _units(groups, members.index)

    def lines(column: tuple[str, np.ndarray]) -> list[tuple[object, ...]]:
        name, rows = column
        # With a column's values side by side in memory, sums down the columns are quick.
        own = [each.T.compress(rows, axis=1).T for each in (values, errors)]
        summary = *(np.isfinite(each).sum(axis=0) for each in own), *map(means, own)
        bounds = mean_intervals(own[1], units.compress(rows))
        return [(name, *row) for row in zip(scores.columns, *summary, *bounds, strict=True)]

    columns = list(_columns(members).items())
    is_large = len(members) >= _ROWS_WORTH_THREADS
    table = list(chain(*(threads.mapped(lines, columns) if is_large else map(lines, columns))))
    return pd.DataFrame(table, columns=list(_TABLE)).astype(_TABLE)


def find_slices(
    scores: pd.DataFrame,
    gold: pd.Series,
    members: pd.DataFrame,
    metric: str,
    rival: str | None = None,
    *,
    groups: pd.Series | None = None,
    min_size: int = 20,
    fdr: float = 0.05,
) -> SliceSearch:
    """Search the columns and their pairs for where `metric` is worst, or where it beats `rival`."""
    compared = scores[[metric] if rival is None else [metric, rival]]
    errors = signed_errors(compared, gold).loc[members.index].to_numpy()
    usable = np.isfinite(errors).all(axis=1)
    sizes = np.abs(errors[usable]).T
    # Rounding keeps floating-point noise between equivalent metrics from being a finding.
    values = np.round(sizes[0] if rival is None else sizes[1] - sizes[0], 10)
    units = _units(groups, members.index)[usable]
    columns = {name: rows[usable] for name, rows in _columns(members).items()}
    sample = Sample(values, units)
    slices = list(_candidates(columns, sample, min_size))
    if not slices:
        return SliceSearch(0, pd.DataFrame(columns=list(_FOUND)).astype(_FOUND))

    @cache
    def within(part: str) -> Sample:
        return Sample(values[columns[part]], units[columns[part]])

    p = sample.p_above_rest(rows for _, rows in slices)
    # A slice is as doubtful as the weakest claim made for it. Above `fdr` it is out already.
    for index in np.flatnonzero(p <= fdr).tolist():
        parts, rows = slices[index]
        for part in parts if len(parts) > 1 else ():
            p[index] = max(p[index], *within(part).p_above_rest([rows.compress(columns[part])]))
        if rival is not None:
            p[index] = max(p[index], p_above_zero(values[rows], units[rows]))
    q = stats.false_discovery_control(p)

    effects = {
        index: values.compress(rows := slices[index].rows).mean() - values.compress(~rows).mean()
        for index in np.flatnonzero(q <= fdr).tolist()
    }
    table = []
    for index in _without_repeats(slices, sorted(effects, key=lambda index: -effects[index])):
        parts, rows = slices[index]
        inside, outside = values[rows].mean(), values[~rows].mean()
        table.append((parts, rows.sum(), inside, outside, effects[index], p[index], q[index]))
    return SliceSearch(len(slices), pd.DataFrame(table, columns=list(_FOUND)).astype(_FOUND))


def _candidates(columns: dict[str, np.ndarray], sample: Sample, min_size: int) -> Iterator[_Slice]:
    """Each column, and each pair of columns that selects new rows, if it is large enough."""
    seen = set()
    for parts in chain(combinations(columns, 1), combinations(columns, 2)):
        rows = columns[parts[0]] & columns[parts[-1]]
        key = np.packbits(rows).tobytes()
        if np.count_nonzero(rows) < min_size or (len(parts) > 1 and key in seen):
            continue
        seen.add(key)
        if sample.is_testable(rows):
            yield _Slice(parts, rows)


def _without_repeats(slices: list[_Slice], ranked: list[int]) -> list[int]:
    """Drop each combination whose pairs lie mostly in one slice that ranks above it."""
    kept: list[int] = []
    for index in ranked:
        parts, rows = slices[index]
        shared = max((np.count_nonzero(rows & slices[above].rows) for above in kept), default=0)
        if len(parts) == 1 or shared <= np.count_nonzero(rows) / 2:
            kept.append(index)
    return kept


def _columns(members: pd.DataFrame) -> dict[str, np.ndarray]:
    flags = members.to_numpy(dtype=bool, na_value=False)
    return dict(zip(members.columns, np.ascontiguousarray(flags.T), strict=True))


def _units(groups: pd.Series | None, rows: pd.Index) -> np.ndarray:
    return np.arange(len(rows)) if groups is None else units_of(groups.loc[rows])
