from dataclasses import replace

import pytest

from semlens import notebook
from semlens.errors import InputError, ModelError
from semlens.metrics import get_metric
from semlens.notebook import Note
from semlens.pairs import About, Dataset, Pair
from semlens.studies import library
from semlens.studies.completing import awaiting_graphs, complete
from semlens.studies.scoring import open_study

SMATCH = get_metric("smatch")
DATASET = Dataset(
    About("upload", "../My <pairs>"),
    (Pair("1", "Owls hunt.", "Owls hunt.", 5), Pair("2", "", "Hi.")),
)


def added(*metrics):
    return library.add(open_study(awaiting_graphs(DATASET), metrics))


def test_the_same_study_twice_is_kept_twice():
    first, second = added(SMATCH), added(SMATCH)
    assert first.startswith("study-my-pairs-")
    assert {name: about.title for name, about in library.listing().items()} == dict.fromkeys(
        [first, second], "../My <pairs>"
    )


def test_a_run_parses_and_scores_into_the_file(home):
    name = added(SMATCH)
    assert library.load(name).waiting("smatch") == 2
    complete(library.load(name).dataset, [SMATCH])
    (home / "cache-1.sqlite").unlink()
    study = library.load(name)
    assert [(score.value, score.problem) for score in study.scores["smatch"]] == [
        (1, ""),
        (None, "sentence a is empty"),
    ]
    assert study.dataset.about.graphs_by.startswith("machine-made by the built-in parser")


def test_a_run_with_other_settings_leaves_the_saved_ones():
    name = added(SMATCH)
    complete(library.load(name).dataset, [get_metric("smatch", top="concept")])
    assert library.load(name).metrics["smatch"] == SMATCH


def test_a_model_that_fails_spares_the_other_metrics(tmp_path):
    name = added(SMATCH)
    with pytest.raises(ModelError, match="Sentence-BERT was not computed"):
        complete(library.load(name).dataset, [get_metric("sbert", model=tmp_path), SMATCH])
    assert library.load(name).score("smatch", "1").value == 1


def test_spanish_pairs_say_that_there_is_no_parser():
    spanish = awaiting_graphs(replace(DATASET, about=replace(DATASET.about, language="esp")))
    assert (
        open_study(spanish, [SMATCH]).score("smatch", "1").problem == "there is no Spanish parser"
    )


def test_notes_travel_with_a_study_and_go_with_it():
    name = added(SMATCH)
    notebook.save_note(Note(name, "1", "Look."))
    copy = library.add_file(library.packed(library.load(name)), "sent.semlens")
    library.remove(name)
    assert list(library.listing()) == [copy]
    assert [(note.dataset, note.text) for note in notebook.read_notes()] == [(copy, "Look.")]


def test_a_damaged_study_is_listed_and_says_why(home):
    name = added(SMATCH)
    (home / "studies" / f"{name}.semlens").write_bytes(b"junk")
    assert "unreadable" in library.listing()[name].title
    with pytest.raises(InputError, match="not a semlens study"):
        library.load(name)


def test_a_name_cannot_leave_the_folder(home):
    name = added(SMATCH)
    assert not library.is_saved(f"study-x/../{name}")
