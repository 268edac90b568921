"""From a table and its layout to pairs, row for row."""

import difflib
import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from semlens.base import limits
from semlens.base.languages import ENGLISH
from semlens.datasets.tables import Table, column_name, told_apart
from semlens.datasets.user_files.cells import read_numbers
from semlens.datasets.user_files.layout import ROLES, Layout, guess_scale
from semlens.errors import InputError
from semlens.pairs import About, Dataset, Pair

_WARNINGS_OF_A_KIND = 5
_LISTED_HEADINGS = 40


@dataclass(frozen=True)
class UserFile:
    """A table as it was read, its pairs row for row, and what the user should hear about them.

    `columns` holds the scores of each column that is taken as a metric, by pair id.
    """

    table: Table
    dataset: Dataset
    has_sentences: bool
    has_graphs: bool
    warnings: tuple[str, ...] = ()
    columns: dict[str, dict[str, float | None]] = field(default_factory=dict)


def to_user_file(table: Table, layout: Layout, language: str = ENGLISH) -> UserFile:
    """The pairs of a table. A bad row keeps its place, and costs no other."""
    limits.check_pairs(len(table.rows), table.source)
    layout = _checked(table, layout)
    faults = {index: row.fault for index, row in enumerate(table.rows) if row.fault}
    textless = _textless(table, layout)  # such as a row of totals
    warnings = [*table.warnings, *_placed(table, faults), *_placed(table, textless)]
    ids, repeats = _ids(table, layout.id)
    warnings += _placed(table, repeats)
    golds: list[float | None] = [None] * len(ids)
    scale = None
    if layout.gold:
        scale = layout.scale or guess_scale(table, layout.gold)
        golds, causes = read_numbers(table.column(layout.gold), table.decimal_comma)
        warnings += _placed(table, causes, "the rating {}, so the pair counts as unrated")
        golds = [None if index in textless else gold for index, gold in enumerate(golds)]
        warnings += _placed(table, _outside(golds, scale))
    columns = {}
    for heading in layout.metrics:
        scores, causes = read_numbers(table.column(heading), table.decimal_comma)
        if not any(score is not None for score in scores):
            example = next((f": {cause}" for cause in causes.values()), "")
            cause = f"the column {heading!r} can't be a metric (--metric-column) without numbers"
            raise InputError(cause + example, source=table.source)
        columns[heading] = dict(zip(ids, scores, strict=True))
        lost = {n: f"{c}, so the pair has no score for {heading!r}" for n, c in causes.items()}
        warnings += _placed(table, lost)
    pairs = _pairs(table, layout, ids, golds)
    has_graphs = bool(layout.amr_a and layout.amr_b)
    has_sentences = not has_graphs or any(pair.sentence_a and pair.sentence_b for pair in pairs)
    about = About(table.source, PurePath(table.source).name, scale=scale, language=language)
    dataset = Dataset(about, pairs)
    return UserFile(table, dataset, has_sentences, has_graphs, tuple(warnings), columns)


def _checked(table: Table, layout: Layout) -> Layout:
    """The layout with each heading as the table spells it, if it is one that can be used."""
    roles: dict[str, Any] = {
        role: _heading(table, name, f"--{role.replace('_', '-')}")
        for role in ROLES
        if (name := getattr(layout, role))
    }
    if not ({"sentence_a", "sentence_b"} <= roles.keys() or {"amr_a", "amr_b"} <= roles.keys()):
        cause = (
            f"it needs the columns sentence_a and sentence_b, or amr_a and amr_b, but {_has(table)}"
            ". Name yours with --sentence-a and --sentence-b, or --amr-a and --amr-b (see also "
            "--header, --no-header and --sheet), or give two parallel files with --text or --amr"
        )
        raise InputError(cause, source=table.source, line=table.line)
    for a, b in (("sentence_a", "sentence_b"), ("amr_a", "amr_b")):
        if a in roles and roles[a] == roles.get(b):
            raise InputError(f"the column {roles[a]!r} is both {a} and {b}", source=table.source)
    if layout.scale and not -math.inf < layout.scale[0] < layout.scale[1] < math.inf:
        low, high = layout.scale
        raise InputError(f"the scale (--scale) must run from low to high, not {low:g} to {high:g}")
    metrics = dict.fromkeys(_heading(table, name, "--metric-column") for name in layout.metrics)
    if roles.get("gold") in metrics:
        # The only column of numbers is guessed to be the rating, until it is named as a metric.
        roles["gold"] = None
    slices = dict.fromkeys(_heading(table, name, "--slice-column") for name in layout.slices)
    free = tuple(name for name in slices if name not in {*metrics, *roles.values()})
    return replace(layout, **roles, metrics=tuple(metrics), slices=free)


def _heading(table: Table, name: str, flag: str) -> str:
    if name in table.header:
        return name
    spellings = {column_name(heading): heading for heading in reversed(table.header)}
    if column_name(name) in spellings:
        return spellings[column_name(name)]
    near = difflib.get_close_matches(column_name(name), spellings, n=1)
    hint = f" Did you mean {spellings[near[0]]!r}?" if near else ""
    cause = f"there is no column {name!r} for {flag}.{hint} The file {_has(table)}"
    raise InputError(cause, source=table.source, line=table.line)


def _has(table: Table) -> str:
    listed = ", ".join(repr(heading[:60]) for heading in table.header[:_LISTED_HEADINGS])
    more = len(table.header) - _LISTED_HEADINGS
    return f"has {listed}" + (f" and {more} more" if more > 0 else "")


def _ids(table: Table, heading: str | None) -> tuple[list[str], dict[int, str]]:
    """An id for each row, and by position a remark on each that had to be changed."""
    if heading is None:
        return [str(number) for number in range(1, len(table.rows) + 1)], {}
    given = [cell or f"row {number}" for number, cell in enumerate(table.column(heading), 1)]
    ids = told_apart(given)
    return ids, {
        index: f"an earlier pair has the id {old[:60]!r}, so this one is {new[:70]!r}"
        for index, (old, new) in enumerate(zip(given, ids, strict=True))
        if old != new
    }


def _outside(golds: list[float | None], scale: tuple[float, float] | None) -> dict[int, str]:
    low, high = scale or (-math.inf, math.inf)
    return {
        index: f"the rating {gold:g} is outside the scale of {low:g} to {high:g} (--scale)"
        for index, gold in enumerate(golds)
        if gold is not None and not low <= gold <= high
    }


def _placed(table: Table, causes: Mapping[int, str], wording: str = "{}") -> list[str]:
    """The first few causes, each with its line, and a count of the rest."""
    warnings = [
        str(InputError(wording.format(cause), source=table.source, line=table.rows[index].line))
        for index, cause in list(causes.items())[:_WARNINGS_OF_A_KIND]
    ]
    if len(causes) > len(warnings):
        warnings.append(f"{table.source}: and {len(causes) - len(warnings):,} more like that")
    return warnings


def _normalised(text: str) -> str:
    """Text that looks the same must score the same, be it typed on a Mac or copied from the web."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def _textless(table: Table, layout: Layout) -> dict[int, str]:
    headings = filter(None, (layout.sentence_a, layout.sentence_b, layout.amr_a, layout.amr_b))
    texts = zip(*map(table.column, headings), strict=True)
    return {
        index: "the row has no sentence or graph, so it gets no score and no rating"
        for index, (row, cells) in enumerate(zip(table.rows, texts, strict=True))
        if not (any(cells) or row.fault or row.graph_problem)
    }


def _pairs(
    table: Table, layout: Layout, ids: list[str], golds: list[float | None]
) -> tuple[Pair, ...]:
    def cells(heading: str | None) -> list[Any]:
        return list(map(_normalised, table.column(heading))) if heading else [None] * len(ids)

    headings = (layout.sentence_a, layout.sentence_b, layout.amr_a, layout.amr_b, layout.source)
    slices = {heading: table.column(heading) for heading in layout.slices}
    pairs = []
    for index, (row, a, b, amr_a, amr_b, source) in enumerate(
        zip(table.rows, *map(cells, headings), strict=True)
    ):
        if row.fault:
            pairs.append(Pair(ids[index], graph_problem=f"line {row.line}: {row.fault}"))
            continue
        if row.graph_problem:
            amr_a, amr_b = amr_a or None, amr_b or None
        pairs.append(
            Pair(
                *(ids[index], a, b, golds[index], amr_a, amr_b, source or ""),
                graph_problem=row.graph_problem,
                slices=tuple(f"{name}: {v[index]}" for name, v in slices.items() if v[index]),
            )
        )
    return tuple(pairs)
