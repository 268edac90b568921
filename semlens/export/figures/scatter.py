"""A metric's scores against the ratings, or another metric's, as an SVG for the HTML report."""

import math

import numpy as np
import pandas as pd
from markupsafe import Markup

from semlens.export.text import one_line, tag

MOST_POINTS = 1_500
_WIDTH, _HEIGHT = 250, 215
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 238, 8, 176
_FEW_VALUES = 12  # up to here, points are spread sideways so that they don't hide each other
_LONGEST_TITLE = 32


def scatter(x: pd.Series, y: pd.Series, x_title: str, y_title: str, colour: str) -> Markup | None:
    """A seeded sample of the pairs that have both numbers, on axes that span them all."""
    points = pd.DataFrame({"x": x, "y": y}).dropna()
    if points.empty:
        return None
    values = np.unique(points["x"])
    spread = 0.2 * np.diff(values).min() if is_spread(points["x"]) else 0.0
    across = _Axis(values[0] - spread, values[-1] + spread, _LEFT, _RIGHT)
    up = _Axis(points["y"].min(), points["y"].max(), _BOTTOM, _TOP)
    points = points.sample(min(len(points), MOST_POINTS), random_state=0)
    points["x"] += np.random.default_rng(0).uniform(-spread, spread, len(points))
    dots = (
        tag("circle", cx=f"{across.place(a):.1f}", cy=f"{up.place(b):.1f}", r=2)
        for a, b in points.itertuples(index=False)
    )
    x_title, y_title = one_line(x_title), one_line(y_title)
    short = x_title if len(x_title) <= _LONGEST_TITLE else x_title[: _LONGEST_TITLE - 1] + "…"
    return tag(
        "svg.scatter",
        tag("title", f"{y_title} against {x_title}"),
        (tag("path", d=f"M{_LEFT},{at:.1f}H{_RIGHT}") for at, _ in up.ticks()),
        (tag("text.y", text, x=_LEFT - 5, y=f"{at + 4:.1f}") for at, text in up.ticks()),
        (tag("text", text, x=f"{at:.1f}", y=_BOTTOM + 15) for at, text in across.ticks()),
        tag("text", short, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 6),
        tag("g", dots, fill=colour, fill_opacity=0.35 if len(points) > 200 else 0.75),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
    )


def is_spread(x: pd.Series) -> bool:
    """Whether points are moved sideways from these values."""
    return 1 < x.nunique() <= _FEW_VALUES and x.count() > 2 * x.nunique()


class _Axis:
    """A span of values on any scale, laid between two places in the picture."""

    def __init__(self, low: float, high: float, start: float, end: float) -> None:
        margin = 0.04 * (high - low) or abs(low) / 2 or 1
        self.low, self.high, self.start, self.end = low - margin, high + margin, start, end

    def place(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self) -> list[tuple[float, str]]:
        """The places of a few round values, with their labels."""
        rough = (self.high - self.low) / 6
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.place(count * step), f"{count * step:g}") for count in counts]
