"""The whole notebook as one JSON file."""

import json
from typing import Any, NamedTuple

from semlens.base import limits
from semlens.errors import InputError
from semlens.notebook.notes import Note, Search, checked, checked_slice

_KIND = "semlens-notebook"
VERSION = 2
# The types that each field may have, and how to say so. Revisions belong to one notebook only.
_FIELDS: dict[str, tuple[tuple[type, ...], str]] = {
    "dataset": ((str,), "text in quotes"),
    "pair": ((str,), "text in quotes"),
    "content": ((str,), "text in quotes"),
    "text": ((str,), "text in quotes"),
    "tags": ((list,), "a list of texts in quotes"),
    "parser_error": ((bool,), "true or false"),
    "amr_a": ((str, type(None)), "a graph in quotes, or null"),
    "amr_b": ((str, type(None)), "a graph in quotes, or null"),
}


class Export(NamedTuple):
    """What an exported notebook holds."""

    notes: list[Note]
    slices: dict[str, Search]


def write_export(export: Export) -> bytes:
    """Notes and saved slices as indented JSON in UTF-8."""
    notes = [{name: getattr(note, name) for name in _FIELDS} for note in export.notes]
    document = {"format": _KIND, "version": VERSION, "notes": notes, "slices": export.slices}
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()


def read_export(content: bytes, source: str) -> Export:
    """What is in an exported file, or an InputError that names the first fault."""
    notes: dict[tuple[str, str], Note] = {}
    document = _parsed(content, source)
    for number, entry in enumerate(_entries(document, source), 1):
        try:
            note = checked(_note(entry))
            if (note.dataset, note.pair) in notes:
                raise InputError(f"{note.place} has a note already")
        except InputError as error:
            raise InputError(str(error), source=f"{source}, note {number}") from error
        notes[note.dataset, note.pair] = note
    return Export(list(notes.values()), _slices(document.get("slices", {}), source))


def _parsed(content: bytes, source: str) -> Any:
    if len(content) > limits.file_bytes():
        limit = limits.file_bytes() // 2**20
        raise InputError(f"the file is larger than {limit} MB, the limit", source=source)
    if not content.strip():
        raise InputError("the file is empty", source=source)
    try:
        return json.loads(content)  # given bytes, it tells UTF-8 from UTF-16 and drops a BOM
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})"
        raise InputError(cause, source=source, line=error.lineno) from error
    except UnicodeDecodeError as error:
        raise InputError("the file is not text in UTF-8 or UTF-16", source=source) from error
    except (ValueError, RecursionError) as error:  # an endless number, or endless brackets
        raise InputError("the file is not an exported notebook", source=source) from error


def _entries(document: Any, source: str) -> list[Any]:
    if not isinstance(document, dict) or document.get("format") != _KIND:
        cause = f'the file is not an exported notebook: it lacks "format": "{_KIND}"'
    elif type(version := document.get("version")) is not int or version < 1:
        cause = '"version" must be a whole number from 1'
    elif version > VERSION:
        cause = (
            f"the file has format {version}, and this semlens reads format {VERSION}. "
            "Upgrade semlens to import it."
        )
    elif not isinstance(document.get("notes"), list):
        cause = '"notes" must be a list'
    else:
        return document["notes"]
    raise InputError(cause, source=source)


def _slices(entries: Any, source: str) -> dict[str, Search]:
    def is_search(search: Any) -> bool:
        return isinstance(search, dict) and all(
            isinstance(values, list) and all(isinstance(value, str) for value in values)
            for values in search.values()
        )

    try:
        if not (isinstance(entries, dict) and all(map(is_search, entries.values()))):
            raise InputError('"slices" must give each name its lists of texts in quotes')
        return dict(checked_slice(*entry) for entry in entries.items())
    except InputError as error:
        raise InputError(str(error), source=source) from error


def _note(entry: Any) -> Note:
    if not isinstance(entry, dict) or not {"dataset", "pair"} <= entry.keys():
        raise InputError('a note must be an object with "dataset" and "pair"')
    for name, value in entry.items():
        # Passing over a misspelt field would lose what it holds.
        if name not in _FIELDS:
            raise InputError(f"unknown field {name[:40]!r}; a note has {', '.join(_FIELDS)}")
        types, expected = _FIELDS[name]
        if not isinstance(value, types) or (
            name == "tags" and not all(isinstance(tag, str) for tag in entry["tags"])
        ):
            raise InputError(f'"{name}" must be {expected}')
    entry["tags"] = tuple(entry.get("tags", ()))
    return Note(**entry)
