"""Each metric's colour and shape, the same on every page."""

from collections.abc import Iterable
from typing import NamedTuple

import streamlit as st
from markupsafe import Markup

from components.html.glossary import term
from components.html.markup import as_text, tag, tip
from semlens.export.figures.palette import colour
from semlens.metrics import METRICS, described

_SHAPES = ("circle", "diamond", "square", "triangle-up", "cross", "triangle-down", "pentagon")


class Look(NamedTuple):
    colour: str
    shape: str


def look(name: str) -> Look:
    if name in METRICS:
        return Look(colour(name), _SHAPES[list(METRICS).index(name) % len(_SHAPES)])
    # A user's own metrics take their looks in the order in which this visit meets them.
    extras = st.session_state.setdefault("extra metrics", {})
    place = extras.setdefault(name, len(extras))
    return Look(colour(name, place), _SHAPES[-1 - place % len(_SHAPES)])


def title(name: str) -> str:
    return described(name).label


def option(name: str) -> str:
    """A metric's title where Streamlit reads Markdown."""
    return as_text(described(name).label)


def marker(name: str, style: str = "", explanation: str | None = None) -> Markup:
    fill, shape = look(name)
    return tag(f"i.marker.{shape}", style=f"--metric:{fill};{style}", data_tip=explanation)


def label(name: str, text: str | None = None) -> Markup:
    """A metric's marker and title, with its definition as a tooltip."""
    metric = described(name)
    trained = tag("small", " ", term("trained")) if metric.trained and not text else None
    return tag("span.metric", marker(name), tip(text or metric.title, metric.summary), trained)


def signatures(lines: Iterable[str], *, folded: bool = True) -> Markup:
    """What goes under a table."""
    listed = (tag("code", line) for line in lines)
    heading = tag("summary", term("signature", "Signatures"))
    return tag("details.signatures", heading, listed, open=None if folded else "")
