import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

from semlens.analysis.raters import agreement, disputed, spread
from semlens.pairs import About, Dataset, Pair


def pairs_of(table, **fields):
    """From a row for each pair and a column for each rater, with NaN for no rating."""
    return [
        Pair(str(at), ratings=tuple((f"r{r}", x) for r, x in enumerate(row) if x == x), **fields)
        for at, row in enumerate(np.array(table, float).tolist())
    ]


def panel(seed, pairs, raters, noise=1.0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(pairs, 1)) + noise * rng.normal(size=(pairs, raters))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.sampled_from([0, 1, 2, 3.5, 5, np.nan]), min_size=4, max_size=4),
        min_size=2,
        max_size=12,
    )
)
def test_alpha_is_that_of_the_krippendorff_package(table):
    found = agreement(pairs_of(table))
    assume(found and found.alpha is not None)
    expected = krippendorff.alpha(np.array(table).T, level_of_measurement="interval")
    assert found.alpha == pytest.approx(expected, abs=1e-9)


def test_alphas_interval_is_that_of_resampling_pairs():
    table = panel(0, 60, 3).round()
    rng = np.random.default_rng(1)
    drawn = [
        krippendorff.alpha(table[rng.integers(60, size=60)].T, level_of_measurement="interval")
        for _ in range(1000)
    ]
    found = agreement(pairs_of(table)).alpha_interval
    assert found == pytest.approx(np.percentile(drawn, [2.5, 97.5]), abs=0.03)


def test_one_contrast_set_gives_no_interval():
    assert agreement(pairs_of(panel(0, 20, 3), group="one")).alpha_interval is None


def test_two_raters_ceiling_is_their_correlation_stepped_up():
    table = panel(0, 30, 2)
    rho, r = stats.spearmanr(*table.T).statistic, stats.pearsonr(*table.T).statistic
    found = agreement(pairs_of(table))
    assert found.ceiling == pytest.approx(2 * rho / (1 + rho))
    assert found.ceiling_pearson == pytest.approx(2 * r / (1 + r))


def test_the_ceiling_predicts_a_second_panel_also_where_few_rate_each_pair():
    table = panel(0, 1500, 12, noise=2)
    sparse = np.full((1500, 40), np.nan)
    rng = np.random.default_rng(1)
    for row, ratings in zip(sparse, table[:, :6], strict=True):
        row[rng.choice(40, 6, replace=False)] = ratings
    second = stats.spearmanr(table[:, :6].mean(axis=1), table[:, 6:].mean(axis=1)).statistic
    assert agreement(pairs_of(sparse)).ceiling == pytest.approx(second, abs=0.04)


def test_a_lenient_rater_lowers_alpha_but_not_the_ceiling():
    table = panel(0, 40, 4)
    plain, lenient = (agreement(pairs_of(table + more * np.eye(4)[0])) for more in (0, 3))
    assert lenient.alpha < plain.alpha - 0.2
    assert lenient.ceiling == pytest.approx(plain.ceiling)


def test_figures_that_cannot_be_had_are_missing():
    assert agreement(pairs_of([[1, np.nan], [np.nan, 2]])) is None
    same = agreement(pairs_of([[0.1, 0.1]] * 8))
    assert (same.n, same.alpha, same.alpha_interval, same.ceiling) == (2, None, None, None)
    assert agreement(pairs_of([[0, 5], [2, 3], [5, 0]])).ceiling is None


def test_spread_needs_two_ratings():
    one, three = pairs_of([[1, np.nan, np.nan], [1, 2, 3]])
    assert spread(one) is None
    assert spread(three) == (3, 2, 1, 1, 3)


@pytest.mark.parametrize(("scale", "expected"), [((0, 5), {"1"}), ((0, 10), set()), (None, {"1"})])
def test_a_pair_is_disputed_by_its_deviation_on_the_scale(scale, expected):
    pairs = pairs_of([[2, 3, 2], [0, 2, 4], [4, 4, 4], [0, np.nan, np.nan]])
    assert disputed(Dataset(About("x", "X", scale=scale), tuple(pairs))) == expected
