"""Charts as ECharts options, which draw on a canvas. Nothing here knows of Streamlit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from components.html.markup import tag
from components.html.metric_styles import Look
from semlens.export.figures.palette import RATING_COLOUR

Chart = dict[str, Any]
MOST_POINTS = 3_000
NEUTRAL = Look(RATING_COLOUR, "circle")
_JITTER = 0.04  # of the rating scale, either way
_FEW_LEVELS = 12
_FEW_POINTS = 200
_BINS = 40
_HOVER_CHARACTERS = 140
_WITHIN_REACH = {"borderWidth": 8, "borderColor": "transparent"}  # a rim that takes clicks too
_SYMBOLS = {
    "circle": "circle",
    "diamond": "diamond",
    "square": "rect",
    "triangle-up": "triangle",
    "triangle-down": "path://M0 0H2L1 2Z",
    "cross": "path://M1 0H2V1H3V2H2V3H1V2H0V1H1Z",
    "pentagon": "path://M50 0L100 38L81 100H19L0 38Z",
}


def has_levels(ratings: pd.Series) -> bool:
    """Whether ratings take so few values that their points would hide one another."""
    return 1 < ratings.nunique() <= min(_FEW_LEVELS, len(ratings) / 2)


def against_rating(frame: pd.DataFrame, values: pd.Series, look: Look, name: str = "") -> Chart:
    """A point per pair, and the mean along the ratings. `name` is the upright axis's."""
    frame = frame.assign(value=values).dropna(subset=["value", "gold"])
    steps = frame["gold"] if has_levels(frame["gold"]) or frame.empty else pd.cut(frame["gold"], 6)
    means = frame.groupby(steps.rename("step"), observed=True)[["gold", "value"]].mean()
    if len(frame) > MOST_POINTS:
        frame = frame.sample(MOST_POINTS, random_state=0)
    ratings = frame["gold"]
    spread = _JITTER * (ratings.max() - ratings.min()) if has_levels(ratings) else 0
    points = pd.DataFrame(
        {
            "across": ratings + np.random.default_rng(0).uniform(-spread, spread, len(frame)),
            "value": frame["value"].round(3),
            "rating": ratings.round(3),
            "pair": frame.index,
            "a": _shortened(frame["sentence_a"]),
            "b": _shortened(frame["sentence_b"]),
        }
    )
    size, opacity = (10, 0.7) if len(frame) < _FEW_POINTS else (6, 0.45)
    scatter = {
        "type": "scatter",
        "encode": {"x": "across", "y": "value"},
        "symbol": _SYMBOLS[look.shape],
        "symbolSize": size,
        "itemStyle": {"color": look.colour, "opacity": opacity, **_WITHIN_REACH},
        "selectedMode": "single",
        "clip": False,  # the outermost points lie on the edge
    }
    trend = {
        "type": "line",
        "data": means.to_numpy().tolist(),
        "lineStyle": {"color": "#7a7f88"},
        "showSymbol": False,
        "silent": True,
        "z": 3,
    }
    # Streamlit fills the braces with escaped text.
    hover = tag("b", name or "Score", " {@value}, rated {@rating}")
    return _chart(
        [scatter, trend],
        _axis("Rating", points["across"].min(), points["across"].max()),
        _axis(name, points["value"].min(), points["value"].max()) | {"splitNumber": 4},
        f"{hover}<br>A: {{@a}}<br>B: {{@b}}",
    ) | {"dataset": {"source": points.reset_index(drop=True)}}


def pair_at(chart: Chart, index: int) -> str:
    """The id behind a point of `against_rating`."""
    return chart["dataset"]["source"].at[index, "pair"]


def distribution(values: pd.Series, look: Look, span: tuple[float, float]) -> Chart:
    """A histogram of scores. Those of several metrics compare if they are given one span."""
    counts, edges = np.histogram(values.dropna(), _BINS, span)
    return histogram(counts.tolist(), look, (edges[0], edges[-1]), "Score")


def histogram(counts: Sequence[int], look: Look, span: tuple[float, float], name: str) -> Chart:
    """Bars for equal bins over a span."""
    edges = np.linspace(*span, len(counts) + 1)
    middles = ((edges[:-1] + edges[1:]) / 2).round(4).tolist()
    bars = {
        "type": "bar",
        "data": [list(each) for each in zip(middles, counts, strict=True)],
        "barWidth": "90%",
        "itemStyle": {"color": look.colour, "borderRadius": 0},
    }
    across = _axis(name, *span)
    return _chart([bars], across, {"splitNumber": 3, "minInterval": 1}, "{@[1]} pairs near {@[0]}")


def _axis(name: str, low: float, high: float) -> Chart:
    title = {"name": name, "nameLocation": "middle", "nameGap": 26}
    if not low < high:
        return title
    ends = {"showMinLabel": float(low).is_integer(), "showMaxLabel": float(high).is_integer()}
    return {**title, "min": float(low), "max": float(high), "axisLabel": ends}


def _chart(series: list[Any], across: Chart, upright: Chart, hover: str) -> Chart:
    plain = {"type": "value", "axisLine": {"show": False}, "axisTick": {"show": False}}
    wrapped = "max-width: 18rem; white-space: normal"
    return {
        "animation": False,
        "grid": {"left": 0, "right": 10, "top": 8, "bottom": 0},
        "xAxis": plain | across | {"splitLine": {"show": False}},
        "yAxis": plain | upright,
        "series": series,
        "tooltip": {"formatter": hover, "appendTo": "body", "extraCssText": wrapped},
    }


def _shortened(sentences: pd.Series) -> pd.Series:
    texts = sentences.fillna("").astype(str)
    return texts.where(texts.str.len() <= _HOVER_CHARACTERS, texts.str[:_HOVER_CHARACTERS] + "…")
