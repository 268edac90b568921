from pathlib import Path

import pytest

from semlens.metrics.encoders import models

HUNT, SLEEP = "(h / hunt-01 :ARG0 (o / owl))", "(s / sleep-01 :ARG0 (o / owl))"
SMALL = ("--set", f"sbert.model={models.MINILM}", "--set", f"bertscore.model={models.ROBERTA_BASE}")


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_the_inputs_columns_come_first(semlens):
    ran = semlens(
        "score", write("in.csv", f"note,amr_a,amr_b\n007,{HUNT},{SLEEP}\n"), "--metrics", "smatch"
    )
    assert ran.out == f"note,amr_a,amr_b,smatch,problem\n007,{HUNT},{SLEEP},0.750000,\n"
    assert "smatch|search:exact" in ran.err


def test_sentences_alone_get_every_metric(semlens):
    ran = semlens(
        "score", write("in.csv", "sentence_a,sentence_b\nOwls hunt.,Owls hunt.\n"), *SMALL
    )
    assert [float(ran.rows[0][name]) for name in ("smatch", "s2match", "sbert", "bertscore")] == [
        1
    ] * 4
    assert "machine-made by the built-in parser" in ran.err


def test_graphs_alone_get_the_graph_metrics(semlens):
    ran = semlens("score", write("in.csv", f"amr_a,amr_b\n{HUNT},{HUNT}\n"))
    assert list(ran.rows[0]) == ["amr_a", "amr_b", "smatch", "s2match", "lensmatch", "problem"]


def test_a_bad_row_keeps_its_place(semlens):
    text = f"amr_a,amr_b\n(h / hunt-01,{HUNT}\n{HUNT},\n{HUNT},{HUNT},surplus\n{HUNT},{SLEEP}\n"
    ran = semlens("score", write("in.csv", text), "--metrics", "smatch")
    assert ran.code == 0
    assert [row["smatch"] for row in ran.rows] == ["", "", "", "0.750000"]
    unclosed, empty, wide, good = (row["problem"] for row in ran.rows)
    assert unclosed == "smatch: graph a, line 1: 1 closing parenthesis is missing"
    assert empty == "smatch: graph b, line 1: the graph is empty"
    assert wide.startswith("line 4: the row has 3 cells")
    assert good == ""


def test_cut_text_is_flagged_beside_its_score(semlens):
    file = write("in.csv", f"sentence_a,sentence_b\n{'tick ' * 400},tock\n")
    (row,) = semlens("score", file, "--metrics", "sbert", *SMALL).rows
    assert row["sbert"]
    assert row["caution"].startswith("sbert: sentence a was truncated")


def test_an_output_can_be_scored_again_and_loses_nothing(semlens):
    file = write("in.csv", f"note,amr_a,amr_b\n=1+1,{HUNT},{SLEEP}\n")
    assert semlens("score", file, "--metrics", "smatch", "-o", "out.csv").out == ""
    (row,) = semlens("score", "out.csv", "--metrics", "smatch", "--set", "smatch.top=concept").rows
    assert (row["note"], row["input_smatch"], row["smatch"]) == ("'=1+1", "0.750000", "0.500000")


def test_a_model_that_cannot_load_fails_after_the_rest_is_written(semlens, tmp_path):
    file = write("in.csv", f"sentence_a,sentence_b,amr_a,amr_b\nx,y,{HUNT},{SLEEP}\n")
    ran = semlens("score", file, "--metrics", "sbert,smatch", "--set", f"sbert.model={tmp_path}")
    assert ran.code == 1
    assert (ran.rows[0]["sbert"], ran.rows[0]["smatch"]) == ("", "0.750000")
    assert "could not load" in ran.rows[0]["problem"]


def test_penman_files_are_paired_by_id(semlens):
    a = write("a.txt", f"# ::id x\n{HUNT}\n\n# ::id y\n{SLEEP}\n")
    b = write("b.txt", f"# ::id y\n{SLEEP}\n\n# ::id x\n{SLEEP}\n")
    rows = semlens("score", "--amr", a, b, "--metrics", "smatch").rows
    assert [(row["id"], row["smatch"]) for row in rows] == [("x", "0.750000"), ("y", "1.000000")]


def test_a_broken_graph_in_a_penman_file_is_named_by_file_and_line(semlens):
    a, b = write("a.txt", f"{HUNT}\n\n{HUNT})\n\n{HUNT}"), write("b.txt", f"{HUNT}\n\n" * 3)
    rows = semlens("score", "--amr", a, b, "--metrics", "smatch").rows
    assert [row["smatch"] for row in rows] == ["1.000000", "", "1.000000"]
    assert rows[1]["problem"] == "smatch: a.txt, line 3: extra closing parenthesis"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv: could not read it: No such file"),
        (["header.csv"], "header.csv, line 2: it needs the columns sentence_a and sentence_b"),
        (["in.csv", "--metrics", "smach"], "Did you mean 'smatch'?"),
        (["in.csv", "--set", "top=concept"], "--set takes METRIC.KEY=VALUE"),
        (["in.csv", "-o", "no/out.csv"], "folder that does not exist"),
        (["--amr", "one.txt", "two.txt"], "one.txt has 1 graph and two.txt has 2"),
        ([], "give either one file of pairs, or --amr"),
    ],
)
def test_refusals(semlens, arguments, message):
    write("header.csv", "\nleft,right\nx,y\n")
    write("in.csv", f"amr_a,amr_b\n{HUNT},{SLEEP}\n")
    write("one.txt", HUNT), write("two.txt", f"{HUNT}\n\n{HUNT}")
    ran = semlens("score", *arguments)
    assert (ran.code, ran.out) == (1, "")
    assert message in ran.err
