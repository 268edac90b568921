"""Files as researchers have them, through the commands."""

import json
from pathlib import Path

import pytest

from tests.datasets.user_files.reading import CASES, HUNT, SLEEP


@pytest.fixture
def evaluate(semlens):
    def run(system, gold="gold.amr", *options):
        ran = semlens("evaluate", CASES / system, CASES / gold, "--format", "json", *options)
        return round(json.loads(ran.out)["micro"]["f1"]["value"], 4), ran.err

    return run


def test_markers_count_the_tokens_of_tok(semlens):
    files = CASES / "markers-count-tok.amr", CASES / "markers-other.amr"
    (row,) = semlens("score", "--amr", *files, "--metrics", "s2match-context").rows
    assert float(row["s2match-context"]) == pytest.approx(0.635125, abs=1e-4)


def test_graphs_in_another_order(evaluate):
    score, said = evaluate("other-order.amr")
    assert (score, "warning: The sentences differ in 3 of 3 pairs" in said) == (0.375, True)
    score, said = evaluate("other-order.amr", "gold.amr", "--pair-by", "sentence")
    assert (score, said.splitlines()[0]) == (1, "The graphs are paired by their sentences.")
    assert "warning" not in said


def test_ids_that_only_count(evaluate):
    score, said = evaluate("counted-ids.amr")
    assert (score, said.splitlines()[0]) == (1, "The graphs are paired in order.")


def test_an_absent_graph_is_missed(evaluate, tmp_path):
    _, rest = (CASES / "gold.amr").read_text().split("\n\n", 1)
    (tmp_path / "two.amr").write_text(rest)
    score, said = evaluate(tmp_path / "two.amr")
    assert score == round(2 * 10 / (10 + 16), 4)
    assert "paired by their ::id" in said


def test_a_graph_left_open_costs_only_itself(evaluate):
    score, said = evaluate("one-per-line-unclosed.amr")
    assert score == 0.7692
    assert "one-per-line-unclosed.amr, line 1: 1 closing parenthesis is missing" in said


def test_curly_quotes(evaluate):
    assert evaluate("curly-quotes.amr", "straight-quotes.amr")[0] == 1


def test_umr_is_refused_by_name(semlens):
    ran = semlens("evaluate", CASES / "sections.umr", CASES / "sections.umr")
    assert (ran.code, "it is UMR" in ran.err) == (1, True)


def test_a_list_of_references(semlens):
    one, two = semlens("score", CASES / "list-of-references.jsonl", "--metrics", "overlap").rows
    assert (one["overlap"], two["overlap"]) == ("1.000000", "")
    assert two["problem"].startswith("line 2: 'reference' holds a list of 2 items")


def test_gzip(semlens):
    rows = semlens("score", CASES / "pairs.jsonl.gz", "--metrics", "overlap").rows
    assert [0 <= float(row["overlap"]) < 1 for row in rows] == [True, True]


def test_score_keeps_a_row_for_each_rating_and_report_counts_pairs(semlens):
    rows = [f"p{n},{HUNT},{(HUNT, SLEEP)[n % 2]},{r},{n + r}\n" for r in (0, 1) for n in range(4)]
    Path("in.csv").write_text("id,amr_a,amr_b,rater,gold\n" + "".join(rows))
    scored = semlens("score", "in.csv", "--metrics", "smatch").rows
    assert [row["smatch"] for row in scored] == ["1.000000", "0.750000"] * 4
    report = semlens("report", "in.csv", "--metrics", "smatch", "--format", "json").out
    assert json.loads(report)["n"] == 4
