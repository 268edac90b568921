import pytest

from semlens.analysis.summary import summarise
from semlens.export.figures.profile import profile_chart
from semlens.export.tables.contrast_sheets import contrast_sheets
from semlens.export.tables.sheets import render
from semlens.metrics.given import column_metrics
from semlens.pairs import About, Dataset, Pair
from semlens.reports.contrast_findings import blind_spot, contrast_headline
from semlens.studies.running import open_study

WIN, TIE, LOSS = 1.0, 0.5, 0.0
OPENING = "A scores a sentence that keeps the meaning above one that changes it in "


def report(changed=("might",), **outcomes):
    """For each metric, the score of each set's kept variant, against changed ones of 0.5."""
    sets = range(len(outcomes["A"]))
    meanings = {"ought": "kept", **dict.fromkeys(changed, "changed")}
    pairs = tuple(
        Pair(f"{n}.{name}", f"a {n}", name, group=str(n), contrast=name, meaning=meaning)
        for n in sets
        for name, meaning in meanings.items()
    )
    columns = {
        metric: {p.id: kept[int(p.group)] if p.meaning == "kept" else TIE for p in pairs}
        for metric, kept in outcomes.items()
    }
    dataset = Dataset(About("toy", "Toy"), pairs)
    return summarise(open_study(dataset, column_metrics(columns, "toy")))


@pytest.mark.parametrize(
    ("outcomes", "ending"),
    [
        (
            {"A": [WIN] * 9, "B": [LOSS] * 9},
            "100% of comparisons, significantly more often than B (0%).",
        ),
        (
            {"A": [WIN] * 20, "B": [WIN] * 19 + [TIE], "C": [LOSS] * 20},
            "100% of comparisons, which is not significantly more often than B (95%).",
        ),
        ({"A": [WIN, LOSS], "B": [TIE, WIN]}, "50% of comparisons, and so does B."),
        (
            {"A": [WIN] * 2, "B": [LOSS] * 2},
            "100% of comparisons, against 0% for B. These are too few sets for a test.",
        ),
        ({"A": [WIN] * 249 + [TIE], "B": [None] * 250}, "99.6% of comparisons."),
    ],
)
def test_the_headline_names_a_winner_only_after_a_test(outcomes, ending):
    assert contrast_headline(report(**outcomes)) == OPENING + ending


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [
        (
            {"A": [WIN] * 10, "B": [TIE] * 9 + [WIN]},
            "The clearest blind spot is B on “might”, where it wins 1 of 10 comparisons (10%) "
            "and ties 9.",
        ),
        ({"A": [LOSS] * 6, "B": [LOSS] * 6}, "One of the clearest blind spots is A"),
        (
            {"A": [WIN, LOSS, LOSS] * 2},
            "No metric is clearly below chance on any change. None does worse than A on “might”",
        ),
    ],
)
def test_a_blind_spot_lies_clearly_below_chance(outcomes, expected):
    assert blind_spot(report(**outcomes)).startswith(expected)


def test_too_few_sets_show_no_blind_spot():
    assert blind_spot(report(A=[LOSS] * 4)) == ""


def test_without_scores_nothing_is_said_or_drawn():
    found = report(A=[None] * 6)
    assert (contrast_headline(found), blind_spot(found), contrast_sheets(found)) == ("", "", {})
    assert profile_chart(found).estimates == []


def test_the_profile_repeats_no_row_and_its_dots_open_the_lost_sets():
    assert profile_chart(report(A=[WIN])).rows == ["might"]
    chart = profile_chart(report(("might", "all"), A=[WIN]))
    assert chart.rows == ["all comparisons", "might", "all (changed)"]
    assert chart.estimates[-1].link == ("Contrasts", {"variant": "all (changed)", "by": "column:A"})


def test_the_tables_hold_the_rates_the_first_places_and_the_tests():
    sheets = contrast_sheets(report(("might", "must"), A=[WIN] * 6, B=[TIE] * 6))
    lines = {key: render(sheet, "csv").splitlines() for key, sheet in sheets.items()}
    assert [line.split(",")[0] for line in lines["contrasts"]] == [
        "Variant",
        "all",
        "might",
        "must",
        "ought",
    ]
    assert lines["first places"][1].startswith(f"A,6,1.0,{0.025 ** (1 / 6):.6f},1.0,0.33")
    assert lines["contrast differences"][1].startswith("A,B,100")
    assert "first places" not in contrast_sheets(report(A=[WIN] * 6))
