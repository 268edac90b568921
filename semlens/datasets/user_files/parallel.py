"""Two parallel files as one table, with a sentence on each line."""

from typing import NamedTuple

from semlens.base.wording import counted
from semlens.datasets.tables import Row, Table
from semlens.datasets.user_files.sizes import collect_rows
from semlens.errors import InputError


class Text(NamedTuple):
    """A file's name and its text."""

    source: str
    text: str


def read_parallel_text(a: Text, b: Text) -> Table:
    """Line by line. A line that is blank in both files is no pair."""
    ours, theirs = (side.text.removesuffix("\n").split("\n") for side in (a, b))
    # Blank lines at the end are no sentences, unless the other file has sentences there.
    counts = [len(side.text.rstrip().split("\n")) if side.text.strip() else 0 for side in (a, b)]
    if max(counts) > min(len(ours), len(theirs)) or not all(counts):
        raise InputError(unequal(a.source, b.source, counts[0], counts[1], "line"))
    filled = (
        Row([one.strip(), other.strip()], line)
        for line, (one, other) in enumerate(zip(ours, theirs, strict=False), 1)
        if one.strip() or other.strip()
    )
    rows = collect_rows(filled, a.source)
    warnings: tuple[str, ...] = ()
    if counts[0] != counts[1]:
        cause = unequal(a.source, b.source, counts[0], counts[1], "line")
        warnings = (f"{cause}. The blank lines that end one were read as empty sentences",)
    return Table(a.source, ["sentence_a", "sentence_b"], rows, None, False, warnings=warnings)


def unequal(a: str, b: str, count_a: int, count_b: int, unit: str) -> str:
    """Why two files can't be paired in order."""
    cause = f"{a} has {counted(count_a, unit)} and {b} has {count_b:,}"
    return f"{cause}; they need the same number, and at least one"
