"""Rows from a sheet of an XLSX workbook."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from semlens.base import limits
from semlens.base.lookup import look_up
from semlens.datasets.tables import Row, Table
from semlens.datasets.user_files.headers import TOP_ROWS, check_shape, to_table
from semlens.datasets.user_files.synonyms import names_both_sides
from semlens.errors import InputError

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_COMPRESSION = 100  # an archive that swells more is no table that someone typed
_HARMLESS_BYTES = 5 * 1024 * 1024
_EXCEL_ROWS = 1_048_576
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def list_sheets(content: bytes, source: str) -> list[str]:
    """The names of the sheets that hold cells, hidden ones last."""
    with _opened(content, source) as sheets:
        return list(sheets)


def read_sheet(content: bytes, source: str, header: bool | None, name: str | None) -> Table:
    """The named sheet, or else the first that looks most like a table of pairs."""
    with _opened(content, source) as sheets:
        if name is None:
            promise = {title: _promise(sheet, source) for title, sheet in sheets.items()}
            chosen = max(promise, key=promise.__getitem__)
            rivals = [t for t in promise if t != chosen and promise[t] == promise[chosen]]
        else:
            chosen, rivals = name, []
        rows = list(_rows(look_up("sheet", chosen, sheets), source))
    table = to_table(rows, source, header)
    if not rivals:
        return table
    warning = f"{source}: read the sheet {chosen!r}, not {str(rivals)[1:-1]}; choose with --sheet"
    return replace(table, warnings=(*table.warnings, warning))


@contextmanager
def _opened(content: bytes, source: str) -> Iterator[dict[str, Any]]:
    import openpyxl  # slow to import, and most files are text

    if content.startswith(_OLD_EXCEL):
        cause = "it is an old .xls workbook, or has a password; save it as plain .xlsx or as CSV"
        raise InputError(cause, source=source)
    try:
        _refuse_bomb(content, source)
        with warnings.catch_warnings():
            # It warns of each style and extension that it would lose in saving the workbook.
            warnings.filterwarnings("ignore", module="openpyxl")
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
            with closing(book):
                sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
                yield {sheet.title: sheet for sheet in sheets}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets out whatever zipfile, zlib and the XML parser raise
        cause = f"it is not an XLSX workbook, or is damaged ({str(error)[:100]}); save it again"
        raise InputError(cause, source=source) from error


def _refuse_bomb(content: bytes, source: str) -> None:
    """The directory can be trusted: zipfile unpacks no more of a member than it declares."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise zipfile.BadZipFile("it is compressed in a way that no spreadsheet uses")
    unpacked = sum(member.file_size for member in members)
    if unpacked > (most := limits.unpacked_bytes(limits.FILE_BYTES)):
        reason = f"more than the limit of {most >> 20} MB"
    elif unpacked > max(_HARMLESS_BYTES, _MOST_COMPRESSION * len(content)):
        reason = f"more than the limit of {_MOST_COMPRESSION} times its size"
    else:
        return
    cause = f"it would unpack to {unpacked >> 20:,} MB, {reason}; save the sheet as CSV"
    raise InputError(cause, source=source)


def _promise(sheet: Any, source: str) -> tuple[bool, bool, bool]:
    top = list(islice(_rows(sheet, source), TOP_ROWS))
    is_table = any(sum(map(bool, row.cells)) > 1 for row in top)
    return is_table, sheet.sheet_state == "visible", any(names_both_sides(r.cells) for r in top)


def _rows(sheet: Any, source: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare one cell, and some a million rows
    seen = 0
    for line, cells in enumerate(islice(sheet.iter_rows(), _EXCEL_ROWS), 1):
        texts = ["" if cell.value is None else _shown(cell) for cell in cells]
        while texts and not texts[-1].strip():
            texts.pop()
        seen += len(cells)
        check_shape(len(texts), seen, source, line)
        if texts:
            yield Row(texts, line)


def _shown(cell: Any) -> str:
    """A cell as Excel shows it, but never rounded to the decimals on display."""
    value = cell.value
    if isinstance(value, str):
        text = _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value)
        return text.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return str(value)
    style = cell.number_format
    if style.endswith("%"):
        return f"{100 * value:.15g}%"
    digits = str(value) if isinstance(value, int) else f"{value:.15g}"
    return digits.zfill(len(style)) if set(style) == {"0"} else digits
