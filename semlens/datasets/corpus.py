"""The declaration of a built-in dataset."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from semlens.base.progress import Progress, silent
from semlens.datasets.sources import CorpusFile
from semlens.pairs import About, Dataset, Meaning, Pair
from semlens.parsers import get_parser
from semlens.parsers.parsing import with_graphs
from semlens.runtime.cache import NO_CACHE, Cache


@dataclass(frozen=True)
class Corpus:
    """A dataset's provenance, its files and their reader.

    `read` gets the texts of `files` in their order, and a workbook as bytes. A `parsed` corpus
    gets our graphs. `columns` are its authors' scores for other models, by heading: each file has
    a line for each pair. One that `has_sets` is a contrast study.
    """

    about: About
    files: Sequence[CorpusFile]
    read: Callable[..., Iterable[Pair]]
    parsed: bool = False
    columns: Mapping[str, CorpusFile] = field(default_factory=dict)
    has_sets: bool = False

    def on_disk(self) -> bool:
        """Whether it opens without a network."""
        return all(file.on_disk() for file in self._all_files)

    def load(self, progress: Progress = silent, cache: Cache = NO_CACHE) -> Dataset:
        """Its pairs, downloaded on first use. `cache` keeps any parses that we don't ship."""
        contents = self._fetch(progress)
        pairs = list(self.read(*(contents[file] for file in self.files)))
        if self.parsed:
            pairs = with_graphs(pairs, get_parser(), cache, progress, self.about.language)
        ids = [pair.id for pair in pairs]
        columns = {
            heading: dict(zip(ids, map(float, contents[file].split()), strict=True))
            for heading, file in self.columns.items()
        }
        return Dataset(self.about, tuple(pairs), columns)

    @property
    def _all_files(self) -> list[CorpusFile]:
        return [*self.files, *self.columns.values()]

    def _fetch(self, progress: Progress) -> dict[CorpusFile, str | bytes]:
        task, files = f"Fetching {self.about.name}", self._all_files
        contents: dict[CorpusFile, str | bytes] = {}
        for done, file in enumerate(files):
            report = silent if file.on_disk() else progress
            report(task, done, len(files))
            contents[file] = file.content() if file.path.endswith(".xlsx") else file.read()
            report(task, done + 1, len(files))
        return contents


def contrast_pair(
    group: str, variant: str, meaning: Meaning, a: str, b: str, slices: Iterable[str] = ()
) -> Pair:
    """A published row of a contrast set, with its variant and meaning as slices like a user's."""
    return Pair(
        f"{group}.{variant}",
        a.strip(),
        b.strip(),
        group=group,
        contrast=variant,
        meaning=meaning,
        slices=(f"variant: {variant}", f"meaning: {meaning}", *slices),
    )


def without_comments(block: str) -> str:
    """A graph's text without the `# ::` lines above it."""
    lines = (line.rstrip() for line in block.splitlines() if not line.startswith("#"))
    return "\n".join(lines).strip()
