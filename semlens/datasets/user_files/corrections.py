"""A layout as the user has corrected it, held against the table."""

import difflib
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from semlens.datasets.tables import Table, column_name
from semlens.datasets.user_files import synonyms
from semlens.datasets.user_files.layout import CONTRAST_ROLES, Layout, guess_layout
from semlens.datasets.user_files.scales import guess_scale
from semlens.errors import InputError

_LISTS = ("metrics", "lower", "raters", "slices", "texts")
_CONTRAST_NAMES = {"set": synonyms.SETS, "variant": synonyms.VARIANTS, "meaning": ("meaning",)}
_LISTED_HEADINGS = 40


def corrected_layout(table: Table, named: Layout) -> Layout:
    """The guess, with whatever is `named` in its place. A named column loses its guessed role."""
    guess, named = guess_layout(table), _as_spelled(table, named)
    in_roles = {name for role, name in named.roles.items() if role not in CONTRAST_ROLES}
    taken = in_roles.union(named.metrics, named.lower, named.raters, named.texts)
    changes: dict[str, Any] = {
        role: None
        for role, name in guess.roles.items()
        if name in {*taken, *named.roles.values()}
        or (name in named.slices and role not in CONTRAST_ROLES)
    }
    if named.roles.keys() & CONTRAST_ROLES:
        changes |= _contrast_by_name(table, {*taken, *named.roles.values()})
    changes |= named.roles
    for key in _LISTS:
        guessed = (name for name in getattr(guess, key) if name not in {*taken, *named.slices})
        changes[key] = getattr(named, key) or tuple(guessed)
    if named.raters:
        changes |= {"gold": named.gold, "rater": named.rater}
    elif named.gold or named.rater:
        changes["raters"] = ()
    layout = replace(guess, **changes)
    return replace(layout, scale=named.scale or guess_scale(table, *layout.rated))


def checked_layout(table: Table, layout: Layout) -> Layout:
    """The layout with each heading as the table spells it, if it is one that can be used."""
    layout = _as_spelled(table, layout)
    metrics = tuple(dict.fromkeys((*layout.metrics, *layout.lower)))
    if layout.gold in metrics:
        # The only column of numbers is guessed to be the rating, until it is named as a metric.
        layout = replace(layout, gold=None)
    _check_sides(table, layout)
    _check_ratings(table, layout)
    if (layout.set or layout.variant) and not layout.meaning:
        cause = "contrast sets need a column that says whether each pair's meaning is kept or"
        cause += f" changed; name it with {table.controls('meaning')}"
        raise InputError(cause, source=table.source)
    in_roles = (name for role, name in layout.roles.items() if role not in CONTRAST_ROLES)
    taken = {*in_roles, *metrics, *layout.raters}
    slices, texts = (
        tuple(name for name in names if name not in taken)
        for names in (layout.slices, layout.texts)
    )
    return replace(layout, metrics=metrics, slices=slices, texts=texts)


def find_heading(table: Table, name: str) -> str | None:
    """A heading as the table spells it, if it has that column."""
    if name in table.header:
        return name
    return next((each for each in table.header if column_name(each) == column_name(name)), None)


def heading_for(table: Table, name: str, control: str) -> str:
    """The heading that the user named for a control, or an error that suggests the nearest."""
    if heading := find_heading(table, name):
        return heading
    spellings = {column_name(each): each for each in reversed(table.header)}
    near = difflib.get_close_matches(column_name(name), spellings, n=1)
    hint = f" Did you mean {spellings[near[0]]!r}?" if near else ""
    cause = f"there is no column {name!r} for {table.controls(control)}.{hint}"
    raise InputError(
        f"{cause} The file has {headings(table)}", source=table.source, line=table.line
    )


def headings(table: Table) -> str:
    """A table's headings, for a message."""
    listed = ", ".join(repr(heading[:60]) for heading in table.header[:_LISTED_HEADINGS])
    more = len(table.header) - _LISTED_HEADINGS
    return listed + (f" and {more} more" if more > 0 else "")


def _as_spelled(table: Table, layout: Layout) -> Layout:
    spelled: dict[str, Any] = {
        role: heading_for(table, name, role) for role, name in layout.roles.items()
    }
    for key in _LISTS:
        spelled[key] = tuple(
            dict.fromkeys(heading_for(table, n, key) for n in getattr(layout, key))
        )
    return replace(layout, **spelled)


def _contrast_by_name(table: Table, taken: Iterable[str]) -> dict[str, str]:
    """Once one column of a contrast study is named, the others are known by their names alone."""
    free = [heading for heading in reversed(table.header) if heading not in taken]
    return {
        role: heading
        for role, names in _CONTRAST_NAMES.items()
        for heading in free
        if synonyms.bare(heading) in names
    }


def _check_sides(table: Table, layout: Layout) -> None:
    roles, control = layout.roles, table.controls
    if not ((layout.sentence_a and layout.sentence_b) or (layout.amr_a and layout.amr_b)):
        cause = (
            "it needs the columns sentence_a and sentence_b, or amr_a and amr_b, but has "
            f"{headings(table)}. Name yours with {control('sentence_a')} and "
            f"{control('sentence_b')}, or {control('amr_a')} and {control('amr_b')} (see also "
            f"{control('header')}, and for a workbook {control('sheet')}), or give two parallel "
            f"files with {control('text_files')}"
        )
        raise InputError(cause, source=table.source, line=table.line)
    for a, b in (("sentence_a", "sentence_b"), ("amr_a", "amr_b")):
        if a in roles and roles[a] == roles.get(b):
            cause = f"the column {roles[a]!r} is given for both {control(a)} and {control(b)}"
            raise InputError(cause, source=table.source)


def _check_ratings(table: Table, layout: Layout) -> None:
    control = table.controls
    if layout.scale and not -math.inf < layout.scale[0] < layout.scale[1] < math.inf:
        low, high = layout.scale
        cause = f"the scale ({control('scale')}) must run from low to high"
        raise InputError(f"{cause}, not {low:g} to {high:g}")
    if layout.raters and (other := "gold" if layout.gold else "rater" if layout.rater else ""):
        cause = f"with {control('raters')}, a pair's rating is the mean of those columns"
        raise InputError(f"{cause}; leave out {control(other)}", source=table.source)
