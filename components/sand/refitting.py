"""The parts of the SAND page that need pairs: refitting, and relatedness against similarity."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from components.html import marks, metric_styles
from components.html.glossary import term
from components.html.markup import aside, join, notice, number, sentence, show, table, tag
from components.results import charts, pair_lists, plots
from components.shell import progress_bars, sidebar
from components.shell.downloads import show_table
from components.state import address
from semlens.base import profile
from semlens.datasets.corpora.semrel import SPLITS, semrel
from semlens.errors import SemlensError
from semlens.metrics import METRICS
from semlens.metrics.sand.features import MEANINGS, SEVEN
from semlens.metrics.sand.metric import Sand
from semlens.metrics.sand.regressors import PAPER_REGRESSORS
from semlens.pairs import Pair
from semlens.reports import paper
from semlens.reports.sand_report import feature_tables, figures, refit

_LISTED = 8
_COMPARED = ("sbert", "sand")


def refit_lab(language: str) -> None:
    """Tick features and pick a regressor, and the result follows."""
    if not _splits_are_here(language):
        return
    with st.container(horizontal=True, gap="medium"):
        help_ = "\n\n".join(f"**{name}**: {meaning}" for name, meaning in MEANINGS.items())
        ticked = st.pills(
            "Features",
            selection_mode="multi",
            wrap=True,
            help=help_,
            **address.some_of("features", SEVEN, SEVEN),
        )
        regressor = st.segmented_control(
            "Regressor",
            format_func=PAPER_REGRESSORS.__getitem__,
            required=True,
            **address.one_of("regressor", list(PAPER_REGRESSORS), Sand(language).regressor),
        )
    if not ticked:
        notice("info", "Tick at least one feature.")
        return
    split = SPLITS[language][-1]
    with st.spinner("Fitting on the train split"):
        predicted = _predicted(language, tuple(name for name in SEVEN if name in ticked), regressor)
    held = _tables(language)[split]
    found = figures(predicted, held)
    result = marks.estimate(
        "sand", found["spearman"], found["spearman_interval"], why="all predictions are the same"
    )
    show(
        table(
            [
                join(
                    term("Spearman"),
                    f" on the {len(held):,} {split} pairs, with its ",
                    term("95% interval"),
                )
            ],
            [[result]],
            "refit",
        )
    )
    aside("Predicted against rated. Click a point to open its pair.")
    elsewhere = _in_dataset(f"semrel-{language}")
    chart = charts.against_rating(held, predicted, metric_styles.look("sand"), "Predicted")
    plots.pair_plot(chart, "refit", "Predicted against rated", elsewhere)
    st.subheader("The largest errors", anchor=False)
    errors = (predicted - held["gold"]).sort_values(key=abs, ascending=False).head(_LISTED)
    params = {**elsewhere, "list": "picked", "picked": list(errors.index)}
    rows = (
        [
            *pair_lists.opening_cells(
                Pair(str(id_), *held.loc[id_, ["sentence_a", "sentence_b"]]), params
            ),
            *(
                tag("td.number", number(value, ".2f"))
                for value in (held.at[id_, "gold"], predicted[id_])
            ),
            tag("td.number", tag("b", number(error, "+.2f"))),
        ]
        for id_, error in errors.items()
    )
    show_table(
        "Largest errors", table(["Pair", "Sentences", "Rated", "Predicted", "Error"], rows, "pairs")
    )


def against_similarity() -> None:
    """The sts16 pairs that SAND puts furthest from their ratings of similarity."""
    if not (view := sidebar.paper_view(_COMPARED)):
        return
    for kind, heading in (
        ("above", "Related, though not alike"),
        ("below", "Alike, though SAND sees little relation"),
    ):
        st.subheader(heading, anchor=False)
        listed = pair_lists.by_error(view, "sand", kind)
        params = {
            **listed.params,
            **_in_dataset(paper.DATASET),
            "metrics": [*METRICS],
            "n": str(_LISTED),
        }
        pair_lists.show_pairs(view, listed._replace(params=params), list(_COMPARED), _LISTED)


def _in_dataset(name: str) -> address.Params:
    """A link's way into another dataset, without this visit's filters."""
    return {
        **dict.fromkeys([*address.FILTERS, "metrics", "graphs"]),
        "dataset": name,
        "why": "sand",
    }


def _splits_are_here(language: str) -> bool:
    if profile.current().fixed_models:
        notice("info", "Refitting needs SemRel's train split, which a public server may not hold.")
        return False
    corpora = [semrel(language, split) for split in SPLITS[language]]
    if all(corpus.on_disk() for corpus in corpora):
        return True
    slot = st.empty()
    with slot.container(horizontal=True, vertical_alignment="center"):
        notice(
            "info", "Fitting needs SemRel's ratings, which are downloaded once from their authors."
        )
        if not st.button("Download them", type="primary"):
            return False
    try:
        with progress_bars.progress_bar() as progress:
            for corpus in corpora:
                corpus.load(progress)
    except SemlensError as error:
        notice("error", sentence(error))
        return False
    slot.empty()
    return True


@lru_cache(maxsize=2)
def _tables(language: str) -> dict[str, pd.DataFrame]:
    return feature_tables(Sand(language))


@lru_cache(maxsize=32)
def _predicted(language: str, features: tuple[str, ...], regressor: str) -> pd.Series:
    return refit(_tables(language), features, regressor, language)[SPLITS[language][-1]]
