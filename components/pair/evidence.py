"""One pair's aligned graphs, and the evidence behind each of its scores."""

from collections.abc import Mapping
from functools import partial

import streamlit as st
from markupsafe import Markup

from components.html import marks, metric_styles
from components.html.glossary import GLOSSARY, term
from components.html.markup import (
    as_text,
    aside,
    join,
    notice,
    number,
    sentence,
    show,
    table,
    tag,
    tip,
)
from components.pair import token_maps
from components.pair.graph_view import graph_view
from components.pair.lens_evidence import lens_evidence
from components.pair.sand_evidence import sand_evidence
from components.shell import progress_bars
from components.shell.downloads import offer_files, show_table
from components.state import address
from components.state.session import workspace
from semlens.amr.alignment import Alignment
from semlens.amr.alignment.ledger import format_credit
from semlens.analysis.aspects import aspect_scores
from semlens.analysis.diagnosis import diagnose_cosine, diagnose_tokens
from semlens.datasets.corpora import propbank
from semlens.errors import SemlensError
from semlens.export.figures.graphs import FIGURE_FORMATS, graph_figure
from semlens.metrics.base import Metric, Score
from semlens.metrics.bertscore import BertScore, TokenMatches
from semlens.metrics.graph_metric import GraphMetric, TripleMetric
from semlens.metrics.lens.metric import Lensmatch
from semlens.metrics.s2match import Graded, S2match
from semlens.metrics.s2match_context import S2matchContext
from semlens.metrics.sand.metric import Sand
from semlens.metrics.sbert import CosineParts
from semlens.metrics.scoring import explain_pair, stored_explanation
from semlens.metrics.vector_metric import VectorMetric
from semlens.pairs import Pair

_MOST_NEAR_MISSES = 12


def choose_graph_metric(metrics: Mapping[str, Metric]) -> GraphMetric | None:
    """The heading of the graphs, with the switch between the chosen graph metrics."""
    offered = {name: each for name, each in metrics.items() if isinstance(each, GraphMetric)}
    if not offered:
        aside("Choose a graph metric in the sidebar to see the two graphs.")
        return None
    return offered[_heading("The two graphs", "align", list(offered), help_=GLOSSARY["AMR"])]


def show_graphs(pair: Pair, metric: GraphMetric, score: Score) -> None:
    if score.value is None:
        notice("info", f"{metric.title} has no alignment to draw: {score.problem}")
        return
    sentences = pair.sentence_a or None, pair.sentence_b or None
    alignment = metric.explain(pair, score)
    graph_view(alignment, sentences, metric_title=metric.title, key="graphs")
    figure = partial(graph_figure, alignment, sentences, metric.title)
    files = {ending.upper(): (ending, partial(figure, ending)) for ending in FIGURE_FORMATS}
    offer_files(f"graphs {pair.id}", files, "Download the graphs")
    if isinstance(metric, TripleMetric) and metric.measure != "f1":
        aside(f"The ledger adds up to F. The score above is the {metric.measure}, as you chose.")
    if not propbank.FRAME_LIST.on_disk():
        _offer_glosses()


def why_this_score(pair: Pair, metrics: Mapping[str, Metric], scores: Mapping[str, Score]) -> None:
    """One metric's evidence at a time."""
    if not metrics:
        return
    scored = next((name for name in metrics if scores[name].value is not None), None)
    name = _heading("Why this score", "why", list(metrics), scored)
    metric, score = metrics[name], scores[name]
    if score.value is None:
        notice("info", f"{metric.title} has no score to explain: {score.problem}")
    elif isinstance(metric, Lensmatch):
        lens_evidence(metric.explain(pair, score), metric.signature)
    elif isinstance(metric, GraphMetric):
        if isinstance(metric, S2match):
            _graded_concepts(*metric.graded(pair, score), metric.threshold)
        elif isinstance(metric, S2matchContext):
            _graded_words(metric.graded(pair, score), metric.threshold)
        aside("The same alignment, one aspect of meaning at a time.")
        show_table(
            "Scores by aspect",
            join(
                _aspects(name, metric.explain(pair, score)),
                metric_styles.signatures([metric.signature]),
            ),
        )
    elif isinstance(metric, VectorMetric):
        _vector_evidence(pair, metric)
    elif isinstance(metric, Sand):
        sand_evidence(pair, metric, score)
    else:
        aside(f"{metric.title} came with the data, so there is no evidence to show.")


def _heading(
    title: str, param: str, names: list[str], default: str | None = None, help_: str | None = None
) -> str:
    """A section's heading, beside the switch of the metric that it shows."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(title, anchor=False, help=help_)
        if len(names) == 1:
            return names[0]
        return st.segmented_control(
            f"{title}, by metric",
            format_func=metric_styles.option,
            required=True,
            label_visibility="collapsed",
            wrap=True,
            **address.one_of(param, names, default),
        )


def _offer_glosses() -> None:
    if st.button(
        "Fetch PropBank's role glosses, to see them on hover",
        type="tertiary",
        icon=":material/download:",
    ):
        try:
            with progress_bars.progress_bar() as progress:
                propbank.load_frames(progress)
        except SemlensError as error:
            notice("error", sentence(error))
        else:
            st.rerun()


def _aspects(metric: str, alignment: Alignment) -> Markup:
    rows = (
        [
            tip(aspect.name.capitalize(), aspect.rule),
            *(
                [tag("td.absent", "not applicable: neither graph has any", colspan=4)]
                if aspect.f1 is None
                else [
                    tag(
                        "span.estimate",
                        tag("b", number(aspect.f1, ".2f")),
                        marks.bar(metric, aspect.f1),
                    ),
                    format_credit(aspect.matched),
                    aspect.total_a,
                    aspect.total_b,
                ]
            ),
        ]
        for aspect in aspect_scores(alignment)
    )
    counts = (join(term("triple", "Triples"), f" in {side}") for side in "AB")
    return table(["Aspect", term("F"), "Credit", *counts], rows)


def _graded_concepts(earned: list[Graded], missed: list[Graded], threshold: float) -> None:
    aside(
        "Two different concepts earn their ",
        term("cosine"),
        f" if it is above {threshold:g}, and half of it if either has a sense number.",
        "" if earned else " None did here.",
        "" if missed else " No unmatched concepts came near the threshold.",
    )
    rows = [[a, b, number(cosine), tag("b", number(credit))] for a, b, cosine, credit in earned]
    near = tag("span.absent", "near miss")
    rows += [[a, b, number(cosine), near] for a, b, cosine, _ in missed[:_MOST_NEAR_MISSES]]
    if rows:
        show_table(
            "Graded concepts", table(["Concept in A", "Concept in B", "Cosine", "Credit"], rows)
        )


def _graded_words(earned: list[Graded], threshold: float) -> None:
    aside(
        "Two different concepts earn the ",
        term("cosine"),
        f" of their words, as read in each sentence, if it is above {threshold:g}.",
        "" if earned else " None did here.",
    )
    if earned:
        rows = ([a, b, tag("b", number(credit))] for a, b, _, credit in earned)
        show_table("Graded words", table(["Node in A", "Node in B", "Credit"], rows))


def _vector_evidence(pair: Pair, metric: VectorMetric) -> None:
    explanation = stored_explanation(pair, metric, workspace().cache) or _explain_on_click(
        pair, metric
    )
    if isinstance(explanation, CosineParts):
        show(tag("p", diagnose_cosine(explanation)))
        if explanation.shares:
            aside(
                "The model averages its token vectors, so the ",
                term("cosine"),
                " is exactly the sum of these cells: one for each word of A with each word of B.",
            )
            show_table("Parts of the cosine", token_maps.cosine_shares(explanation))
        reason = (
            "A word's vector also carries its context"
            if explanation.shares
            else "This model does not average its token vectors, so the cosine does not split"
        )
        aside(
            f"{reason}. Here each word is left out in turn; the number is how far the cosine moves."
        )
        show(token_maps.left_out(explanation))
    elif isinstance(explanation, TokenMatches) and isinstance(metric, BertScore):
        show(tag("p", diagnose_tokens(explanation)))
        show_table("Token cosines", token_maps.token_matches(explanation))
        show_table(
            "BERTScore",
            join(
                token_maps.token_totals(explanation, metric),
                metric_styles.signatures([metric.signature]),
            ),
        )


def _explain_on_click(pair: Pair, metric: VectorMetric) -> object:
    cost = progress_bars.download_note([metric]) or "runs the model"
    slot = st.empty()
    if not slot.button(as_text(f"Explain {metric.title} ({cost})"), type="primary"):
        return None
    try:
        with progress_bars.progress_bar() as progress:
            explanation = explain_pair(pair, metric, workspace().cache, progress)
    except SemlensError as error:
        notice("error", sentence(error))
        return None
    slot.empty()
    return explanation
