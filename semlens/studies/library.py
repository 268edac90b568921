"""The user's studies: one file each under SEMLENS_HOME. Their notes live in the notebook.

On a public server they stay in the visit instead.
"""

import io
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import IO

from semlens import notebook
from semlens.base import paths
from semlens.errors import InputError, StorageError
from semlens.notebook import Note
from semlens.pairs import About
from semlens.runtime import visits
from semlens.studies.study import Study
from semlens.studies.study_file import SUFFIX, StudyFile, read_about, read_study, write_study

PREFIX = "study-"
_MOST_IN_A_VISIT = 3


def is_saved(name: str) -> bool:
    if (held := _held()) is not None:
        return name in held
    return bool(re.fullmatch(rf"{PREFIX}[a-z0-9-]+", name)) and _path(name).is_file()


def listing() -> dict[str, About]:
    """By name, in order of title. An unreadable one is listed too, and says why when opened."""
    held = _held()
    names = (
        [each.stem for each in _folder().glob(f"{PREFIX}*{SUFFIX}")] if held is None else [*held]
    )
    found = sorted(map(about, filter(is_saved, names)), key=lambda each: each.title.casefold())
    return {each.name: each for each in found}


def about(name: str) -> About:
    if _held() is not None:
        return load(name).dataset.about
    try:
        with _reading(_path(name)) as file:
            return read_about(file, name, str(_path(name)))
    except InputError:
        return About(name, f"{name} (unreadable)")


def load(name: str) -> Study:
    """The same object for as long as the file stays the same."""
    if (held := _held()) is not None:
        if name not in held:
            raise InputError("this visit has no such study")
        return held[name]
    path = _path(name)
    return _loaded(path, path.stat().st_mtime_ns if path.exists() else 0)


def open_file(path: Path) -> StudyFile:
    """A study file anywhere, which stays where it is."""
    with _reading(path) as file:
        return read_study(file, path.stem, str(path))


def add(study: Study) -> str:
    """Keep a study under a new name, so that it replaces no other and inherits no notes."""
    if len(_held() or ()) >= _MOST_IN_A_VISIT:
        raise InputError(f"a visit holds {_MOST_IN_A_VISIT} studies at most. Delete one first.")
    slug = "-".join(re.findall(r"[a-z0-9]+", study.dataset.about.title.lower()))[:40].strip("-")
    name = PREFIX + "-".join(filter(None, [slug, secrets.token_hex(3)]))
    update(name, study)
    return name


def add_file(content: bytes, source: str) -> str:
    """Keep a study from another machine, with its notes."""
    study, notes = read_study(io.BytesIO(content), source, source)
    notebook.preview_import(notes)  # refuses faulty ones before anything is kept
    name = add(study)
    notebook.import_notes(replace(note, dataset=name) for note in notes)
    return name


def update(name: str, study: Study) -> None:
    if (held := _held()) is None:
        write_file(_path(name), study, ())
    else:  # through the format, so that it is just what a file would give
        out = io.BytesIO()
        write_study(study, (), out)
        held[name] = read_study(io.BytesIO(out.getvalue()), name, name).study


def remove(name: str) -> None:
    """The study and its notes."""
    for note in notebook.read_notes(name):
        notebook.save_note(Note(name, note.pair, revision=note.revision))
    if (held := _held()) is None:
        _path(name).unlink(missing_ok=True)
    else:
        held.pop(name, None)


def write_file(path: Path, study: Study, notes: Iterable[Note]) -> None:
    """The old file stays whole until the new one is."""
    unfinished = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with unfinished.open("wb") as file:
                write_study(study, notes, file)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"could not save {path}: {error.strerror}") from error


def packed(study: Study) -> bytes:
    """A study with the notes that the notebook has on it now."""
    out = io.BytesIO()
    write_study(study, notebook.read_notes(study.dataset.about.name), out)
    return out.getvalue()


@lru_cache(maxsize=2)
def _loaded(path: Path, modified: int) -> Study:
    return open_file(path).study


@contextmanager
def _reading(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"could not read it: {error.strerror}", source=str(path)) from error


def _held() -> dict[str, Study] | None:
    visit = visits.current()
    return visit.part("studies", dict) if visit else None


def _folder() -> Path:
    return paths.home() / "studies"


def _path(name: str) -> Path:
    return _folder() / f"{name}{SUFFIX}"
