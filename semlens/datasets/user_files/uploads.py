"""From the files that a user gives to one table."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from semlens.base import text_files
from semlens.datasets.tables import Table
from semlens.datasets.user_files import parallel, published, workbooks
from semlens.datasets.user_files.cells import is_graph
from semlens.datasets.user_files.delimited import read_delimited
from semlens.datasets.user_files.headers import TOP_ROWS
from semlens.datasets.user_files.json_lines import is_json, read_json
from semlens.datasets.user_files.synonyms import names_both_sides
from semlens.errors import InputError

Kind = Literal["text", "amr"]


@dataclass(frozen=True)
class Upload:
    """A file, from a browser or from disk. Messages call it by its `name`."""

    name: str
    content: bytes = field(repr=False)


def from_disk(path: Path | str) -> Upload:
    return Upload(str(path), text_files.read_bytes(Path(path)))


def sheet_names(upload: Upload) -> list[str]:
    """The sheets of a workbook. Any other file has none."""
    text_files.check_size(len(upload.content), upload.name)
    is_workbook = workbooks.is_workbook(upload.content)
    return workbooks.list_sheets(upload.content, upload.name) if is_workbook else []


def read_upload(
    first: Upload,
    second: Upload | None = None,
    *,
    kind: Kind | None = None,
    ratings: Upload | None = None,
    header: bool | None = None,
    sheet: str | None = None,
) -> Table:
    """One file of pairs, or two parallel files of that `kind`. What is None is guessed."""
    for upload in filter(None, (first, second, ratings)):
        text_files.check_size(len(upload.content), upload.name)
    if sheet is not None and not workbooks.is_workbook(first.content):
        raise InputError("it is no XLSX workbook, so it has no sheets", source=first.name)
    if second is None:
        table = published.recognised(_one_file(first, header, sheet), ratings is not None)
    else:
        table = _two_files(_text(first), _text(second), kind)
    if ratings is None:
        return table
    return published.with_ratings(table, _text(ratings).text, ratings.name)


def _one_file(upload: Upload, header: bool | None, sheet: str | None) -> Table:
    if workbooks.is_workbook(upload.content):
        return workbooks.read_sheet(upload.content, upload.name, header, sheet)
    source, text = _text(upload)
    if is_json(text, source):
        return read_json(text, source)
    table = read_delimited(text, source, header)
    has_pairs = names_both_sides(table.header) or any(
        sum(map(is_graph, row.cells)) > 1 for row in table.rows[:TOP_ROWS]
    )
    if not has_pairs and parallel.holds_graphs(text):
        cause = (
            "it holds PENMAN graphs, not pairs; give a second file to pair them with (--amr A B)"
        )
        raise InputError(cause, source=source)
    return table


def _two_files(a: parallel.Text, b: parallel.Text, kind: Kind | None) -> Table:
    if kind is None:
        graphs = [side for side in (a, b) if parallel.holds_graphs(side.text)]
        if len(graphs) == 1:
            other = b if graphs[0] is a else a
            cause = f"{graphs[0].source} holds PENMAN graphs and {other.source} does not"
            raise InputError(f"{cause}; give two files of graphs, or two of sentences")
        kind = "amr" if graphs else "text"
    return (parallel.read_parallel_graphs if kind == "amr" else parallel.read_parallel_text)(a, b)


def _text(upload: Upload) -> parallel.Text:
    if workbooks.is_workbook(upload.content):
        cause = "it is a workbook, which is read alone; parallel files and ratings are plain text"
        raise InputError(cause, source=upload.name)
    return parallel.Text(upload.name, text_files.decode(upload.content, upload.name))
