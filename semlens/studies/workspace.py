"""All that one user has: a cache, a notebook, saved studies and runs, on disk or in memory."""

import io
import math
import re
import secrets
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Self, TypeAlias

from cachetools import LRUCache

from semlens import datasets
from semlens.base import paths
from semlens.base.progress import Progress, silent
from semlens.datasets import DATASETS
from semlens.errors import InputError, ModelError, StorageError
from semlens.metrics.base import Metric
from semlens.metrics.given import SAVED, column_metrics
from semlens.metrics.records import from_record, to_record
from semlens.notebook import (
    Export,
    FileNotebook,
    MemoryNotebook,
    Note,
    Notebook,
    corrected,
    import_notes,
    write_export,
)
from semlens.notebook.importing import preview_import
from semlens.pairs import Dataset
from semlens.parsers import get_parser
from semlens.runtime.background import BackgroundRuns, Run
from semlens.runtime.cache import FILE_NAME, Cache, DiskCache, MemoryCache
from semlens.studies import note_places
from semlens.studies.library import PREFIX, FolderLibrary, Library, MemoryLibrary
from semlens.studies.running import open_study, parsed, run_study
from semlens.studies.study import Study
from semlens.studies.study_file import pack_study, read_study

_VISIT_CACHE_BYTES, _VISIT_NOTEBOOK_BYTES = 8 << 20, 4 << 20
_VISIT_STUDIES, _VISIT_STUDY_BYTES = 3, 64 << 20
_VISIT_PATIENCE_SECONDS = 20
_VISIT_OPEN_PAIRS = 1_500
_OPEN_AT_ONCE = 8
_OPEN_PAIR_BYTES = 10_000  # a pair's scores and evidence in an open study
# Each with the revision of the cache at which it was read.
_OpenStudies: TypeAlias = LRUCache[tuple[Dataset, Hashable], tuple[object, Study]]
# Users share only finished studies of the built-in datasets, which hold nothing of theirs.
_SHARED: _OpenStudies = LRUCache(_OPEN_AT_ONCE)
_OPENING = threading.Lock()


class Workspace:
    """One user's work. Code reaches it only through the workspace that it is handed."""

    def __init__(
        self, cache: Cache, notebook: Notebook, library: Library, patience: float = math.inf
    ) -> None:
        self.cache, self.notebook, self.library = cache, notebook, library
        self.runs = BackgroundRuns(patience)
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

    @property
    def bytes_in_memory(self) -> int:
        """About how much would be lost with this object."""
        return 0

    @property
    def has_work_in_memory(self) -> bool:
        """Whether any of that was written or uploaded by the user."""
        return False

    def saved_study(self, name: str) -> Study | None:
        """The saved study of this name, if there is one."""
        return self.library.load(name) if name in self.library else None

    def add_study(self, study: Study) -> str:
        """Save a study under a new name, so that it replaces no other."""
        slug = "-".join(re.findall(r"[a-z0-9]+", study.dataset.about.title.lower()))[:40].strip("-")
        name = PREFIX + "-".join(filter(None, [slug, secrets.token_hex(3)]))
        self.library.save(name, study)
        with suppress(StorageError):  # a notebook that can't be used says so on every page
            note_places.attach_by_content(self.notebook, self.library, name)
        return name

    def add_study_file(self, content: bytes, source: str) -> str:
        """Save a study from another machine, with its notes."""
        study, notes = read_study(io.BytesIO(content), source, source)
        preview_import(self.notebook, notes)  # refuses faulty ones before anything is kept
        name = self.add_study(study)
        import_notes(self.notebook, (replace(note, dataset=name) for note in notes), "merge")
        return name

    def remove_study(self, name: str) -> None:
        """Delete a saved study and its notes."""
        if notes := self.notebook.notes(name):
            self.notebook.delete(notes)
        self.library.delete(name)
        self.runs.forget(name)
        with _OPENING:
            for key in [key for key in self._opened if key[0].about.name == name]:
                del self._opened[key]

    def save_note(self, note: Note) -> Note:
        """Store a note, unless its study has been deleted."""
        self._check_exists(note.dataset)
        return self.notebook.save(note)

    def tag_pairs(self, dataset: str, ids: Iterable[str], tag: str) -> None:
        """Add a tag to many pairs of a dataset, all or none."""
        self._check_exists(dataset)
        if not tag.strip():
            raise InputError("the tag is empty")
        self.notebook.tag(dataset, ids, tag)

    def _check_exists(self, name: str) -> None:
        if name not in DATASETS and name not in self.library:
            raise InputError("this study has been deleted, so nothing can be noted on it")

    def export_notebook(self) -> bytes:
        """Every note and saved slice, as one file."""
        notes = note_places.with_content(self.notebook.notes(), self.library)
        return write_export(Export(notes, self.notebook.slices()))

    def whole_study(self, dataset: Dataset, chosen: Mapping[str, Metric]) -> Study:
        """A dataset with the chosen metrics, all else that came with it, and its corrections."""
        name, metrics = dataset.about.name, dict(chosen)
        saved = self.saved_study(name)
        for column in column_metrics(dataset.columns, name):
            metrics.setdefault(column.name, column)
        for key, metric in saved.metrics.items() if saved else ():
            if saved and metrics.setdefault(key, metric).signature != metric.signature:
                record = to_record(metric) | {"name": SAVED + key}
                metrics[SAVED + key] = from_record(record, saved.scores[key], dataset)
        earlier = [saved] if saved else []
        study = open_study(dataset, metrics.values(), self.cache, earlier)
        both = zip(corrected(dataset, self.notebook.notes(name)).pairs, dataset.pairs, strict=True)
        if not (changed := tuple(new for new, old in both if new is not old)):
            return replace(study, corrections=None)
        on_graphs = [metric for metric in metrics.values() if metric.needs != "sentences"]
        corrections = open_study(replace(dataset, pairs=changed), on_graphs, self.cache, earlier)
        return replace(study, corrections=corrections)

    def packed(self, dataset: Dataset, chosen: Mapping[str, Metric]) -> bytes:
        """The whole study as a file, with the notes that the notebook has on it now."""
        notes = self.notebook.notes(dataset.about.name)
        return pack_study(self.whole_study(dataset, chosen), notes)

    def study_of(self, dataset: Dataset, metrics: Mapping[str, Metric]) -> Study:
        """A dataset with the scores known so far: the same object until there are more."""
        key = (
            dataset,
            tuple((name, metric.signature, metric.title) for name, metric in metrics.items()),
        )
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


class MemoryWorkspace(Workspace):
    """A visitor's workspace: empty at first, bounded in size, and never on the disk."""

    cache: MemoryCache
    notebook: MemoryNotebook
    library: MemoryLibrary

    def __init__(self) -> None:
        super().__init__(
            MemoryCache(_VISIT_CACHE_BYTES),
            MemoryNotebook(_VISIT_NOTEBOOK_BYTES),
            MemoryLibrary(_VISIT_STUDIES, _VISIT_STUDY_BYTES),
            _VISIT_PATIENCE_SECONDS,
        )
        self._opened = LRUCache(
            _VISIT_OPEN_PAIRS, lambda each: min(_VISIT_OPEN_PAIRS, len(each[1].dataset.pairs) + 100)
        )

    @property
    def bytes_in_memory(self) -> int:
        opened = _OPEN_PAIR_BYTES * sum(len(study.dataset.pairs) for _, study in self._opened_now())
        return self.cache.size + self.notebook.size + self.library.size + opened

    @property
    def has_work_in_memory(self) -> bool:
        return bool(self.library.size) or self.notebook.was_written

    def _opened_now(self) -> list[tuple[object, Study]]:
        with _OPENING:
            return list(self._opened.values())
