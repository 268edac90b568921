"""All that one user has: a cache, a notebook, saved studies and runs, on disk or in memory."""

import io
import re
import secrets
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Self, TypeAlias

from cachetools import LRUCache

from semlens import datasets
from semlens.base import paths
from semlens.base.progress import Progress, silent
from semlens.errors import ModelError
from semlens.metrics.base import Metric
from semlens.notebook import FileNotebook, MemoryNotebook, Note, Notebook, import_notes
from semlens.notebook.importing import preview_import
from semlens.pairs import Dataset
from semlens.parsers import get_parser
from semlens.runtime.background import BackgroundRuns, Run
from semlens.runtime.cache import FILE_NAME, Cache, DiskCache, MemoryCache
from semlens.studies.library import PREFIX, FolderLibrary, Library, MemoryLibrary
from semlens.studies.running import open_study, parsed, run_study
from semlens.studies.study import Study
from semlens.studies.study_file import pack_study, read_study

_VISIT_CACHE_BYTES, _VISIT_NOTEBOOK_BYTES, _VISIT_STUDIES = 8 << 20, 4 << 20, 3
_OPEN_AT_ONCE = 8
# Each with the revision of the cache at which it was read.
_OpenStudies: TypeAlias = LRUCache[tuple[Dataset, Hashable], tuple[object, Study]]
# Users share only finished studies of the built-in datasets, which hold nothing of theirs.
_SHARED: _OpenStudies = LRUCache(_OPEN_AT_ONCE)
_OPENING = threading.Lock()


class Workspace:
    """One user's work. Code reaches it only through the workspace that it is handed."""

    def __init__(self, cache: Cache, notebook: Notebook, library: Library) -> None:
        self.cache, self.notebook, self.library = cache, notebook, library
        self.runs = BackgroundRuns()
        self._opened: _OpenStudies = LRUCache(_OPEN_AT_ONCE)

    @classmethod
    def local(cls, warn: Callable[[str], None] = lambda _: None) -> Self:
        """The workspace in SEMLENS_HOME. `warn` hears once of a cache that can't be used."""
        home = paths.home()
        return cls(
            DiskCache(home / FILE_NAME, warn),
            FileNotebook(home / "notebook.sqlite"),
            FolderLibrary(home / "studies"),
        )

    @classmethod
    def in_memory(cls) -> Self:
        """An empty workspace of bounded size, none of which reaches the disk."""
        return cls(
            MemoryCache(_VISIT_CACHE_BYTES),
            MemoryNotebook(_VISIT_NOTEBOOK_BYTES),
            MemoryLibrary(_VISIT_STUDIES),
        )

    def saved_study(self, name: str) -> Study | None:
        """The saved study of this name, if there is one."""
        return self.library.load(name) if name in self.library else None

    def add_study(self, study: Study) -> str:
        """Save a study under a new name, so that it replaces no other and inherits no notes."""
        slug = "-".join(re.findall(r"[a-z0-9]+", study.dataset.about.title.lower()))[:40].strip("-")
        name = PREFIX + "-".join(filter(None, [slug, secrets.token_hex(3)]))
        self.library.save(name, study)
        return name

    def add_study_file(self, content: bytes, source: str) -> str:
        """Save a study from another machine, with its notes."""
        study, notes = read_study(io.BytesIO(content), source, source)
        preview_import(self.notebook, notes)  # refuses faulty ones before anything is kept
        name = self.add_study(study)
        import_notes(self.notebook, (replace(note, dataset=name) for note in notes))
        return name

    def remove_study(self, name: str) -> None:
        """Delete a saved study and its notes."""
        for note in self.notebook.notes(name):
            self.notebook.save(Note(name, note.pair, revision=note.revision))
        self.library.delete(name)

    def packed(self, study: Study) -> bytes:
        """A study as a file, with the notes that the notebook has on it now."""
        return pack_study(study, self.notebook.notes(study.dataset.about.name))

    def study_of(self, dataset: Dataset, metrics: Mapping[str, Metric]) -> Study:
        """A dataset with the scores known so far: the same object until there are more."""
        key = dataset, tuple((name, metric.signature) for name, metric in metrics.items())
        # While a run writes to the cache, it would be read again at every click.
        revision = None if dataset.about.name in self.runs.running() else self.cache.revision
        with _OPENING:
            read_at, study = _SHARED.get(key) or self._opened.get(key) or (None, None)
        if study is None or (read_at != revision and not study.is_finished):
            saved = self.saved_study(dataset.about.name)
            study = open_study(dataset, metrics.values(), self.cache, [saved] if saved else [])
            is_shared = study.is_finished and datasets.is_built_in(dataset)
            with _OPENING:
                (_SHARED if is_shared else self._opened)[key] = revision, study
        return study

    def start_run(self, dataset: Dataset, metrics: Iterable[Metric]) -> Run:
        """Complete a dataset's scores in the background."""
        about = dataset.about
        return self.runs.start(about.name, about.title, partial(self.complete, dataset, [*metrics]))

    def complete(
        self, dataset: Dataset, metrics: Iterable[Metric], progress: Progress = silent
    ) -> None:
        """Run a study and, if it is a saved one, add the new scores to its file."""
        name = dataset.about.name
        saved = self.saved_study(name)
        study = run_study(dataset, metrics, self.cache, progress, earlier=[saved] if saved else [])
        if saved := self.saved_study(name):  # unless it was deleted meanwhile
            progress("Saving the study", 0, 0)
            own = saved.dataset
            if study.dataset is not dataset:
                own = parsed(own, get_parser(), self.cache)
            # A metric that the file has keeps its settings there.
            kept = saved.metrics | study.metrics | saved.metrics
            self.library.save(name, open_study(own, kept.values(), self.cache, [saved, study]))
        if study.failed:
            causes = ((study.metrics[each].title, cause) for each, cause in study.failed.items())
            raise ModelError(" ".join(f"{title} was not computed: {why}" for title, why in causes))
