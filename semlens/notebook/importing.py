"""Bringing notes into the notebook without losing those that are there."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal, NamedTuple

from semlens.base.lookup import look_up
from semlens.errors import InputError
from semlens.notebook.notes import Note, checked
from semlens.notebook.store import Notebook, Transaction

OnConflict = Literal["keep", "replace", "merge"]
_PARAGRAPH_BREAK = "\n\n"


class ImportResult(NamedTuple):
    """The imported notes by what they met. A conflict is the stored note, then the imported."""

    added: list[Note]
    unchanged: list[Note]
    conflicts: list[tuple[Note, Note]]


def preview_import(notebook: Notebook, notes: Iterable[Note]) -> ImportResult:
    """What `import_notes` would meet. Nothing is written."""
    incoming = _all_checked(notes)
    with notebook.reading() as stored:
        return _sorted_out(incoming, stored)


def import_notes(
    notebook: Notebook, notes: Iterable[Note], on_conflict: OnConflict = "keep"
) -> ImportResult:
    """Import all the notes or none. `on_conflict` says what becomes of a different stored note."""
    resolve = look_up("way to settle a conflict", on_conflict, _RESOLUTIONS)
    incoming = _all_checked(notes)
    with notebook.writing() as stored:
        result = _sorted_out(incoming, stored)
        for note in (*result.added, *(resolve(*both) for both in result.conflicts)):
            stored.put(note)
    return result


def _all_checked(notes: Iterable[Note]) -> list[Note]:
    """Without the empty ones, since an import never deletes."""
    found: dict[tuple[str, str], Note] = {}
    for note in notes:
        with _placed(note.place):
            if (note.dataset, note.pair) in found:
                raise InputError("there are two notes to import")
            found[note.dataset, note.pair] = checked(note)
    return [note for note in found.values() if not note.is_empty]


def _sorted_out(incoming: list[Note], stored: Transaction) -> ImportResult:
    result = ImportResult([], [], [])
    for theirs in incoming:
        mine = stored.note(theirs.dataset, theirs.pair)
        if mine.is_empty:
            result.added.append(theirs)
        elif mine.says_the_same_as(theirs):
            result.unchanged.append(theirs)
        else:
            result.conflicts.append((mine, theirs))
    return result


def _merged(mine: Note, theirs: Note) -> Note:
    # By paragraph, so that merging the same file again adds nothing.
    known = set(_paragraphs(mine.text))
    new = [paragraph for paragraph in _paragraphs(theirs.text) if paragraph not in known]
    merged = replace(
        mine,
        text=_PARAGRAPH_BREAK.join(filter(None, [mine.text, *new])),
        tags=mine.tags + theirs.tags,
        parser_error=mine.parser_error or theirs.parser_error,
        amr_a=mine.amr_a or theirs.amr_a,
        amr_b=mine.amr_b or theirs.amr_b,
    )
    with _placed(f"{mine.place}, once merged"):
        return checked(merged)


def _paragraphs(text: str) -> list[str]:
    return [paragraph.strip() for paragraph in text.split(_PARAGRAPH_BREAK)]


@contextmanager
def _placed(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(str(error), source=place) from error


_RESOLUTIONS: dict[str, Callable[[Note, Note], Note]] = {
    "keep": lambda mine, theirs: mine,
    "replace": lambda mine, theirs: theirs,
    "merge": _merged,
}
