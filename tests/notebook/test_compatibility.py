"""Files written by earlier releases must open in every later one. Add fixtures; never edit them."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from semlens.notebook import Note, NoteConflict, read_export
from tests.notebook.local import notebook

FIXTURES = Path(__file__).with_name("fixtures")
NOTES = [
    Note("probes", "bakery.negation", "Scope is unclear.\n\nÇa dépend 🥐", ("scope", "to do")),
    Note("sts16", "7", "", (), True, "(r / rain-01\n    :polarity -)", '(n / name :op1 "Zoë")'),
]
SLICES = {"modals": {"words": ["should|must"], "side": ["one"]}}


@pytest.fixture
def format_1(home):
    home.mkdir()
    shutil.copyfile(FIXTURES / "format-1.sqlite", home / "notebook.sqlite")


def test_a_format_1_export_is_read():
    assert read_export((FIXTURES / "format-1.json").read_bytes(), "format-1.json").notes == NOTES


def test_a_format_1_notebook_is_read(format_1):
    assert notebook().notes() == [replace(NOTES[0], revision=2), replace(NOTES[1], revision=1)]


def test_a_format_1_notebook_takes_changes(format_1):
    saved = notebook().save(replace(notebook().notes("sts16")[0], text="later"))
    assert notebook().notes("sts16") == [saved]


def test_a_format_1_notebook_is_only_migrated_by_a_change(format_1, home):
    assert notebook().slices() == {}
    assert (home / "notebook.sqlite").read_bytes() == (FIXTURES / "format-1.sqlite").read_bytes()
    notebook().save_slice("modals", SLICES["modals"])
    assert (notebook().slices(), len(notebook().notes())) == (SLICES, 2)


def test_format_2_is_read_from_a_notebook_and_from_an_export(home):
    home.mkdir()
    shutil.copyfile(FIXTURES / "format-2.sqlite", home / "notebook.sqlite")
    exported = read_export((FIXTURES / "format-2.json").read_bytes(), "format-2.json")
    for notes, slices in exported, (notebook().notes(), notebook().slices()):
        assert [replace(note, revision=0) for note in notes[:2]] == NOTES
        assert (notes[2].text, notes[2].content) == ("From elsewhere.", "8e1bd7ef2937ffd8625b")
        assert slices == SLICES


def test_a_format_1_notebook_remembers_its_deletions(format_1):
    with pytest.raises(NoteConflict, match="deleted"):
        notebook().save(Note("sts16", "8", "deleted since", revision=1))
