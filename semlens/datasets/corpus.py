"""The declaration of a built-in dataset."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from semlens.base.progress import Progress, silent
from semlens.datasets.sources import CorpusFile
from semlens.pairs import About, Dataset, Pair
from semlens.parsers import get_parser
from semlens.parsers.parsing import with_graphs
from semlens.runtime.cache import NO_CACHE, Cache


@dataclass(frozen=True)
class Corpus:
    """`read` gets the texts of `files`, in their order. A `parsed` corpus gets our graphs."""

    about: About
    files: Sequence[CorpusFile]
    read: Callable[..., Iterable[Pair]]
    parsed: bool = False

    def on_disk(self) -> bool:
        """Whether it opens without a network."""
        return all(file.on_disk() for file in self.files)

    def load(self, progress: Progress = silent, cache: Cache = NO_CACHE) -> Dataset:
        """Its pairs, downloaded on first use. `cache` keeps any parses that we don't ship."""
        task, texts = f"Fetching {self.about.name}", []
        for done, file in enumerate(self.files):
            if not file.on_disk():
                progress(task, done, len(self.files))
                texts.append(file.read())
                progress(task, done + 1, len(self.files))
            else:
                texts.append(file.read())
        pairs = list(self.read(*texts))
        if self.parsed:
            pairs = with_graphs(pairs, get_parser(), cache, progress, self.about.language)
        return Dataset(self.about, tuple(pairs))


def without_comments(block: str) -> str:
    """A graph's text without the `# ::` lines above it."""
    lines = (line.rstrip() for line in block.splitlines() if not line.startswith("#"))
    return "\n".join(lines).strip()
