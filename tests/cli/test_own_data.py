import json
import re
from pathlib import Path

import pytest

from semlens.metrics.encoders import models

HUNT, SLEEP, RAIN = (
    "(h / hunt-01 :ARG0 (o / owl))",
    "(s / sleep-01 :ARG0 (o / owl))",
    "(r / rain-01 :mod (h / hard))",
)


@pytest.fixture
def table(tmp_path):
    graphs = [HUNT, SLEEP, RAIN]
    graphs[3:] = [re.sub(r"\((\w) /", r"(\g<1>2 /", each) for each in graphs[:3]]  # no repeats
    rows = zip(graphs, [5, 3, 1, 4, 2, 0], [80, 9, 30, 70, 20, 10], strict=True)
    lines = "".join(
        f"{HUNT},{other},{rating},{mine},{5 - rating}\n" for other, rating, mine in rows
    )
    (tmp_path / "in.csv").write_text(f"sys,ref,people,<my> & metric,noise\n{lines}")
    return "in.csv", "--metrics", "smatch", "--gold", "people", "--metric-column", "<my> & metric"


def test_a_column_is_a_metric_in_every_table_and_test(semlens, table):
    report = json.loads(semlens("report", *table, "--format", "json").out)
    assert report["metrics"]["column:<my> & metric"]["spearman"] == pytest.approx(0.6)
    assert {report["differences"][0][side] for side in ("higher", "lower")} == set(
        report["metrics"]
    )


@pytest.mark.parametrize(
    ("format_", "title"),
    [
        ("markdown", "&lt;my&gt; &amp; metric"),
        ("latex", r"\& metric"),
        ("html", "&lt;my&gt; &amp; metric"),
    ],
)
def test_report_formats(semlens, table, format_, title):
    assert semlens("report", *table, "--format", format_, "-o", "report").out == ""
    assert title in Path("report").read_text("utf-8")


def test_a_saved_study_reports_the_same_with_no_cache(semlens, table, monkeypatch, tmp_path):
    first = semlens("report", *table, "--format", "json", "--save", "mine.semlens").out
    monkeypatch.setenv("SEMLENS_HOME", str(tmp_path / "elsewhere"))
    second = semlens("report", "mine.semlens", "--format", "json")
    assert json.loads(second.out)["metrics"] == json.loads(first)["metrics"]
    assert "Scoring with" not in second.err


def test_parallel_text_files_and_an_added_model(semlens):
    Path("a.txt").write_text("Owls hunt.\nNA\n")
    Path("b.txt").write_text("Owls hunt.\nnull\n")
    name = f"sbert:{models.MINILM}"
    first, second = semlens("score", "--text", "a.txt", "b.txt", "--metrics", name).rows
    assert float(first[name]) == 1 > float(second[name])


def test_a_parser_against_gold(semlens):
    Path("system.txt").write_text(f"{HUNT}\n\n{SLEEP}\n")
    Path("gold.txt").write_text(f"{HUNT}\n\n{HUNT}\n")
    out = semlens("evaluate", "system.txt", "gold.txt").out
    assert "0.8750" in out
    assert "not applicable" in out


def test_several_jobs_give_the_same_file(semlens, monkeypatch, tmp_path):
    rows = "".join(f"{HUNT},(o / owl :quant {n})\n" for n in range(600))
    Path("in.csv").write_text(f"amr_a,amr_b\n{rows}")
    alone = semlens("score", "in.csv", "--metrics", "smatch").out
    monkeypatch.setenv("SEMLENS_HOME", str(tmp_path / "elsewhere"))
    assert semlens("score", "in.csv", "--metrics", "smatch", "--jobs", "2").out == alone
