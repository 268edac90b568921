"""Rows from JSON Lines, or from one JSON list of objects."""

import json
import re
from typing import Any

from semlens.datasets.tables import Row, Table
from semlens.datasets.user_files.headers import name_columns
from semlens.datasets.user_files.sizes import check_shape
from semlens.errors import InputError

_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')


def is_json(text: str, source: str) -> bool:
    return _extension(source) in ("jsonl", "ndjson", "json") or bool(_OPENING.match(text))


def read_json(text: str, source: str) -> Table:
    """A column for each key. In a list, an object's number stands in for its line."""
    items, fault, line = _parsed(text) if text.lstrip().startswith("[") else (None, "", None)
    if fault and _extension(source) != "jsonl":
        raise InputError(f"it is {fault}", source=source, line=line)
    check_shape(len(items) if items else text.count("\n"), 0, source)
    if items:
        parsed = [(item, "", number) for number, item in enumerate(items, 1)]
    else:
        lines = enumerate(text.split("\n"), 1)
        parsed = [(*_parsed(line)[:2], number) for number, line in lines if line.strip()]
    records = [
        (value, number, "")
        if isinstance(value, dict)
        else ({}, number, f"the line is {fault or 'not a JSON object'}")
        for value, fault, number in parsed
    ]
    keys = list(dict.fromkeys(key for record, _, _ in records for key in record))
    if not keys:
        _, line, fault = records[0] if records else ({}, None, "")
        cause = f"{fault or 'it is empty'}; JSON Lines has one object for each pair on each line"
        raise InputError(cause, source=source, line=line)
    check_shape(len(records), len(keys), source)
    rows = [Row([as_cell(r.get(key)) for key in keys], line, fault) for r, line, fault in records]
    return Table(source, name_columns(list(map(as_cell, keys)), len(keys)), rows, rows[0].line)


def as_cell(value: object) -> str:
    """A value as text. A list of one is its item, and any other list or object is JSON."""
    if isinstance(value, list) and len(value) == 1:
        (value,) = value
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode()  # JSON can spell half a character


def _parsed(text: str) -> tuple[Any, str, int | None]:
    """A value, or what is wrong and on which line."""
    try:
        return json.loads(text), "", None
    except (ValueError, RecursionError) as error:
        return None, f"not JSON: {getattr(error, 'msg', error)}", getattr(error, "lineno", None)


def _extension(source: str) -> str:
    return source.lower().removesuffix(".gz").rpartition(".")[2]
