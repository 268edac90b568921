import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.base.profile import Limits, Profile
from semlens.errors import InputError
from semlens.notebook import Note, read_export
from semlens.studies.workspace import Workspace
from tests.notebook.local import notebook

NOTE = Note("zoo", "1", "Ça va?\n犬 🐕", ("idiom",), True, None, "(c / cat\n  :quant 2)")
ENTRY = {"dataset": "zoo", "pair": "1", "text": "x"}


def document(*notes, **changes):
    content = {"format": "semlens-notebook", "version": 1, "notes": notes} | changes
    return json.dumps(content).encode()


def test_an_export_reads_back_without_revisions():
    notebook().save(NOTE)
    assert read_export(Workspace.local().export_notebook(), "notes.json").notes == [NOTE]


def test_an_export_can_be_read_by_eye():
    notebook().save(NOTE)
    assert (
        '      "text": "Ça va?\\n犬 🐕",'
        in Workspace.local().export_notebook().decode().splitlines()
    )


def test_an_export_leaves_out_deleted_notes():
    notebook().save(Note("zoo", "1", revision=notebook().save(NOTE).revision))
    assert json.loads(Workspace.local().export_notebook())["notes"] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_saved_again_by_an_editor_is_read(encoding):
    notebook().save(NOTE)
    content = Workspace.local().export_notebook().decode().replace("\n", "\r\n").encode(encoding)
    assert read_export(content, "notes.json").notes == [NOTE]


def test_fields_that_are_left_out_are_empty():
    assert read_export(document(ENTRY), "notes.json").notes == [Note("zoo", "1", "x")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", ": the file is empty"),
        (b'{\n"format": "semlens-notebook",\n"notes": [oops', ", line 3: not valid JSON"),
        ('{"text": "ça"}'.encode("cp1252"), ": the file is not text in UTF-8 or UTF-16"),
        (b"[" * 100_000, ": the file is not an exported notebook"),
        (b"9" * 10_000, ": the file is not an exported notebook"),
        (b'{"cells": []}', ": the file is not an exported notebook"),
        (document(version="1"), ': "version" must be a whole number'),
        (document(version=3, notes="unlike ours"), ": the file has format 3, .* Upgrade semlens"),
        (document(notes={}), ': "notes" must be a list'),
        (document(ENTRY, {"pair": "2"}), ', note 2: a note must be an object with "dataset"'),
        (document(ENTRY, ENTRY), ", note 2: pair 1 of zoo has a note already"),
        (document(ENTRY | {"pair": 1}), ', note 1: "pair" must be text in quotes'),
        (document(ENTRY | {"tags": "idiom"}), ', note 1: "tags" must be a list'),
        (document(ENTRY | {"tags": [1]}), ', note 1: "tags" must be a list'),
        (document(ENTRY | {"txet": "x"}), ", note 1: unknown field 'txet'"),
        (document(ENTRY | {"text": "\ud83d"}), ", note 1: the note has a broken character"),
        (document(ENTRY | {"amr_b": "(c / cat"}), ", note 1: corrected graph b, line 1: 1 closing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_place(content, message):
    with pytest.raises(InputError, match=rf"^notes\.json{message}"):
        read_export(content, "notes.json")


def test_an_oversized_file_is_refused(adopt):
    adopt(Profile(Limits(file_bytes=2**20)))
    with pytest.raises(InputError, match="larger than 1 MB"):
        read_export(document().ljust(2**20 + 1), "notes.json")


@given(
    st.sampled_from(["dataset", "pair", "text", "tags", "parser_error", "amr_a", "revision"]),
    st.recursive(st.none() | st.booleans() | st.integers() | st.text(), st.lists, max_leaves=3),
)
def test_any_value_in_any_field_is_read_or_plainly_refused(name, value):
    try:
        (note,) = read_export(document(ENTRY | {name: value}), "notes.json").notes
    except InputError as error:
        assert error.source == "notes.json, note 1"
    else:
        assert replace(note, **{name: getattr(Note(**ENTRY), name)}) == Note(**ENTRY)
