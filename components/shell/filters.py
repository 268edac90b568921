"""The sidebar's filters."""

import math

import pandas as pd
import streamlit as st

from components.html.markup import aside
from components.state import address
from components.state.view import View
from semlens.analysis import tagging

_RATING_STEPS = 20


def filter_rows(whole: View) -> pd.Index:
    """The ids of the pairs that pass every filter."""
    frame = whole.frame
    kept = pd.Series(True, frame.index)
    with st.sidebar:
        sources = sorted(filter(None, frame["source"].unique()))
        offer = address.some_of("source", sources)
        if sources and (
            picked := st.multiselect("Source", placeholder="All", select_all=False, **offer)
        ):
            kept &= frame["source"].isin(picked)
        if (
            whole.about.scale
            and whole.about.scale[0] < whole.about.scale[1]
            and (span := _rating_span(*whole.about.scale))
        ):
            kept &= frame["gold"].between(*span)
        binding = address.bind(
            "search", address.read("search"), lambda text: {"search": text or None}
        )
        if text := st.text_input(
            "Search", placeholder="Text in either sentence", **binding
        ).strip():
            both = frame["sentence_a"].fillna("") + "\n" + frame["sentence_b"].fillna("")
            kept &= both.str.casefold().str.contains(text.casefold(), regex=False)
        tags = [name for name in whole.slice_names if not name.startswith(tagging.SOURCE)]
        if picked := st.multiselect(
            "Tags",
            placeholder="Any",
            select_all=False,
            help="A pair must have all the tags chosen. The Phenomena page gives their rules.",
            **address.some_of("tag", tags),
        ):
            kept &= whole.members[picked].all(axis=1)
        if not kept.all():
            aside(f"{kept.sum():,} of {len(kept):,} pairs pass.")
            offer_to_clear("sidebar")
    return frame.index[kept]


def offer_to_clear(place: str) -> None:
    cleared = dict.fromkeys(address.FILTERS)
    st.button("Clear the filters", key=f"clear-{place}", on_click=address.write, args=(cleared,))


def _rating_span(low: float, high: float) -> tuple[float, float] | None:
    whole = float(low), float(high)
    try:
        start, end = sorted(map(float, address.read("rating").split("_")))
    except ValueError:
        start, end = whole
    value = (start, end) if math.isfinite(start + end) and low <= start <= end <= high else whole

    def spell(span: tuple[float, float]) -> address.Params:
        return {"rating": None if tuple(span) == whole else f"{span[0]:g}_{span[1]:g}"}

    step = (high - low) / _RATING_STEPS
    span = st.slider(
        "Rating", *whole, step=step, format="%g", **address.bind("rating", value, spell)
    )
    return None if span == whole else span
