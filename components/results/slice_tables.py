"""The Phenomena page's tables: errors by slice, what the slice finder found, and the tag rules."""

import pandas as pd
from markupsafe import Markup

from components.html import marks, metric_styles
from components.html.glossary import GLOSSARY, term
from components.html.markup import Content, join, number, table, tag, tip
from components.state import address
from components.state.view import View
from semlens.analysis.phenomena import PHENOMENA, tagger_accuracy
from semlens.analysis.tagging import LABEL, MINE, PARSER_ERROR, SOURCE
from semlens.export.tables.sheets import Cell, Sheet

_FULL_SHADE = 1.5  # z-scores of error


def error_grid(view: View, errors: pd.DataFrame) -> Markup:
    """Metric by slice. Every cell opens its pairs."""
    cells = errors.set_index(["slice", "metric"])
    counts = view.members.loc[view.rows].sum()
    sections: dict[str, list[list[Content]]] = {}
    for name in map(str, counts.index[counts > 0]):
        heading, shown = _section(name)
        label = tip(shown, PHENOMENA[name]) if name in PHENOMENA else shown
        row: list[Content] = [
            label,
            f"{counts[name]:,}",
            *(_cell(name, m, cells.loc[name, m]) for m in view.scored),
        ]
        sections.setdefault(heading, []).append(row)
    rows: list[list[Content]] = []
    for heading, listed in sections.items():
        rows += [[tag("td.section", heading, colspan=len(view.scored) + 2)], *listed]
    header = [term("signed error", "Signed error"), "Pairs", *map(metric_styles.label, view.scored)]
    return join(table(header, rows, "grid wide counted"), metric_styles.signatures(view.signatures))


def error_sheet(view: View, errors: pd.DataFrame) -> Sheet:
    rows: list[list[Cell]] = [
        [
            row["slice"],
            metric_styles.title(row["metric"]),
            row["n"],
            row["mean"],
            row["error"],
            row["low"],
            row["high"],
        ]
        for row in errors[errors["n"] > 0].to_dict("records")
    ]
    header = ["Slice", "Metric", "Pairs", "Mean", "Signed error", "95% low", "95% high"]
    return Sheet("Error by phenomenon", header, rows, [GLOSSARY["signed error"]], view.signatures)


def found_slices(view: View, found: pd.DataFrame, metric: str, rival: str | None) -> Markup:
    rows = (
        [
            tag(
                "a", " and ".join(row["parts"]), href=_pairs_of(list(row["parts"]), rival or metric)
            ),
            f"{row['n']:,}",
            number(row["inside"], ".2f"),
            number(row["outside"], ".2f"),
            tag("b", number(row["effect"], "+.2f")),
            "<\N{NO-BREAK SPACE}0.001" if row["q"] < 0.001 else number(row["q"]),
        ]
        for row in found.to_dict("records")
    )
    if rival:
        measure = tip(
            "Lead inside",
            f"How much nearer to the rating {metric_styles.title(metric)} is than "
            f"{metric_styles.title(rival)}, in z-scores.",
        )
    else:
        measure = tip(
            "Error inside", "The mean distance between the metric's z-score and the rating's."
        )
    effect = tip("Effect", "Inside the slice minus elsewhere.")
    header = [term("slice", "Slice"), "Pairs", measure, "Elsewhere", effect, term("q")]
    signatures = (view.study.metrics[name].signature for name in (metric, rival) if name)
    return join(table(header, rows, "figures"), metric_styles.signatures(signatures))


def rules() -> Markup:
    return table(["Tag", "Rule"], ([name, rule] for name, rule in PHENOMENA.items()))


def accuracy() -> Markup:
    rows = (
        [
            row["tag"],
            f"{row['dataset']}: {row['reference']}"
            + " (model-labelled)" * (row["dataset"] == "probes"),
            join(
                number(row["precision"], ".2f", "never given"),
                tag("small", f" {row['both']} of {row['tagged']}"),
            ),
            join(
                number(row["recall"], ".2f"), tag("small", f" {row['both']} of {row['labelled']}")
            ),
            tag("small", row["also_given_to"]),
        ]
        for row in tagger_accuracy().to_dict("records")
    )
    precision = tip("Precision", "The share of the tagged pairs that have the label.")
    recall = tip("Recall", "The share of the labelled pairs that get the tag.")
    return table(["Tag", "Checked against", precision, recall, "Also given to"], rows)


def _section(name: str) -> tuple[str, str]:
    for prefix, heading in (LABEL, "Labelled by the corpus's authors"), (SOURCE, "Sources"):
        if name.startswith(prefix):
            return heading, name.removeprefix(prefix)
    if name.startswith(MINE) or name == PARSER_ERROR:
        return "From your notebook", name
    return "Tagged by rule" if name in PHENOMENA else "From your columns", name


def _cell(name: str, metric: str, figures: pd.Series) -> Markup:
    interval = figures["low"], figures["high"]
    clear = figures["low"] > 0 or figures["high"] < 0
    link = tag(
        "a",
        tag(
            "b" if clear else "span",
            number(figures["error"], "+.2f", "no pair has a score and a rating"),
        ),
        tag("small", marks.span(interval, "+.2f")),
        tag("small", "mean ", number(figures["mean"], ".2f")),
        href=_pairs_of([name], metric),
        data_tip=f"Open the {figures['n']:,.0f} pairs that {metric_styles.title(metric)} scored.",
    )
    return tag(
        "td.heat", link, style=marks.signed_shade(figures["error"], _FULL_SHADE) if clear else None
    )


def _pairs_of(parts: list[str], metric: str) -> str:
    return address.href("Phenomena", {"slice": parts, "by": metric})
