"""What every parser offers."""

from collections.abc import Sequence
from typing import Protocol

from semlens.amr.graph import Graph
from semlens.base.progress import Progress, silent
from semlens.errors import ParseFailure


class Parser(Protocol):
    """English sentences to graphs. Making one and reading its properties loads no weights."""

    @property
    def name(self) -> str:
        """What `--parser` calls it."""

    @property
    def title(self) -> str:
        """Its name in a sentence, such as "the built-in parser"."""

    @property
    def signature(self) -> str:
        """One line that changes whenever its graphs might."""

    @property
    def download_mb(self) -> int:
        """The size of its download, or 0."""

    def on_disk(self) -> bool:
        """Whether it parses without a download."""

    def fetch(self, progress: Progress = silent) -> None:
        """Download it, if need be."""

    def parse(self, sentences: Sequence[str]) -> list[Graph | ParseFailure]:
        """A graph or a stated failure for each sentence. Raises ModelError if it can't load."""
