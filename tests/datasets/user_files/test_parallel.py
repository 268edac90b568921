import pytest

from semlens.datasets.user_files import read_upload
from semlens.errors import InputError
from tests.datasets.user_files.reading import HUNT, SLEEP, opened, triples, upload


def paired(a, b, **options):
    return read_upload(upload(a, "a.txt"), upload(b, "b.txt"), **options)


def said(*entries):
    """Graphs of one word each, from "id:word"."""
    parts = (entry.split(":") for entry in entries)
    return "".join(f"# ::id {id_}\n# ::snt {word}\n(x / {word})\n\n" for id_, word in parts)


def sides(table):
    return [(pair.amr_a, pair.amr_b) for pair in opened(table).dataset.pairs]


def graphs(*ids):
    return "".join(f"# ::id {id_}\n(x / {id_})\n\n" if id_ else f"{HUNT}\n\n" for id_ in ids)


def test_lines_are_sentences_whatever_they_hold():
    table = paired('# 1, "two"\n\nNA\n\n\n', "(and/or so)\n\nx\ty")
    assert triples(table) == [('# 1, "two"', "(and/or so)", None), ("NA", "x\ty", None)]


def test_a_line_blank_in_one_file_keeps_its_place():
    assert [row.cells for row in paired("a\n\nc\n", "x\ny\nz\n").rows][1:] == [
        ["", "y"],
        ["c", "z"],
    ]


def test_a_blank_last_line_may_be_an_empty_output_and_is_reported():
    table = paired("a\n\n", "x\ny\n")
    assert table.rows[1].cells == ["", "y"]
    assert "blank lines" in table.warnings[0]


def test_parallel_text_takes_ratings():
    assert triples(paired("a\n", "x\n", ratings=upload("2,5\n"))) == [("a", "x", 2.5)]


def test_graphs_are_paired_by_id():
    pairs = opened(paired(graphs("owl", "bat"), graphs("bat", "owl"))).dataset.pairs
    assert [(p.id, p.amr_b) for p in pairs] == [("owl", "(x / owl)"), ("bat", "(x / bat)")]


def test_graphs_are_paired_in_order_if_one_file_has_no_ids():
    file = opened(paired(graphs("", ""), graphs("bat", "owl")))
    assert [pair.id for pair in file.dataset.pairs] == ["bat", "owl"]
    assert (file.has_graphs, file.has_sentences) == (True, False)


def test_a_broken_graph_costs_only_its_pair_and_keeps_its_partner():
    broken, good = opened(paired(f"\n{HUNT})\n\n{HUNT}", f"{SLEEP}\n\n" * 2)).dataset.pairs
    assert broken.graph_problem == "a.txt, line 2: extra closing parenthesis"
    assert (broken.amr_a, broken.amr_b, good.amr_a) == (None, SLEEP, HUNT)


def test_a_file_of_nothing_but_broken_graphs_still_gives_pairs():
    (pair,) = opened(paired("(h / hunt-01", "(s / sleep-01")).dataset.pairs
    assert "a.txt, line 1" in pair.graph_problem


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ("a\nb\nc\n", "x\ny\n", "a.txt has 3 lines and b.txt has 2"),
        ("", "", "at least one"),
        (graphs(""), graphs("", ""), "a.txt has 1 graph and b.txt has 2"),
        (graphs("owl", "owl"), graphs("bat", "owl"), "2 graphs have the id 'owl'"),
        (graphs("", "owl"), graphs("owl", "bat"), "this graph has no ::id"),
        ("Owls hunt.\n", HUNT, "b.txt holds PENMAN graphs and a.txt does not"),
    ],
)
def test_refusals(a, b, message):
    with pytest.raises(InputError, match=message):
        paired(a, b)


def test_a_graph_without_a_partner_by_id_costs_only_itself():
    table = paired(graphs("owl", "cat", "eel"), graphs("eel", "owl", "bat"))
    assert sides(table) == [
        ("(x / owl)", "(x / owl)"),
        ("(x / cat)", None),
        ("(x / eel)", "(x / eel)"),
        (None, "(x / bat)"),
    ]
    assert table.warnings == (
        "a.txt, line 4: this graph has no partner in b.txt",
        "b.txt, line 7: this graph has no partner in a.txt",
    )


@pytest.mark.parametrize(
    ("a", "b", "how"),
    [
        (said("0:owl", "1:bat", "2:eel"), said("1:owl", "2:bat", "3:eel"), "in order"),
        (said("2:bat", "1:owl", "3:eel"), said("1:owl", "2:bat", "3:eel"), "by their ::id"),
        (said("1:owl", "2:bat", "3:eel"), said("3:owl", "1:bat", "2:eel"), "in order"),
    ],
)
def test_the_sentences_say_whether_ids_correspond(a, b, how):
    table = paired(a, b)
    assert table.paired == how
    assert all(ours == theirs for ours, theirs in sides(table))


def test_ids_that_count_from_0_and_from_1_do_not_correspond():
    assert paired(graphs("0", "1", "2"), graphs("1", "2", "3")).paired == "in order"


def test_a_repeated_sentence_is_paired_in_turn():
    a = f"# ::snt Owls.\n{HUNT}\n\n# ::snt Owls.\n{SLEEP}\n"
    assert sides(paired(a, a.lower().replace("arg", "ARG"), pair_by="sentence")) == [
        (HUNT, HUNT),
        (SLEEP, SLEEP),
    ]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("at", range(3))
def test_stray_text_costs_no_graph(at, gap):
    lines = [HUNT, SLEEP]
    lines.insert(at, "Parsed in 3 s (on the CPU")
    table = paired(gap.join(lines), f"{HUNT}\n{SLEEP}")
    assert sides(table) == [(HUNT, HUNT), (SLEEP, SLEEP)]
    assert table.warnings[0].startswith(f"a.txt, line {1 + at * len(gap)}: stray text 'Parsed")


def test_stray_text_in_place_of_a_graph_keeps_that_place():
    table = paired(f"FAILED\n{SLEEP}\n", f"{HUNT}\n{SLEEP}")
    assert sides(table) == [(None, HUNT), (SLEEP, SLEEP)]


def test_tokens_serve_where_there_is_no_sentence():
    text = f"# ::tok Owls hunt .\n{HUNT}"
    assert triples(paired(text, text)) == [("Owls hunt .", "Owls hunt .", None)]
