import pytest

from semlens.notebook import Note, import_notes, import_slices, read_export
from semlens.pairs import About, Dataset, Pair
from semlens.studies.note_places import placed, unattached
from semlens.studies.running import open_study
from semlens.studies.workspace import MemoryWorkspace

ANIMALS = ["Owls", "Bats", "Owls", "Cats"]


def upload(workspace, animals=ANIMALS):
    pairs = (Pair(str(n), f"{animal} hunt.", "They eat.") for n, animal in enumerate(animals))
    return workspace.add_study(open_study(Dataset(About("x", "Mine"), tuple(pairs)), []))


def texts(workspace, name):
    return {note.pair: note.text for note in workspace.notebook.notes(name)}


def bring_in(workspace, exported, shown=""):
    import_notes(workspace.notebook, placed(exported, workspace.library, shown))


@pytest.fixture
def exported(workspace):
    name = upload(workspace)
    for pair, text in ("1", "bats"), ("2", "second owls"), ("3", "cats"):
        workspace.save_note(Note(name, pair, text))
    return read_export(workspace.export_notebook(), "notes.json").notes


def test_notes_find_the_same_file_uploaded_again(workspace, exported):
    again = upload(workspace)
    bring_in(workspace, exported, again)
    assert texts(workspace, again) == {"1": "bats", "2": "second owls", "3": "cats"}
    assert len(workspace.notebook.notes()) == 6


def test_notes_follow_their_pairs_to_other_ids_and_the_rest_are_listed(exported):
    elsewhere = MemoryWorkspace()
    name = upload(elsewhere, ["Bats", "Dogs", "Dogs", "Owls"])
    bring_in(elsewhere, exported)
    assert texts(elsewhere, name) == {"0": "bats", "3": "second owls"}
    (lost,) = unattached(elsewhere.notebook, elsewhere.library)
    elsewhere.notebook.move(lost, name, "0")
    assert texts(elsewhere, name)["0"] == "bats\n\ncats"
    assert unattached(elsewhere.notebook, elsewhere.library) == []


def test_notes_imported_first_wait_for_their_study(exported):
    elsewhere = MemoryWorkspace()
    bring_in(elsewhere, exported)
    assert len(unattached(elsewhere.notebook, elsewhere.library)) == 3
    assert texts(elsewhere, upload(elsewhere)) == {"1": "bats", "2": "second owls", "3": "cats"}


def test_a_note_without_content_keeps_its_place(workspace):
    notes = [Note(upload(workspace), "0", "old"), Note("sts16", "7", "built in")]
    assert placed(notes, workspace.library, upload(workspace)) == notes


def test_an_imported_slice_replaces_none_of_mine(workspace):
    workspace.notebook.save_slice("modals", {"words": ["must"]})
    theirs = {"modals": {"words": ["may"]}}
    assert import_slices(workspace.notebook, theirs) == ["modals (2)"]
    assert import_slices(workspace.notebook, theirs) == []
    assert workspace.notebook.slices()["modals"] == {"words": ["must"]}
