"""The notebook's SQLite file or a database in memory.

Each change is one transaction. A deleted note leaves an empty row with its revision, so that a
tab which still shows the note can't bring it back, or overwrite its successor, unawares.
"""

import json
import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from semlens.errors import SemlensError, StorageError
from semlens.notebook.notes import Note, checked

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


class Transaction:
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


class Notebook(ABC):
    """One user's notes."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[Transaction]:
        """One consistent view of the notes. It creates nothing."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[Transaction]:
        """The notes with no other writer. All that is put is stored, or none of it."""

    def notes(self, dataset: str | None = None) -> list[Note]:
        """The notes on one dataset, or on all."""
        with self.reading() as stored:
            return stored.notes(dataset)

    def note(self, dataset: str, pair: str) -> Note:
        """The note on a pair, or an empty one. Either has the revision that `save` expects."""
        with self.reading() as stored:
            return stored.note(dataset, pair)

    def save(self, note: Note) -> Note:
        """Store a note unless the stored one changed since it was read. An empty note deletes."""
        note = checked(note)
        with self.writing() as stored:
            theirs = stored.note(note.dataset, note.pair)
            if theirs.revision != note.revision:
                raise NoteConflict(theirs)
            return stored.put(note)


class FileNotebook(Notebook):
    """Notes in an SQLite file, which several processes may share."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with _plain_errors(self._path):
            if not self._path.exists():
                yield Transaction(None)
                return
            # Not read-only: after a crash, the next reader has to roll the journal back.
            with _transaction(self._path, "BEGIN") as database:
                yield Transaction(None if _is_blank(database, self._path) else database)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        with _plain_errors(self._path):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with _transaction(self._path, "BEGIN IMMEDIATE") as database:
                if _is_blank(database, self._path):
                    database.execute(_SCHEMA)
                    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    database.execute(f"PRAGMA user_version = {FORMAT}")
                # Writing into a damaged file could cost notes that can still be recovered.
                if _value(database, "PRAGMA quick_check(1)") != "ok":
                    raise sqlite3.DatabaseError("it fails SQLite's own check")
                yield Transaction(database)


class MemoryNotebook(Notebook):
    """Notes that never reach the disk, up to a size."""

    def __init__(self, most_bytes: int) -> None:
        self._lock = threading.RLock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute("PRAGMA temp_store = MEMORY")
        self._database.execute(f"PRAGMA max_page_count = {most_bytes // _PAGE_BYTES}")
        self._database.execute(_SCHEMA)

    def reading(self) -> AbstractContextManager[Transaction]:
        return self.writing()

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        try:
            with self._lock, self._database:
                yield Transaction(self._database)
        except sqlite3.OperationalError as error:
            raise StorageError(
                "the notebook of this visit is full, so nothing was changed. Export it, and "
                "delete some notes."
            ) from error


@contextmanager
def _transaction(path: Path, begin: str) -> Iterator[sqlite3.Connection]:
    # By its path: SQLite refuses the URI of a Windows share, which names a host.
    database = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
    with closing(database), database:
        database.execute(begin)
        yield database


def _is_blank(database: sqlite3.Connection, path: Path) -> bool:
    """Whether nothing was ever stored. A file that is not ours to use is refused."""
    if _value(database, "PRAGMA application_id") != _APPLICATION_ID:
        if not _value(database, "SELECT count(*) FROM sqlite_master"):
            return True
        raise StorageError(f"{path} is not a semlens notebook. Move it away to start one.")
    version = _value(database, "PRAGMA user_version")
    if version != FORMAT:
        raise StorageError(
            f"the notebook {path} has format {version}, and this semlens reads format {FORMAT}. "
            "It was left as it is: upgrade semlens to open it."
        )
    return False


def _value(database: sqlite3.Connection, query: str) -> object:
    return database.execute(query).fetchone()[0]


def _tags(stored: str) -> tuple[str, ...]:
    try:
        return tuple(map(str, json.loads(stored)))
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("a note's tags are no list") from error


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise StorageError(
            f"could not use the notebook {path}: {error}. Nothing was changed. "
            "SEMLENS_HOME sets its folder."
        ) from error
    except sqlite3.DatabaseError as error:
        raise StorageError(
            f"the notebook {path} is damaged, and was left as it is. "
            "Restore a copy of it, or move it away and import an export."
        ) from error
