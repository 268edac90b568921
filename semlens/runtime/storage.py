"""Results that need not be worked out twice: those that we ship, and the user's cache.

Both map a signature and a hash of the input to plain data, so a result whose input or settings
have changed is simply not found. The cache can be deleted at any time. On a public server each
visit has a small cache of its own in its place.
"""

import hashlib
import json
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from semlens.base import paths
from semlens.errors import StorageError
from semlens.runtime import visits

FORMAT = 1
_KEYS_PER_QUERY = 500
_ROW = re.compile(r'^\["(?:[^"\\]|\\.)*","(\w+)",(.*)\]$', re.MULTILINE)  # as `ship` writes one
_VISIT_RESULTS = 12_000  # three uploads of the largest size, with their parses and all metrics


class _VisitCache:
    def __init__(self) -> None:
        self.results: dict[tuple[str, str], str] = {}  # as JSON, the oldest first
        self.revision = 0


def recall(signature: str, keys: Iterable[str]) -> dict[str, Any]:
    """Whatever is stored for these keys."""
    wanted, shipped = set(keys), _shipped(precomputed_folder(), signature)
    found = _parsed((key, shipped[key]) for key in wanted if key in shipped)
    missing = sorted(wanted - found.keys())  # as the index is
    if visit := visits.current():
        kept = visit.part("cache", _VisitCache).results
        found |= _parsed((key, text) for key in missing if (text := kept.get((signature, key))))
    elif missing and _cache_path().exists():
        with _cache() as database:
            for start in range(0, len(missing), _KEYS_PER_QUERY):
                some = missing[start : start + _KEYS_PER_QUERY]
                rows = database.execute(
                    "SELECT key, value FROM results WHERE signature = ? "
                    f"AND key IN ({','.join('?' * len(some))})",
                    [signature, *some],
                )
                found |= _parsed(rows)
    return found


def remember(signature: str, results: Mapping[str, Any]) -> None:
    """Add results to the user's cache, all or none."""
    if visit := visits.current():
        with visit.lock:
            kept = visit.part("cache", _VisitCache)
            kept.results |= {(signature, key): json.dumps(value) for key, value in results.items()}
            for oldest in list(kept.results)[:-_VISIT_RESULTS]:
                del kept.results[oldest]
            kept.revision = time.monotonic_ns()
        return
    with _cache() as database:
        database.executemany(
            "INSERT OR REPLACE INTO results VALUES (?, ?, ?)",
            [(signature, key, json.dumps(value)) for key, value in results.items()],
        )


def revision() -> int:
    """A number that changes whenever the cache does."""
    if visit := visits.current():
        return visit.part("cache", _VisitCache).revision
    return _cache_path().stat().st_mtime_ns if _cache_path().exists() else 0


def precomputed_folder() -> Path:
    """The folder of the results that we ship."""
    return paths.dashboard() / "precomputed"


def manifest(dataset: str) -> dict[str, Any] | None:
    """What is shipped for a dataset: its files by signature, and its summary figures."""
    path = precomputed_folder() / dataset / "manifest.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else None


def ship(
    folder: Path, tables: Mapping[str, Iterable[tuple[str, str, Any]]], reports: Mapping[str, Any]
) -> None:
    """Write a dataset's folder. Each table holds rows of pair id, key and result."""
    folder.mkdir(parents=True, exist_ok=True)
    for signature, rows in tables.items():
        lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
        (folder / _file_name(signature)).write_text("".join(lines), encoding="utf-8")
    files = {signature: _file_name(signature) for signature in tables}
    for path in folder.glob("*.jsonl"):
        if path.name not in files.values():
            path.unlink()
    content = {"format": FORMAT, "files": files, **reports}
    (folder / "manifest.json").write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
    _shipped.cache_clear()


def digest(text: str, length: int = 10) -> str:
    """A short hash of a text."""
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:length]


def _file_name(signature: str) -> str:
    return f"{signature.partition('|')[0]}-{digest(signature)}.jsonl"


@lru_cache(maxsize=64)  # a link can name any number of signatures
def _shipped(folder: Path, signature: str) -> dict[str, str]:
    """As JSON, since a page needs one dataset's results, and all would be slow to read."""
    files = (dataset / _file_name(signature) for dataset in folder.glob("*"))
    texts = (file.read_text(encoding="utf-8") for file in files if file.is_file())
    return {key: result for text in texts for key, result in _ROW.findall(text)}


def _parsed(results: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Read as one document, the results share the strings of their keys."""
    members = ",".join(f"{json.dumps(key)}:{text}" for key, text in results)
    return json.loads(f"{{{members}}}")


def _cache_path() -> Path:
    return paths.home() / f"cache-{FORMAT}.sqlite"


@contextmanager
def _cache() -> Iterator[sqlite3.Connection]:
    try:
        paths.home().mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(_cache_path(), timeout=30)) as database, database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS results "
                "(signature TEXT, key TEXT, value TEXT, PRIMARY KEY (signature, key))"
            )
            yield database
    except (OSError, sqlite3.Error) as error:
        raise StorageError(
            f"could not use the cache {_cache_path()}: {error}. "
            "Delete that file, or set SEMLENS_HOME to a folder that you can write to."
        ) from error
