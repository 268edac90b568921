"""A table as data, and how its numbers read whatever the format."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

from semlens.export.text import one_line

MISSING = "–"
PRINT_DECIMALS, TERMINAL_DECIMALS = 3, 4
_LARGEST_IN_FULL = 1e9
_EMS_OF_A_MARK = 0.4


class Figure(NamedTuple):
    """A number with what qualifies it.

    A note of its sheet explains the `mark`. `published` is a paper's figure, as printed there.
    `form` is a format such as ".1%" for the value and its interval; CSV ignores it.
    """

    value: float | None
    interval: Sequence[float] | None = None
    mark: str = ""
    published: str = ""
    form: str = ""


Cell = str | int | float | Figure | None


@dataclass(frozen=True)
class Sheet:
    """A table that can be written in any format. All its text is taken literally."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    signatures: Sequence[str] = ()

    def __post_init__(self) -> None:
        for place, row in enumerate(self.rows, 1):
            if len(row) != len(self.header):
                raise ValueError(
                    f"row {place} of “{self.title}” has {len(row)} cells, "
                    f"and the header {len(self.header)}"
                )

    @property
    def columns(self) -> list[list[Cell]]:
        return [[row[place] for row in self.rows] for place in range(len(self.header))]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds no words."""
        return [
            not any(isinstance(cell, str) and cell for cell in column) for column in self.columns
        ]

    @property
    def mark_ems(self) -> list[float]:
        """For each column, the room that its longest mark needs, so that its digits line up."""
        marks = ([c.mark for c in column if isinstance(c, Figure)] for column in self.columns)
        return [round(_EMS_OF_A_MARK * max(map(len, each), default=0), 1) for each in marks]


class Shown(NamedTuple):
    """A cell in words. `aside` is its interval and the published figure, in their brackets."""

    text: str
    aside: str = ""
    mark: str = ""


def shown(cell: Cell, decimals: int = PRINT_DECIMALS, minus: str = "−") -> Shown:
    """How a cell reads.

    >>> shown(Figure(-0.25, (-0.5, 0.125), "*"))
    Shown(text='−0.250', aside='[−0.500, 0.125]', mark='*')
    """
    if isinstance(cell, str):
        return Shown(one_line(cell))
    if not isinstance(cell, Figure):
        return Shown(number(cell, decimals).replace("-", minus))

    def written(value: float | None, places: int) -> str:
        form = cell.form or f".{places}f"
        return MISSING if is_missing(value) else format(value, f"z{form}").replace("-", minus)

    bounds = ", ".join(written(bound, PRINT_DECIMALS) for bound in cell.interval or ())
    aside = bounds and f"[{bounds}]", cell.published and f"({one_line(cell.published)})"
    return Shown(written(cell.value, decimals), " ".join(filter(None, aside)), one_line(cell.mark))


def number(value: float | None, decimals: int = PRINT_DECIMALS) -> str:
    """A number on any scale. None that isn't 0 is rounded to 0.

    >>> number(0.5), number(12000), number(0.00002), number(None)
    ('0.500', '12,000', '2.00e-05', '–')
    """
    if value is None or is_missing(value):
        return MISSING
    if isinstance(value, Integral):
        return f"{value:,}"
    in_full = value == 0 or 10**-decimals <= abs(value) < _LARGEST_IN_FULL
    return f"{value:z,.{decimals}f}" if in_full else f"{value:.2e}"


def is_missing(value: float | None) -> bool:
    return value is None or math.isnan(value)
