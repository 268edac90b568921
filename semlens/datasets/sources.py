"""Files of public corpora, pinned to a commit of their authors' repository and a checksum."""

import hashlib
import json
import os
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from semlens.base import paths
from semlens.base.progress import Progress, silent
from semlens.errors import DownloadError

_ORIGIN = "https://raw.githubusercontent.com"
_SOURCES = json.loads(Path(__file__).with_name("sources.json").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class CorpusFile:
    """A file in one of the repositories of sources.json."""

    source: str
    path: str

    @property
    def address(self) -> str:
        """Its place below the origin, a mirror and the cache alike."""
        entry = _SOURCES[self.source]
        return f"{entry['repository']}/{entry['commit']}/{self.path}"

    def on_disk(self) -> bool:
        """Whether it can be read without a network."""
        return any(path.is_file() for path in self._local_paths())

    def stamp(self) -> Hashable:
        """A value that changes whenever any copy on this computer does."""
        stats = {path: path.stat() if path.is_file() else None for path in self._local_paths()}
        return tuple((path, s and (s.st_size, s.st_mtime_ns)) for path, s in stats.items())

    def read(self, progress: Progress = silent) -> str:
        """Its text, downloaded on first use."""
        return self.content(progress).decode("utf-8-sig")

    def content(self, progress: Progress = silent) -> bytes:
        """Its bytes, downloaded on first use."""
        checksum = _SOURCES[self.source]["sha256"][self.path]
        cached, *mirrored = self._local_paths()
        for path in (cached, *mirrored):
            if path.is_file():
                content = _content(path)
                if hashlib.sha256(content).hexdigest() == checksum:
                    return content
        if mirrored:
            fault = "does not match its checksum" if mirrored[0].is_file() else "does not exist"
            raise DownloadError(f"{mirrored[0]} {fault}; check SEMLENS_MIRROR")

        from semlens.base.downloads import download  # pooch is slow to import

        url = f"{_mirror().rstrip('/') or _ORIGIN}/{quote(self.address)}"
        return download(url, cached, checksum, progress).read_bytes()

    def _local_paths(self) -> list[Path]:
        folders = [paths.home() / "corpora"]
        if _mirror() and not _mirror().startswith(("http://", "https://")):
            folders.append(Path(_mirror()).expanduser())
        return [folder / self.address for folder in folders]


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise DownloadError(f"could not read {path}: {error.strerror}") from error


def _mirror() -> str:
    return os.environ.get("SEMLENS_MIRROR", "")
