import numpy as np
import pandas as pd
import pytest

from semlens.analysis.slices import find_slices, slice_table

SIZE = 600
IDS = pd.Index([f"pair-{n}" for n in range(SIZE)])
GROUPS = pd.Series(np.arange(SIZE) // 10, IDS).astype(str)
WITH_AND_WITHOUT_GROUPS = pytest.mark.parametrize("groups", [None, GROUPS], ids=["pairs", "groups"])


def study(seed=0):
    """Two equally good metrics, and six slices that have nothing to do with either."""
    generator = np.random.default_rng(seed)
    gold = pd.Series(generator.normal(size=SIZE), IDS)
    scores = pd.DataFrame({name: gold + generator.normal(0, 0.4, SIZE) for name in ("m", "rival")})
    return scores, gold, pd.DataFrame(generator.random((SIZE, 6)) < 0.3, IDS, list("abcdef"))


def spoil(scores, metric, rows, by=1.5):
    scores.loc[rows, metric] += np.random.default_rng(99).normal(0, by, rows.sum())


def parts(search):
    return list(search.found["parts"])


def test_the_error_is_the_difference_of_z_scores():
    scores, gold = pd.DataFrame({"m": [0.9, 0.9, 0.1, 0.1]}), pd.Series([0, 0, 4, 4])
    table = slice_table(scores, gold, pd.DataFrame({"overrated": [True, True, False, False]}))
    assert list(table.iloc[0, :6]) == ["overrated", "m", 2, 2, 0.9, pytest.approx(2)]


def test_the_scale_of_a_metric_does_not_change_its_error():
    scores, gold, members = study()
    plain, scaled = (slice_table(s, gold, members) for s in (scores, 0.9 + scores / 100))
    np.testing.assert_allclose(plain[["error", "low", "high"]], scaled[["error", "low", "high"]])


def test_the_interval_of_an_overrated_slice_lies_above_zero():
    scores, gold, members = study()
    scores.loc[members["a"], "m"] += 1
    row = slice_table(scores, gold, members).set_index(["slice", "metric"]).loc["a", "m"]
    assert 0 < row["low"] < row["error"] < row["high"]


def test_a_missing_score_leaves_the_count_of_its_own_metric_only():
    scores, gold, members = study()
    scores.loc[members.index[members["a"]][:7], "m"] = np.nan
    table = slice_table(scores, gold, members[["a"]])
    assert list(table["n"]) == [members["a"].sum() - 7, members["a"].sum()]
    assert table.notna().all(axis=None)


def test_an_empty_slice_has_a_count_and_no_figures():
    scores, gold, members = study()
    table = slice_table(scores, gold, members.assign(none=False)[["none"]])
    assert list(table["n"]) == [0, 0]
    assert table[["mean", "error", "low", "high"]].isna().all(axis=None)


@pytest.mark.parametrize("rating", [np.nan, 3.0], ids=["unrated", "all rated alike"])
def test_without_usable_ratings_there_are_means_but_no_errors_or_findings(rating):
    scores, _, members = study()
    gold = pd.Series(rating, IDS)
    table = slice_table(scores, gold, members)
    assert table["mean"].notna().all()
    assert table["error"].isna().all()
    assert find_slices(scores, gold, members, "m").tested == 0


def test_no_pairs_give_empty_results():
    scores, gold, members = (table.iloc[:0] for table in study())
    assert slice_table(scores, gold, members)["n"].sum() == 0
    assert find_slices(scores, gold, members, "m").found.empty


def test_pairs_with_a_blank_group_stand_alone():
    assert slice_table(*study(), pd.Series("", IDS)).equals(slice_table(*study()))


@WITH_AND_WITHOUT_GROUPS
def test_a_planted_slice_is_found_without_its_combinations(groups):
    scores, gold, members = study()
    spoil(scores, "m", members["c"])
    search = find_slices(scores, gold, members, "m", groups=groups)
    assert (search.tested, parts(search)) == (6 + 15, [("c",)])
    (row,) = search.found.itertuples()
    assert (row.n, row.effect) == (members["c"].sum(), pytest.approx(row.inside - row.outside))
    assert row.p < row.q < 0.05


@WITH_AND_WITHOUT_GROUPS
def test_a_planted_combination_ranks_above_its_parts(groups):
    scores, gold, members = study()
    spoil(scores, "m", members["b"] & members["e"], by=2.5)
    search = find_slices(scores, gold, members, "m", groups=groups)
    assert parts(search)[0] == ("b", "e")
    assert search.found["effect"].is_monotonic_decreasing


@WITH_AND_WITHOUT_GROUPS
@pytest.mark.parametrize("rival", [None, "rival"])
def test_shuffled_data_gives_false_alarms_at_no_more_than_the_stated_rate(groups, rival):
    scores, gold, members = study()
    spoil(scores, rival or "m", members["c"])
    assert parts(find_slices(scores, gold, members, "m", rival, groups=groups))
    shuffles = (members.sample(frac=1, random_state=seed).set_index(IDS) for seed in range(60))
    searches = (find_slices(scores, gold, m, "m", rival, groups=groups) for m in shuffles)
    assert sum(bool(parts(search)) for search in searches) <= 0.05 * 60


def test_groups_keep_copies_of_a_pair_from_counting_as_evidence():
    def alarms(groups):
        copied = (
            [table.iloc[np.arange(SIZE) // 10].set_axis(IDS) for table in study(seed)]
            for seed in range(20)
        )
        return sum(bool(parts(find_slices(*tables, "m", groups=groups))) for tables in copied)

    assert alarms(GROUPS) <= 1
    assert alarms(None) >= 15


def test_a_metric_beats_its_rival_where_the_rival_is_spoilt():
    scores, gold, members = study()
    spoil(scores, "rival", members["d"])
    assert parts(find_slices(scores, gold, members, "m", "rival")) == [("d",)]
    assert parts(find_slices(scores, gold, members, "rival", "m")) == []


def test_losing_by_less_is_not_beating():
    scores, gold, members = study()
    spoil(scores, "m", ~members["d"], by=3)
    assert parts(find_slices(scores, gold, members, "m", "rival")) == []


def test_a_metric_never_beats_a_rescaled_copy_of_itself():
    scores, gold, members = study()
    scores["rival"] = 0.1 + scores["m"] / 3
    assert parts(find_slices(scores, gold, members, "m", "rival")) == []


def test_a_slice_below_the_minimum_size_is_not_tested():
    scores, gold, members = study()
    spoil(scores, "m", members["c"])
    size = members["c"].sum()
    assert find_slices(scores, gold, members[["c"]], "m", min_size=size).tested == 1
    assert find_slices(scores, gold, members[["c"]], "m", min_size=size + 1).tested == 0


def test_pairs_without_a_score_are_left_out_of_the_search():
    scores, gold, members = study()
    spoil(scores, "m", members["c"])
    scores.loc[IDS[:100], "m"] = np.nan
    found = find_slices(scores, gold, members, "m").found
    without = find_slices(scores[100:], gold[100:], members[100:], "m").found
    pd.testing.assert_frame_equal(found, without, atol=0)
    assert not found.empty
