"""One pair of a dataset: its scores, its graphs, the evidence, and the user's notes."""

import streamlit as st

from components.html import metric_styles
from components.html.markup import as_text, notice, sentence, show, stack, tag
from components.pair import evidence, score_cards
from components.pair.pager import pager
from components.results import pair_lists
from components.sand.refitting import with_fit
from components.shell.frame import start_page
from components.shell.runs import offer_compute
from components.shell.sidebar import choose_view, stop_if_empty
from components.state import address, session
from components.state.view import View
from components.your_work.note_editor import note_editor
from semlens.analysis.diagnosis import findings
from semlens.reports.report import provenance
from semlens.studies.remarks import parser_cautions


@st.fragment  # so that paging leaves the sidebar alone
def show_pair(view: View, listed: pair_lists.PairList, first: str) -> None:
    session.redraw_if_ended()
    study = view.study
    id_ = address.read("id") if address.read("id") in study.frame.index else first
    pair = study.pair(id_)
    with st.container(horizontal=True, vertical_alignment="bottom", key="pager"):
        st.title(as_text(f"Pair {id_}"), anchor=False, width="content")
        pager(listed, pair)

    scores = {name: study.score(name, id_) for name in study.metrics}
    places = score_cards.standings(study, pair, scores)
    finding, *details = findings(
        pair, study.metrics, scores, study, language=view.about.language
    ) or [""]
    each = (score_cards.score_card(study.metrics[n], scores[n], places.get(n)) for n in scores)
    cards = score_cards.cards(score_cards.rating_card(study, pair), each)
    show(
        stack(
            tag("p.lead", finding),
            score_cards.pair_text(pair),
            score_cards.other_texts(pair),
            [cards, metric_styles.signatures(view.signatures)],
            " ".join(details),
        )
    )

    note = view.notes.get(id_)
    corrected = study.dataset is not view.published and bool(note and (note.amr_a or note.amr_b))
    if (pair.amr_a or pair.amr_b) and (metric := evidence.choose_graph_metric(study.metrics)):
        evidence.show_graphs(pair, metric, scores[metric.name], corrected=corrected)
    mine = " Your corrections to this pair's graphs are in use." if corrected else ""
    cautions = parser_cautions(view.about, pair)
    show(
        stack(
            *(tag("div.notice.caution", sentence(each), role="note") for each in cautions),
            tag("p.aside", provenance(view.about), mine),
            [tag("span.chip", name) for name in view.slices_of(id_)],
        )
    )

    evidence.why_this_score(pair, study.metrics, scores)
    note_editor(view, id_)


start_page("Pair")
with st.container():
    if (view := choose_view()) is None:
        st.stop()
    view = with_fit(view)
    listed, asked = pair_lists.named_in_url(view), address.read("id")
    if asked in view.study.frame.index:
        offer_compute(view.study)
    else:
        stop_if_empty(view)
        if asked:
            missing = f"{view.about.title} has no pair “{asked}”."
            notice("caution", f"{missing} This is the first of the list.")
        asked = str((view.rows if listed.values.empty else listed.values.index)[0])
show_pair(view, listed, asked)
