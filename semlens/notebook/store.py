"""The notebook's SQLite file or, on a public server, the visit's database in memory.

Each change is one transaction. A deleted note leaves an empty row with its revision, so that a
tab which still shows the note can't bring it back, or overwrite its successor, unawares.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from semlens.base import limits, paths
from semlens.errors import SemlensError, StorageError
from semlens.notebook.notes import Note, checked
from semlens.runtime import visits

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"SLNB")
_WAIT_SECONDS = 30
_PAGE_BYTES = 4096  # SQLite's default
_SCHEMA = """CREATE TABLE notes (
    dataset TEXT NOT NULL,
    pair TEXT NOT NULL,
    text TEXT NOT NULL,
    tags TEXT NOT NULL,
    parser_error INTEGER NOT NULL,
    amr_a TEXT,
    amr_b TEXT,
    revision INTEGER NOT NULL,
    PRIMARY KEY (dataset, pair)
)"""


class NoteConflict(SemlensError):
    """A note that changed after it was read. `theirs` is what is stored now."""

    def __init__(self, theirs: Note) -> None:
        change = "deleted" if theirs.is_empty else "changed"
        super().__init__(
            f"the note on {theirs.place} was {change} elsewhere after you opened it, "
            "so yours was not saved"
        )
        self.theirs = theirs


class Notebook:
    """The stored notes, as one transaction sees them. Without a database there are none."""

    def __init__(self, database: sqlite3.Connection | None) -> None:
        self._database = database

    def notes(self, dataset: str | None) -> list[Note]:
        """Those of one dataset or of all, without the deleted ones."""
        found = self._select(":dataset IS NULL OR dataset = :dataset", dataset=dataset)
        return [note for note in found if not note.is_empty]

    def note(self, dataset: str, pair: str) -> Note:
        """The note on a pair, which may be empty."""
        found = self._select("dataset = :dataset AND pair = :pair", dataset=dataset, pair=pair)
        return found[0] if found else Note(dataset, pair)

    def put(self, note: Note) -> Note:
        """Store a checked note as the next revision of whatever is there, if it differs."""
        assert self._database is not None
        stored = self.note(note.dataset, note.pair)
        if note.says_the_same_as(stored):
            return stored
        note = replace(note, revision=stored.revision + 1)
        self._database.execute(
            "INSERT OR REPLACE INTO notes VALUES "
            "(:dataset, :pair, :text, :tags, :parser_error, :amr_a, :amr_b, :revision)",
            asdict(note) | {"tags": json.dumps(note.tags, ensure_ascii=False)},
        )
        return note

    def _select(self, condition: str, **values: str | None) -> list[Note]:
        if self._database is None:
            return []
        # By length first, so that pair 2 comes before pair 10.
        query = f"SELECT * FROM notes WHERE {condition} ORDER BY dataset, length(pair), pair"
        return [
            Note(dataset, pair, text, _tags(tags), bool(parser_error), *rest)
            for dataset, pair, text, tags, parser_error, *rest in self._database.execute(
                query, values
            )
        ]


def read_notes(dataset: str | None = None) -> list[Note]:
    """The notes on one dataset, or on all."""
    with reading() as notebook:
        return notebook.notes(dataset)


def read_note(dataset: str, pair: str) -> Note:
    """The note on a pair, or an empty one. Either has the revision that `save_note` expects."""
    with reading() as notebook:
        return notebook.note(dataset, pair)


def save_note(note: Note) -> Note:
    """Store a note unless the stored one has changed since it was read. An empty note deletes."""
    note = checked(note)
    with writing() as notebook:
        stored = notebook.note(note.dataset, note.pair)
        if stored.revision != note.revision:
            raise NoteConflict(stored)
        return notebook.put(note)


@contextmanager
def reading() -> Iterator[Notebook]:
    """One consistent view of the notebook. It creates nothing."""
    if visit := visits.current():
        with _in_memory(visit) as notebook:
            yield notebook
        return
    with _plain_errors():
        if not _path().exists():
            yield Notebook(None)
            return
        # Not read-only: after a crash, the next reader has to roll the journal back.
        with _transaction("rw", "BEGIN") as database:
            yield Notebook(None if _is_blank(database) else database)


@contextmanager
def writing() -> Iterator[Notebook]:
    """The notebook with no other writer. All that is put is stored, or none of it."""
    if visit := visits.current():
        with _in_memory(visit) as notebook:
            yield notebook
        return
    with _plain_errors():
        _path().parent.mkdir(parents=True, exist_ok=True)
        with _transaction("rwc", "BEGIN IMMEDIATE") as database:
            if _is_blank(database):
                database.execute(_SCHEMA)
                database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT}")
            # Writing into a damaged file could cost notes that can still be recovered.
            if _value(database, "PRAGMA quick_check(1)") != "ok":
                raise _damaged()
            yield Notebook(database)


@contextmanager
def _in_memory(visit: visits.Visit) -> Iterator[Notebook]:
    def create() -> sqlite3.Connection:
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.execute("PRAGMA temp_store = MEMORY")
        database.execute(f"PRAGMA max_page_count = {2 * limits.PUBLIC_BYTES // _PAGE_BYTES}")
        database.execute(_SCHEMA)
        return database

    try:
        with visit.lock, visit.part("notebook", create) as database:
            yield Notebook(database)
    except sqlite3.OperationalError as error:
        raise StorageError(
            "the notebook of this visit is full, so nothing was changed. Export it, and delete "
            "some notes."
        ) from error


def _path() -> Path:
    return paths.home().absolute() / "notebook.sqlite"


@contextmanager
def _transaction(mode: str, begin: str) -> Iterator[sqlite3.Connection]:
    address = f"{_path().as_uri()}?mode={mode}"
    database = sqlite3.connect(address, timeout=_WAIT_SECONDS, isolation_level=None, uri=True)
    with closing(database), database:
        database.execute(begin)
        yield database


def _is_blank(database: sqlite3.Connection) -> bool:
    """Whether nothing was ever stored. A file that is not ours to use is refused."""
    if _value(database, "PRAGMA application_id") != _APPLICATION_ID:
        if not _value(database, "SELECT count(*) FROM sqlite_master"):
            return True
        raise StorageError(f"{_path()} is not a semlens notebook. Move it away to start one.")
    version = _value(database, "PRAGMA user_version")
    if version != FORMAT:
        raise StorageError(
            f"the notebook {_path()} has format {version}, and this semlens reads format {FORMAT}. "
            "It was left as it is: upgrade semlens to open it."
        )
    return False


def _value(database: sqlite3.Connection, query: str) -> object:
    return database.execute(query).fetchone()[0]


def _tags(stored: str) -> tuple[str, ...]:
    try:
        return tuple(map(str, json.loads(stored)))
    except (ValueError, TypeError) as error:
        raise _damaged() from error


def _damaged() -> StorageError:
    return StorageError(
        f"the notebook {_path()} is damaged, and was left as it is. "
        "Restore a copy of it, or move it away and import an export."
    )


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise StorageError(
            f"could not use the notebook {_path()}: {error}. Nothing was changed. "
            "SEMLENS_HOME sets its folder."
        ) from error
    except sqlite3.DatabaseError as error:
        raise _damaged() from error
