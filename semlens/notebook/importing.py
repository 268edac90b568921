"""Bringing notes into the notebook without losing those that are there."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Literal, NamedTuple

from semlens.base.lookup import look_up
from semlens.errors import InputError
from semlens.notebook.notes import TAG_CHARACTERS, Note, Search, checked, merged
from semlens.notebook.store import Notebook, Transaction

OnConflict = Literal["keep", "replace", "merge"]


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


def import_slices(notebook: Notebook, slices: Mapping[str, Search]) -> list[str]:
    """Add saved searches, and name the new ones. One whose name is taken gets a number."""
    added = []
    with notebook.writing() as stored:
        for name, search in slices.items():
            known, free = stored.slices(), name
            for number in count(2):
                if known.get(free, search) == search:
                    break
                free = f"{name[: TAG_CHARACTERS - 6]} ({number})"
            if free not in known:
                stored.put_slice(free, search)
                added.append(free)
    return added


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
    with _placed(f"{mine.place}, once merged"):
        return merged(mine, theirs)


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
