"""Rate ten pairs blind, then see yourself among the metrics."""

import streamlit as st

from components.classroom import rating_game
from components.html.markup import aside, notice, show, tag
from components.shell.frame import start_page
from components.shell.sidebar import require_view
from components.state import address
from semlens.analysis.classroom import ROUND_PAIRS, round_of
from semlens.reports.report import provenance

start_page("Rate it yourself")
st.title("Rate it yourself", anchor=False)
view = require_view()
number = address.whole_number("round", 1, 1, 9999)
ids = round_of(view.frame, number)
if not ids:
    notice(
        "info",
        f"This needs {ROUND_PAIRS} pairs with sentences and ratings. "
        "Choose another dataset, or clear the filters.",
    )
elif mine := rating_game.ratings_in_url(len(ids)):
    rating_game.standings(view, ids, mine)
    show(
        tag(
            "a.button.primary",
            "Rate ten more →",
            href=address.href("Rate", {"round": str(number + 1)}),
        )
    )
else:
    rating_game.rating_form(view, ids)
aside(
    f"Round {number} of {view.about.title}: everyone with this link gets the same pairs. ",
    provenance(view.about),
)
