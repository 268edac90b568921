"""A typed pair, and which metrics it fools."""

from collections.abc import Mapping

import streamlit as st

from components.html import metric_styles
from components.html.glossary import term
from components.html.markup import aside, notice, number, show, table, tag
from components.pair import score_cards
from components.sandbox import scoring
from components.shell.downloads import show_table
from components.state import address
from semlens.analysis.classroom import HIGH, LOW, Split, split_of
from semlens.metrics.base import Metric
from semlens.pairs import Pair
from semlens.parsers.cautions import cautions
from semlens.studies.attempts import SIDES, Attempt
from semlens.studies.study import Study

_MEANINGS = {"different": "They mean different things", "same": "They mean the same"}
_BEST, _KEPT = "pairs that split the metrics", 5


def entry_form(attempt: Attempt) -> bool:
    """Whether the writer says that the sentences mean the same."""
    meaning = "same" if address.read("meaning") == "same" else "different"
    shown = {"a": attempt.a, "b": attempt.b, "meaning": meaning}
    if st.session_state.get("fool shown") != shown or "fool-a" not in st.session_state:
        st.session_state["fool shown"] = shown
        st.session_state.update({f"fool-{name}": text for name, text in shown.items()})

    def submit() -> None:
        address.write({name: st.session_state[f"fool-{name}"].strip() for name in shown})

    with st.form("fool", border=False):
        for side in SIDES:
            st.text_input(f"Sentence {side.upper()}", key=f"fool-{side}", autocomplete="off")
        st.radio(
            "To you",
            list(_MEANINGS),
            format_func=_MEANINGS.__getitem__,
            horizontal=True,
            key="fool-meaning",
        )
        st.form_submit_button("Try it", type="primary", on_click=submit)
    return meaning == "same"


def verdict(pair: Pair, same_meaning: bool, metrics: Mapping[str, Metric], peers: Study) -> None:
    scores = {
        name: scoring.known_score(pair, metric) or scoring.new_score(pair, metric)
        for name, metric in metrics.items()
    }
    ranks = score_cards.percentiles(peers, scores)
    split = split_of(ranks, same_meaning)
    if ranks:
        show(tag("p.lead", _said(split), role="status"))
    show(
        score_cards.cards(
            score_cards.score_card(m, scores[n], ranks.get(n)) for n, m in metrics.items()
        ),
        metric_styles.signatures(metric.signature for metric in metrics.values()),
    )
    attempt = Attempt(pair.sentence_a or "", pair.sentence_b or "")
    for side in SIDES if pair.amr_a and pair.amr_b else ():
        for caution in cautions(attempt.sentence(side)):
            notice("caution", f"Sentence {side.upper()}: {caution}.")
    aside(
        f"A metric calls a pair different below the {LOW}th ",
        term("percentile"),
        f" of {peers.dataset.about.title}, and alike above the {HIGH}th. The graphs are "
        "machine-made, so you may have fooled the parser instead: ",
        tag("a", "see why in the sandbox", href=address.href("Sandbox", attempt.params())),
        ".",
    )
    if split.fooled and split.right:
        best = st.session_state.setdefault(_BEST, {}) | {attempt: split}
        st.session_state[_BEST] = dict(sorted(best.items(), key=lambda each: -each[1].gap)[:_KEPT])


def best_so_far() -> None:
    if best := st.session_state.get(_BEST):
        st.header("Your widest splits", anchor=False)
        rows = (
            [
                tag(
                    "td.sentences",
                    tag(
                        "a",
                        tag("span", attempt.a),
                        tag("span", attempt.b),
                        href=address.href("Sandbox", attempt.params()),
                    ),
                ),
                tag("td.fooled", tag("p.legend", map(metric_styles.label, split.fooled))),
                tag("td.number", number(split.gap, ".0f")),
            ]
            for attempt, split in best.items()
        )
        show_table(
            "Widest splits", table(["Pair", "Fooled", "Gap in percentiles"], rows, "pairs.history")
        )


def _said(split: Split) -> str:
    fooled, right = (", ".join(map(metric_styles.title, names)) for names in split[:2])
    if fooled and right:
        return f"A split, {split.gap:.0f} percentiles wide. You fooled {fooled}, but not {right}."
    if fooled:
        return f"You fooled {fooled}, and no metric got it right. Can you split them?"
    return "No metric was fooled. Try again."
