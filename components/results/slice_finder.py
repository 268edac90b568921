"""The slice finder's controls and findings."""

import streamlit as st

from components.html import metric_styles
from components.html.markup import aside, notice
from components.results import slice_tables
from components.shell.downloads import show_table
from components.state import address
from components.state.view import View
from semlens.analysis.slices import find_slices
from semlens.analysis.summary import resampling_units

_ALONE = "nobody"


def slice_finder(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        metric = st.selectbox(
            "Find where", format_func=metric_styles.title, **address.one_of("find", view.scored)
        )
        picked = st.selectbox(
            "Question",
            format_func=lambda name: (
                "is worst" if name == _ALONE else f"beats {metric_styles.title(name)}"
            ),
            label_visibility="hidden",
            **address.one_of("rival", [_ALONE, *(n for n in view.scored if n != metric)]),
        )
        size = st.number_input(
            "Fewest pairs in a slice", step=5, **address.number_from("size", 20, 5, 1000)
        )
    rival = None if picked == _ALONE else picked
    study = view.study
    search = find_slices(
        study.frame[view.scored],
        study.frame["gold"],
        view.members.loc[view.rows],
        metric,
        rival,
        groups=resampling_units(study.dataset),
        min_size=size,
    )
    aside(
        f"{search.tested:,} slices were tested: each tag and source, and each two of them. ",
        "A combination is listed only if it stands out within both its parts.",
    )
    if search.found.empty:
        notice("info", "No slice stands out at a false discovery rate of 5%.")
    else:
        show_table("Slices found", slice_tables.found_slices(view, search.found, metric, rival))
