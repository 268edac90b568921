import io
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semlens.analysis.parser_comparison import compare_parsers, two_systems
from semlens.datasets.user_files import Upload, read_two_systems
from semlens.errors import InputError
from semlens.export.tables.comparison_sheets import (
    comparison_document,
    comparison_headline,
    comparison_text,
)
from semlens.export.tables.scores import study_csv
from semlens.metrics.smatch import Smatch
from semlens.notebook import Note, corrected
from semlens.studies.running import run_study
from semlens.studies.study_file import pack_study, read_study
from tests.analysis.test_parser_scores import BROKEN, HUNT, NO_HUNT, OWL, aspect, evaluated

BAT = "(h / hunt-01 :ARG0 (b / bat))"


def upload(name, graphs):
    """A graph of None is left out of the file."""
    blocks = (f"# ::id g{n}\n# ::snt Owl {n}.\n{g}" for n, g in enumerate(graphs, 1) if g)
    return Upload(name, "\n\n".join(blocks).encode())


def study_of(*rows):
    """Each row has the graphs of the system, of the other system, and the gold one."""
    files = map(upload, ("new", "old", "gold"), zip(*rows, strict=True))
    return run_study(read_two_systems(*files, "id").dataset, [Smatch()])


def test_known_values():
    found = compare_parsers(study_of((NO_HUNT, HUNT, NO_HUNT), (BAT, HUNT, HUNT), (OWL, OWL, OWL)))
    compared = found["comparison"]
    assert found["triples"] == {"matched": 10, "system": 11, "gold": 11}
    assert found["against"]["triples"] == {"matched": 10, "system": 10, "gold": 11}
    assert compared["f1"]["difference"] == {
        "value": pytest.approx(20 / 22 - 20 / 21),
        "interval": None,
    }
    assert aspect(compared, "negation")["difference"]["value"] == 1
    assert aspect(compared, "names")["p_holm"] is None
    assert compared["confusions"] == [
        {
            **{"kind": "concept", "wrote": "bat", "gold": "owl", "system": 1, "other": 0},
            "examples": {"system": "g2", "other": None},
        }
    ]
    assert [[row["id"] for row in own] for own in compared["wins"].values()] == [["g1"], ["g2"]]
    assert compared["ties"] == 1


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([(BAT, BAT, HUNT)] * 6, "both reach a Smatch of 0.750. They tie on every graph."),
        ([(BAT, HUNT, HUNT), (HUNT, BAT, HUNT)], "new and old both reach a Smatch of 0.875."),
        (
            [(BAT, HUNT, HUNT)],
            "On 1 gold graph, new reaches a Smatch of 0.750 and old 1.000. old leads by 0.250, "
            "but they differ on too few graphs to tell (p = 1.000).",
        ),
        ([(HUNT, BAT, HUNT)] * 5, "too few graphs to tell (p = 0.062)."),
        (
            [(BAT, HUNT, HUNT)] * 6,
            "old leads by 0.250 (95% interval 0.250 to 0.250), which is significant (p = 0.031).",
        ),
        ([(HUNT, BAT, HUNT)] * 4 + [(BAT, HUNT, HUNT)] * 2, "could be chance (p = 0.688)."),
    ],
)
def test_the_finding_holds_with_ties_and_few_graphs(rows, said):
    assert comparison_headline(compare_parsers(study_of(*rows))).endswith(said)


def test_a_lost_system_graph_scores_0_and_a_lost_gold_graph_counts_for_neither():
    rows = (None, HUNT, HUNT), (HUNT, BROKEN, HUNT), (OWL, HUNT, BROKEN), (OWL, OWL, None)
    found = compare_parsers(study_of(*rows))
    for own in found, found["against"]:
        assert own["triples"] == {"matched": 4, "system": 4, "gold": 8}
        assert [row["id"] for row in own["left_out"]] == ["g3"]
    assert found["comparison"]["notes"] == [
        "new has no readable graph for 1 of 2 gold graphs. Each scores 0, and lowers its recall.",
        "old has no readable graph for 1 of 2 gold graphs. Each scores 0, and lowers its recall.",
        "Unreadable gold graphs: 1. They are left out for both systems.",
    ]


GRAPHS = st.sampled_from([HUNT, NO_HUNT, OWL, BAT])
OUTPUTS = GRAPHS | st.just(BROKEN)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.tuples(OUTPUTS, OUTPUTS, GRAPHS), min_size=1, max_size=16))
def test_each_system_scores_as_alone_and_swapping_them_mirrors_the_result(rows):
    found = compare_parsers(study_of(*rows))
    ours = found["comparison"]
    theirs = compare_parsers(study_of(*((b, a, gold) for a, b, gold in rows)))["comparison"]
    for role, at in ("system", 0), ("other", 1):
        alone = evaluated(*((row[at], row[2]) for row in rows))
        assert ours["f1"][role]["value"] == pytest.approx(alone["micro"]["f1"]["value"])
        assert [x[role]["value"] for x in ours["aspects"]] == [x["f1"] for x in alone["aspects"]]
    gap, mirrored = ours["f1"]["difference"], theirs["f1"]["difference"]
    assert gap["value"] == -mirrored["value"]
    assert (gap["interval"] or []) == pytest.approx([-x for x in mirrored["interval"] or []][::-1])
    assert 0 < ours["f1"]["p"] == theirs["f1"]["p"] <= 1
    assert [x["id"] for x in ours["wins"]["system"]] == [x["id"] for x in theirs["wins"]["other"]]
    assert ours["ties"] + sum(map(len, ours["wins"].values())) == len(rows)
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    assert "nan" not in comparison_text(found)


def test_a_saved_study_opens_whole():
    study = study_of((HUNT, BAT, HUNT), (None, OWL, NO_HUNT))
    again = read_study(io.BytesIO(pack_study(study)), "saved", "saved").study
    assert two_systems(again.dataset).names == ("new", "old")
    assert compare_parsers(again) == compare_parsers(study)


def test_a_filter_keeps_a_gold_graph_for_both_systems():
    found = compare_parsers(study_of((HUNT, BAT, HUNT), (OWL, OWL, OWL)), ["g1 (other)"])
    assert (found["n"], found["against"]["n"]) == (1, 1)
    assert found["comparison"]["f1"]["difference"]["value"] == 0.25


def test_a_corrected_gold_graph_holds_for_both_systems():
    dataset = study_of((HUNT, BAT, HUNT), (OWL, OWL, OWL)).dataset

    def compared(*notes):
        return compare_parsers(run_study(corrected(dataset, notes), [Smatch()]))["comparison"]

    mended = Note(dataset.about.name, "g1", amr_b=BAT)
    assert [row["other"] for row in compared(mended)["wins"]["other"]] == [1]
    at_odds = compared(mended, replace(mended, pair="g1 (other)", amr_b=OWL))
    assert at_odds["notes"] == [
        "Gold graphs corrected in two different ways: 1. They are left out."
    ]


@pytest.mark.parametrize(("format_", "escaped"), [("latex", r"50\%\_a"), ("markdown", r"50%\_a")])
def test_a_systems_name_stays_text(format_, escaped):
    files = upload("50%_a", [BAT]), upload("b", [HUNT]), upload("gold", [HUNT])
    found = compare_parsers(run_study(read_two_systems(*files).dataset, [Smatch()]))
    document = comparison_document(found, format_)
    assert escaped in document
    assert "50%_a" not in document


def test_one_system_is_no_comparison():
    study = study_of((HUNT, BAT, HUNT), (OWL, OWL, OWL))
    with pytest.raises(InputError, match="does not hold two systems"):
        compare_parsers(study.only(["g1", "g2"]))


def test_the_scores_file_keeps_the_headings_by_which_it_is_read_again():
    header, *_ = study_csv(study_of((HUNT, BAT, HUNT))).splitlines()
    assert header.startswith("id,sentence_a,sentence_b,source,amr_a,amr_b,smatch")
