import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from semlens.errors import PenmanError, StorageError
from semlens.notebook import Note, NoteConflict, store
from tests.notebook.local import notebook

NOTE = Note("zoo", "1", "Ça'); --\n犬 🐕\0", ("a, b", '"c"'), True, "(d / dog)", "(c /\n cat)")
USES = [
    lambda: notebook().notes(),
    lambda: notebook().note("zoo", "1"),
    lambda: notebook().save(Note("zoo", "new", "x")),
]


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "notebook.sqlite"


def execute(file, statement):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(statement)


@contextmanager
def child(script, *arguments):
    modules = "semlens.notebook", "semlens.notebook.store", "tests.notebook.local"
    imports = "".join(f"from {module} import *\n" for module in modules)
    command = [sys.executable, "-c", imports + script, *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def assert_refused_untouched(file, use, message):
    before = file.read_bytes()
    with pytest.raises(StorageError, match=message):
        use()
    assert file.read_bytes() == before
    assert list(file.parent.iterdir()) == [file]


def test_reading_creates_nothing(home):
    assert (notebook().notes(), notebook().note("zoo", "1")) == ([], Note("zoo", "1"))
    assert not home.exists()


def test_a_saved_note_comes_back_whole():
    assert notebook().save(NOTE) == notebook().note("zoo", "1") == replace(NOTE, revision=1)


def test_notes_are_listed_by_dataset_in_the_order_of_their_numbers():
    for dataset, pair in [("zoo", "10"), ("farm", "3"), ("zoo", "2")]:
        notebook().save(Note(dataset, pair, "x"))
    assert [note.pair for note in notebook().notes()] == ["3", "2", "10"]
    assert [note.pair for note in notebook().notes("zoo")] == ["2", "10"]


def test_a_refused_note_leaves_the_stored_one():
    saved = notebook().save(NOTE)
    with pytest.raises(PenmanError):
        notebook().save(replace(saved, text="new", amr_a="(d / dog"))
    assert notebook().notes() == [saved]


def test_saving_an_empty_note_deletes_it():
    notebook().save(NOTE)
    notebook().save(Note("zoo", "1", " ", revision=1))
    assert notebook().notes() == []
    assert notebook().note("zoo", "1").is_empty


def test_a_deleted_note_can_be_written_anew():
    notebook().save(NOTE)
    notebook().save(Note("zoo", "1", revision=1))
    assert notebook().save(replace(notebook().note("zoo", "1"), text="again")).text == "again"


def test_saving_no_change_does_not_disturb_another_tab():
    saved = notebook().save(NOTE)
    notebook().save(saved)
    assert notebook().save(replace(saved, text="from the other tab")).revision == 2


@pytest.mark.parametrize("late", ["mine", ""], ids=["edit", "deletion"])
def test_the_slower_of_two_tabs_is_shown_the_other_note(late):
    opened = notebook().save(NOTE)
    theirs = notebook().save(replace(opened, text="theirs"))
    with pytest.raises(NoteConflict, match="pair 1 of zoo was changed elsewhere") as caught:
        notebook().save(Note("zoo", "1", late, revision=opened.revision))
    assert caught.value.theirs == theirs == notebook().note("zoo", "1")


def test_two_tabs_cannot_both_write_the_first_note():
    notebook().save(NOTE)
    with pytest.raises(NoteConflict):
        notebook().save(Note("zoo", "1", "mine"))


def test_a_stale_tab_cannot_bring_back_a_deleted_note():
    opened = notebook().save(NOTE)
    notebook().save(Note("zoo", "1", revision=opened.revision))
    with pytest.raises(NoteConflict, match="was deleted elsewhere"):
        notebook().save(opened)


def test_a_stale_tab_cannot_overwrite_the_successor_of_a_deleted_note():
    opened = notebook().save(NOTE)
    deleted = notebook().save(Note("zoo", "1", revision=opened.revision))
    notebook().save(replace(deleted, text="successor"))
    with pytest.raises(NoteConflict):
        notebook().save(opened)


def test_a_conflict_is_settled_by_saving_on_their_revision():
    notebook().save(NOTE)
    with pytest.raises(NoteConflict) as caught:
        notebook().save(Note("zoo", "1", "mine"))
    notebook().save(Note("zoo", "1", "mine", revision=caught.value.theirs.revision))
    assert notebook().note("zoo", "1").text == "mine"


def test_a_note_survives_a_restart():
    with child("notebook().save(Note('zoo', '1', 'from an earlier run'))") as process:
        assert process.wait() == 0
    assert notebook().note("zoo", "1").text == "from an earlier run"


# The notes outgrow SQLite's cache, so some reach the file before the import is complete.
STALLED_IMPORT = """
from semlens.notebook.store import Notebook
put = Transaction.put
def stall(self, note):
    put(self, note)
    if note.pair == "299":
        input("writing\\n")
Transaction.put = stall
import_notes(notebook(), [Note("zoo", str(n), "x" * 20_000) for n in range(400)], "replace")
"""


@pytest.mark.parametrize("earlier", [[NOTE], []], ids=["later write", "first write"])
def test_a_kill_in_mid_write_leaves_the_notebook_as_it_was(file, earlier):
    before = [notebook().save(note) for note in earlier]
    with child(STALLED_IMPORT) as process:
        assert process.stdout.readline() == "writing\n"
    assert file.stat().st_size > 1_000_000
    assert notebook().notes() == before
    assert notebook().save(Note("zoo", "2", "after the crash")).revision == 1


APPENDER = """
import sys
from dataclasses import replace
input("ready\\n")
for n in range(20):
    while True:
        note = notebook().note("zoo", "1")
        try:
            notebook().save(replace(note, text=f"{note.text} {sys.argv[1]}{n}"))
            break
        except NoteConflict:
            pass
"""


def test_two_concurrent_writers_lose_nothing():
    with child(APPENDER, "a") as first, child(APPENDER, "b") as second:
        assert first.stdout.readline() == second.stdout.readline() == "ready\n"
        for process in (first, second):
            print(file=process.stdin, flush=True)
        assert first.wait() == second.wait() == 0
    written = sorted(f"{writer}{n}" for writer in "ab" for n in range(20))
    assert sorted(notebook().note("zoo", "1").text.split()) == written


def test_a_writer_that_waits_too_long_is_told(monkeypatch):
    monkeypatch.setattr(store, "_WAIT_SECONDS", 0)
    with notebook().writing(), pytest.raises(StorageError, match="locked"):
        notebook().save(NOTE)


@pytest.mark.parametrize("use", USES)
def test_a_newer_format_is_refused_untouched(file, use):
    notebook().save(NOTE)
    execute(file, f"PRAGMA user_version = {store.FORMAT + 1}")
    assert_refused_untouched(file, use, "upgrade semlens")


@pytest.mark.parametrize("use", USES)
def test_another_program_s_database_is_refused_untouched(file, use):
    execute(file, "CREATE TABLE recipes (name)")
    assert_refused_untouched(file, use, "not a semlens notebook")


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"a shopping list" * 100,
        lambda content: content[:5000],
        lambda content: content[:4096] + b"\xff" * 4096 + content[8192:],
    ],
    ids=["overwritten", "cut short", "one bad page"],
)
def test_a_damaged_file_is_refused_untouched(file, use, damage):
    notebook().save(NOTE)
    file.write_bytes(damage(file.read_bytes()))
    assert_refused_untouched(file, use, "is damaged")


def test_unreadable_tags_count_as_damage(file):
    notebook().save(NOTE)
    execute(file, "UPDATE notes SET tags = '[oops'")
    assert_refused_untouched(file, lambda: notebook().notes(), "is damaged")


def test_a_home_that_is_no_folder_is_named(home):
    home.write_text("a file")
    with pytest.raises(StorageError, match="SEMLENS_HOME"):
        notebook().save(NOTE)


def test_a_home_may_have_any_name(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMLENS_HOME", str(tmp_path / "José 100% #1"))
    notebook().save(NOTE)
    assert (tmp_path / "José 100% #1" / "notebook.sqlite").is_file()
