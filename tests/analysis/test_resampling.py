"""Drawing bundles, as large studies do, against drawing each unit."""

import numpy as np
import pandas as pd
import pytest

from semlens.analysis.statistics import correlation, intervals, resampling, significance
from semlens.analysis.statistics.slice_statistics import mean_intervals

SIZE = 3_000
ALONE = pd.Series([""] * SIZE)
SETS = pd.Series(np.arange(SIZE) // 2).astype(str)
methods = pytest.mark.parametrize("method", correlation.METHODS)
groupings = pytest.mark.parametrize("groups", [ALONE, SETS], ids=["pairs", "sets"])


def sample(groups):
    """Skewed, tied and sorted scores, which are the same throughout a set."""
    rng, units = np.random.default_rng(1), resampling.units_of(groups)
    gold = np.sort(rng.integers(6, size=units.max() + 1))
    x, y = (np.exp((gold + rng.normal(0, 1, len(gold))) / 3).round(1) for _ in range(2))
    return [pd.Series(column[units], dtype=float) for column in (x, y, gold)]


def plain_and_bundled(figure, monkeypatch):
    plain = figure()
    monkeypatch.setattr(resampling, "MOST_UNITS", 1_000)
    monkeypatch.setattr(resampling, "BUNDLES", 750)
    bundled = figure()
    assert not np.array_equal(plain, bundled)
    return plain, bundled


def test_up_to_ten_thousand_units_are_drawn_one_by_one():
    assert np.array_equal(resampling.bundled(np.arange(10_000)), np.arange(10_000))
    assert resampling.bundled(np.arange(10_001)).max() + 1 == resampling.BUNDLES


@methods
@groupings
def test_bundles_give_the_plain_interval(method, groups, monkeypatch):
    x, _, gold = sample(groups)
    plain, bundled = plain_and_bundled(
        lambda: intervals.interval(x, gold, method, groups), monkeypatch
    )
    assert bundled == pytest.approx(plain, abs=0.07 * np.ptp(plain))


@pytest.mark.parametrize("units", [7, 1_500])
def test_the_draws_are_numpys_whatever_blocks_they_come_in(units):
    drawn = np.random.default_rng(0).integers(units, size=(50, units))
    counts = np.concatenate(list(resampling.bootstrap_counts(units, 50)))
    assert counts.tolist() == [np.bincount(row, minlength=units).tolist() for row in drawn]
    flips = next(resampling.coin_flips(units))
    assert (flips == np.random.default_rng(0).integers(2, size=flips.shape, dtype=bool)).all()


def test_first_order_ranks_follow_each_resample(monkeypatch):
    monkeypatch.setattr(resampling, "BOOTSTRAPS", 30)
    size = 30_000
    x, _, gold = sample(pd.Series([""] * size))
    counts = np.concatenate(list(resampling.bootstrap_counts(size))).astype(int)
    exact = [correlation.correlate(x.repeat(row), gold.repeat(row), "spearman") for row in counts]
    quick = intervals._bundled_spearman(x.to_numpy(), gold.to_numpy(), np.arange(size))
    assert quick == pytest.approx(exact, abs=3 / size)


@methods
@groupings
def test_bundles_give_the_plain_p_value(method, groups, monkeypatch):
    columns = sample(groups)
    plain, bundled = plain_and_bundled(
        lambda: significance.compare(*columns, method, groups), monkeypatch
    )
    assert bundled.difference == pytest.approx(plain.difference)
    assert bundled.p == pytest.approx(plain.p, abs=0.04)


@groupings
def test_bundles_give_the_plain_interval_of_a_mean(groups, monkeypatch):
    values, units = sample(groups)[0].to_numpy()[:, None], resampling.units_of(groups)
    plain, bundled = plain_and_bundled(lambda: mean_intervals(values, units), monkeypatch)
    assert bundled == pytest.approx(plain, abs=0.1 * np.ptp(plain))
