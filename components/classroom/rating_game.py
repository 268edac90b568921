"""Rating ten pairs blind, and then one's place among the metrics."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from components.html import marks, metric_styles
from components.html.glossary import term
from components.html.markup import aside, join, lead, notice, number, show, table, tag, typeset
from components.pair import score_cards
from components.results import pair_lists
from components.shell.downloads import show_table
from components.state import address
from components.state.view import View
from semlens.analysis.statistics.correlation import correlate
from semlens.reports.report import raters

_STEPS = "012345"
_SCALES = {
    "similarity": "how alike their meanings are: 0 is completely different, and 5 is the same",
    "relatedness": "how closely they are related: 0 is not at all, and 5 is as closely as can be",
}
_YOU, _UNFINISHED = "You", "ratings left out"


def ratings_in_url(count: int) -> list[int] | None:
    digits = address.read("mine")
    return [*map(int, digits)] if len(digits) == count and set(digits) <= set(_STEPS) else None


def rating_form(view: View, ids: Sequence[str]) -> None:
    lead(f"Rate these {len(ids)} pairs by {_SCALES[view.about.rated_for]}.")
    aside("You see the others' ratings and the scores only afterwards.")
    keys = [f"rating-{view.about.name}-{id_}" for id_ in ids]
    with st.form("ratings", border=False), st.container(key="ratings"):
        for place, (id_, key) in enumerate(zip(ids, keys, strict=True), 1):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                show(score_cards.pair_text(view.study.pair(id_)))
                st.segmented_control(f"Pair {place}", list(_STEPS), key=key)
        if left_out := st.session_state.pop(_UNFINISHED, None):
            notice("caution", f"Still to be rated: pair {', '.join(left_out)}.")
        st.form_submit_button("Show how I did", type="primary", on_click=_submit, args=(keys,))


def standings(view: View, ids: Sequence[str], mine: Sequence[int]) -> None:
    frame = view.study.frame.loc[list(ids), ["gold", *view.scored]].assign(**{_YOU: mine})
    found = {
        name: correlate(frame[name], frame["gold"], "spearman") for name in (_YOU, *view.scored)
    }
    ranked = pd.Series(found, dtype=float).sort_values(ascending=False, kind="stable")
    if pd.isna(own := ranked[_YOU]):
        lead("Your ratings, or the others', are all the same, so they put the pairs in no order.")
    else:
        lead(
            f"You follow {raters(view.about)} with a Spearman of {typeset(own, '.2f')}. That is "
            f"place {(ranked > own).sum() + 1} of {ranked.count()}, among you and the metrics."
        )

    def standing(name: str, figure: float) -> list[object]:
        label = tag("mark.you", _YOU) if name == _YOU else metric_styles.label(name)
        bar = marks.bar(None if name == _YOU else name, figure) if figure == figure else None
        return [label, tag("span.estimate", tag("b", number(figure, ".2f")), bar)]

    rows = (standing(str(name), figure) for name, figure in ranked.items())
    show_table(
        "Standings",
        join(table(["Rater", term("Spearman")], rows), metric_styles.signatures(view.signatures)),
    )
    aside("Ten pairs are very few: another round can give another order.")
    st.header("Pair by pair", anchor=False)
    pairs = (
        [
            *pair_lists.opening_cells(view.study.pair(str(id_)), {}),
            tag("td.number", tag("b", int(row[_YOU]))),
            tag("td.number", number(row["gold"], ".3g")),
            *(tag("td.number", number(row[name], ".2f")) for name in view.scored),
        ]
        for id_, row in frame.sort_values("gold", kind="stable").iterrows()
    )
    rating = f"Rating, of {view.about.scale[1]:g}" if view.about.scale else "Rating"
    header = ["Pair", "Sentences", "You, of 5", rating, *map(metric_styles.label, view.scored)]
    show_table("Your ratings", table(header, pairs, "pairs.scored"))


def _submit(keys: Sequence[str]) -> None:
    given = [st.session_state[key] for key in keys]
    if all(given):
        address.write({"mine": "".join(given)})
    else:
        st.session_state[_UNFINISHED] = [str(at) for at, each in enumerate(given, 1) if not each]
