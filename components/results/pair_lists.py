"""Ordered lists of pairs, named by URL parameters so that the Pair page can walk the same list."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from markupsafe import Markup

from components.html import marks, metric_styles
from components.html.glossary import term
from components.html.markup import Content, join, number, table, tag
from components.shell.downloads import show_table
from components.state import address
from components.state.view import View
from semlens.analysis.disagreement import disagreement
from semlens.errors import InputError
from semlens.export.tables.sheets import Cell, Column, Drawn, Heading, Sheet
from semlens.pairs import Pair
from semlens.reports.report import provenance

PAPER_METRICS = ("s2match", "sbert", "bertscore")
LENGTH = {"default": 10, "low": 1, "high": 200}
PARAMS = ("list", "over", "n", "by", "slice", "picked")
PAIR_HEADER: Sequence[Heading] = (
    "Pair",
    Column("Sentences", "page"),
    Column("Sentence A", "file"),
    Column("Sentence B", "file"),
)


class PairList(NamedTuple):
    """`values` are what the ids are ordered by, and `page` is where the list is shown."""

    title: str
    values: pd.Series
    page: str
    params: address.Params
    measure: Content = None


def compared(view: View) -> list[str]:
    """The metrics whose disagreement is measured: the paper's three, unless others are chosen."""
    return address.chosen("over", view.scored, default_compared(view))


def default_compared(view: View) -> list[str]:
    in_paper = [name for name in view.scored if name in PAPER_METRICS]
    return in_paper if len(in_paper) > 1 else view.scored


def variances(view: View) -> pd.Series:
    names = compared(view)
    return view.once(
        ("variances", *names), lambda: disagreement(view.z.loc[view.rows, names]).dropna()
    )


def errors(view: View, metric: str) -> pd.Series:
    return (view.z[metric] - view.z["gold"]).loc[view.rows].dropna()


def by_variance(view: View, kind: str) -> PairList:
    """The "most" or "least" disputed pairs, or "all" from the most."""
    ordered = variances(view).sort_values(ascending=kind == "least", kind="stable")
    titles = {"most": "most disagreement", "least": "least disagreement", "all": "by disagreement"}
    params = {
        "list": kind,
        "over": address.read_all("over") or None,
        "n": address.read("n") or None,
    }
    shown = ordered if kind == "all" else ordered.head(_length())
    return PairList(titles[kind], shown, "Disagreement", params, term("variance", "Variance"))


def by_error(view: View, metric: str, kind: str) -> PairList:
    """The pairs that a metric puts furthest "above" or "below" their rating."""
    ordered = errors(view, metric).sort_values(ascending=kind == "below", kind="stable")
    params = {"list": kind, "by": metric, "n": address.read("n") or None}
    title = f"{metric_styles.title(metric)} furthest {kind} the rating"
    return PairList(
        title, ordered.head(_length()), "Disagreement", params, term("signed error", "Error")
    )


def of_slice(view: View, parts: list[str], metric: str) -> PairList:
    """The pairs in all these slices, from the metric's largest error down."""
    inside = view.members.reindex(view.rows, columns=parts, fill_value=False).all(axis=1)
    values = errors(view, metric).reindex(view.rows[inside])
    ordered = values.sort_values(ascending=False, key=abs, kind="stable")
    params = {"list": "slice", "slice": parts, "by": metric}
    return PairList(
        " and ".join(parts), ordered, "Phenomena", params, term("signed error", "Error")
    )


def worst_graphs(view: View) -> PairList:
    try:
        worst = view.parser_scores["worst"]
    except InputError:  # no gold graph can be read, as the Overview says
        worst = []
    ordered = pd.Series({each["id"]: each["f1"] for each in worst}, dtype=float)
    return PairList("the worst graphs", ordered, "", {"list": "worst"})


def noted(view: View) -> PairList:
    ids = view.rows[view.rows.isin(list(view.notes))]
    return PairList(
        "your notebook", pd.Series(index=ids, dtype=float), "Notebook", {"list": "notes"}
    )


def named_in_url(view: View) -> PairList:
    """The list that the user came from, or else all the pairs that pass the filters."""
    kind, metric = address.read("list"), address.read("by")
    if kind in ("most", "least", "all") and len(compared(view)) > 1:
        return by_variance(view, kind)
    if kind in ("above", "below") and metric in view.scored:
        return by_error(view, metric, kind)
    if kind == "slice" and metric in view.scored:
        return of_slice(view, address.read_all("slice"), metric)
    if kind == "picked":
        ids = [id_ for id_ in address.read_all("picked") if id_ in view.rows]
        return PairList(
            "the largest errors",
            pd.Series(index=ids, dtype=float),
            "SAND",
            {"language": view.about.language},
        )
    if kind == "worst" and "smatch" in view.scored:
        return worst_graphs(view)
    if kind == "notes":
        return noted(view)
    return PairList(view.about.title, pd.Series(index=view.rows, dtype=float), "", {})


def pair_cells(pair: Pair, params: address.Params) -> list[Cell]:
    """A row's cells under PAIR_HEADER: the id and the sentences, which both open the pair."""
    link = address.href("Pair", {**params, "id": pair.id})
    texts = [text for text in (pair.sentence_a, pair.sentence_b) if text] or ["(graphs only)"]
    sentences = (tag("span", text, dir="auto") for text in texts)
    return [
        Drawn(pair.id, tag("a", pair.id, href=link, tabindex=-1)),
        Drawn("", tag("td.sentences", tag("a", sentences, href=link))),
        pair.sentence_a,
        pair.sentence_b,
    ]


def opening_cells(pair: Pair, params: address.Params) -> list[Markup]:
    """A row's id and sentences, which both open the pair."""
    link = address.href("Pair", {**params, "id": pair.id})
    texts = [text for text in (pair.sentence_a, pair.sentence_b) if text] or ["(graphs only)"]
    sentences = (tag("span", text, dir="auto") for text in texts)
    return [
        tag("a", pair.id, href=link, tabindex=-1),
        tag("td.sentences", tag("a", sentences, href=link)),
    ]


def show_pairs(view: View, listed: PairList, metrics: list[str], most: int | None = None) -> None:
    """Each pair with the metrics' z-scores drawn beside the rating's. Its file has them all."""
    shown, rated = listed.values.iloc[:most], view.rated
    raw, z = (each.loc[shown.index].to_dict("index") for each in (view.study.frame, view.z))
    rows = (
        [
            *opening_cells(view.study.pair(str(id_)), listed.params),
            *[tag("td.number", number(raw[id_]["gold"], ".3g", "not rated"))] * rated,
            marks.z_strip({name: z[id_][name] for name in metrics}, raw[id_], z[id_]["gold"]),
            tag("td.number", number(value, ".3f", "the pair lacks a score or a rating")),
        ]
        for id_, value in shown.items()
    )
    rating = tag("span", tag("i.rating"), "Rating") if rated else None
    key = tag("p.legend", map(metric_styles.label, metrics), rating)
    header = [
        "Pair",
        key,
        *["Rating"] * rated,
        join(term("z-score"), marks.z_axis()),
        listed.measure,
    ]
    signatures = [view.study.metrics[name].signature for name in metrics]

    def sheet() -> Sheet:
        frame = view.frame.loc[listed.values.index, ["sentence_a", "sentence_b", "gold", *metrics]]
        cells = frame.assign(measure=listed.values).reset_index().to_numpy(object).tolist()
        titles = ["Pair", "Sentence A", "Sentence B", "Rating", *map(metric_styles.title, metrics)]
        return Sheet(
            listed.title,
            [*titles, join(listed.measure).striptags()],
            cells,
            [provenance(view.about)],
            signatures,
        )

    name = f"pairs {listed.params.get('list', '')}"
    show_table(
        name, join(table(header, rows, "pairs"), metric_styles.signatures(signatures)), sheet
    )


def _length() -> int:
    return address.whole_number("n", **LENGTH)
