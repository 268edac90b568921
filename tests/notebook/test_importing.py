from dataclasses import replace

import pytest

from semlens.errors import InputError
from semlens.notebook import (
    Note,
    NoteConflict,
    import_notes,
    preview_import,
)
from tests.notebook.local import notebook

MINE = Note("zoo", "1", "mine", ("a", "b"), amr_a="(d / dog)")
THEIRS = Note("zoo", "1", "theirs", ("c", "a"), True, "(w / wolf)", "(c / cat)")
SHARED, NEW = Note("zoo", "2", "the same on both sides"), Note("zoo", "3", "new")


@pytest.fixture
def stored():
    return [notebook().save(MINE), notebook().save(SHARED)]


@pytest.mark.parametrize("run", [preview_import, import_notes])
def test_each_note_is_reported_by_what_it_met(stored, run):
    assert run(notebook(), [THEIRS, SHARED, NEW]) == ([NEW], [SHARED], [(stored[0], THEIRS)])


def test_a_preview_changes_nothing(stored):
    preview_import(notebook(), [THEIRS, NEW])
    assert notebook().notes() == stored


def test_a_preview_creates_no_notebook(home):
    assert preview_import(notebook(), [NEW]).added == [NEW]
    assert not home.exists()


def test_by_default_my_note_stays_and_new_ones_are_added(stored):
    import_notes(notebook(), [THEIRS, SHARED, NEW])
    assert notebook().notes() == [*stored, replace(NEW, revision=1)]


def test_replace_takes_their_note(stored):
    import_notes(notebook(), [THEIRS], "replace")
    assert notebook().note("zoo", "1") == replace(THEIRS, revision=2)


def test_merge_joins_texts_and_tags_and_prefers_my_graphs(stored):
    import_notes(notebook(), [THEIRS], "merge")
    assert notebook().note("zoo", "1") == Note(
        "zoo", "1", "mine\n\ntheirs", ("a", "b", "c"), True, "(d / dog)", "(c / cat)", 2
    )


def test_merging_twice_adds_nothing(stored):
    import_notes(notebook(), [THEIRS], "merge")
    once = notebook().notes()
    import_notes(notebook(), [THEIRS], "merge")
    assert notebook().notes() == once


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("broken", "ok", "broken\n\nok"),
        ("start\n\nmine", "start\n\ntheirs", "start\n\nmine\n\ntheirs"),
        ("", "theirs", "theirs"),
        ("mine", "", "mine"),
    ],
)
def test_texts_are_merged_by_paragraph(mine, theirs, merged):
    notebook().save(replace(MINE, text=mine))
    import_notes(notebook(), [replace(THEIRS, text=theirs)], "merge")
    assert notebook().note("zoo", "1").text == merged


def test_a_merge_beyond_a_limit_undoes_the_whole_import(stored):
    with pytest.raises(InputError, match="pair 1 of zoo, once merged: the note has 20,006"):
        import_notes(notebook(), [NEW, replace(THEIRS, text="x" * 20_000)], "merge")
    assert notebook().notes() == stored


def test_one_bad_note_stops_the_whole_import():
    with pytest.raises(InputError, match="pair 1 of zoo: corrected graph a"):
        import_notes(notebook(), [NEW, replace(THEIRS, amr_a="(w / wolf")])
    assert notebook().notes() == []


def test_two_notes_on_one_pair_are_refused():
    with pytest.raises(InputError, match="pair 1 of zoo: there are two notes"):
        import_notes(notebook(), [MINE, THEIRS])


def test_an_import_never_deletes(stored):
    import_notes(notebook(), [Note("zoo", "1")], "replace")
    assert notebook().notes() == stored


def test_an_import_restores_a_deleted_note(stored):
    notebook().save(Note("zoo", "1", revision=1))
    assert import_notes(notebook(), [MINE]).added == [MINE]
    assert notebook().note("zoo", "1") == replace(MINE, revision=3)


def test_an_open_tab_cannot_overwrite_what_was_imported(stored):
    import_notes(notebook(), [replace(THEIRS, revision=1)], "replace")
    with pytest.raises(NoteConflict):
        notebook().save(stored[0])


def test_an_unknown_way_to_settle_conflicts_is_refused():
    with pytest.raises(InputError, match="keep, replace, merge"):
        import_notes(notebook(), [NEW], "overwrite")
