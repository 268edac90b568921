"""The Overview of a parser's graphs against gold ones."""

import streamlit as st

from components.html import marks, metric_styles
from components.html.glossary import term
from components.html.markup import (
    Content,
    aside,
    join,
    lead,
    notice,
    number,
    sentence,
    table,
    tag,
    tip,
)
from components.results import pair_lists
from components.shell.downloads import show_table
from components.shell.sidebar import describe
from components.state.view import View
from semlens.analysis.summary import Summary
from semlens.errors import InputError
from semlens.export.tables.parser_sheets import parser_headline, parser_sheets

_WORST_SHOWN = 30


def parser_overview(view: View) -> None:
    try:
        with st.spinner("Adding up the triples"):
            found = view.parser_scores
    except InputError as error:
        notice("error", sentence(error))
        return
    lead(parser_headline(found))
    describe(view)
    for note in found["notes"]:
        notice("caution", note)
    signature = metric_styles.signatures([found["signature"]])

    def show_sheet(
        name: str, header: list[Content], rows: list[list[Content]], kind: str = ""
    ) -> None:
        show_table(
            name, join(table(header, rows, kind), signature), lambda: parser_sheets(found)[name]
        )

    totals: list[tuple[Content, Summary]] = [
        (join("Micro ", term("precision")), found["micro"]["precision"]),
        (join("Micro ", term("recall")), found["micro"]["recall"]),
        (join("Micro ", term("F")), found["micro"]["f1"]),
        (join("Macro ", term("F")), found["macro"]["f1"]),
    ]
    show_sheet(
        "overall",
        ["Measure", join("Smatch, with its ", term("95% interval"))],
        [
            [name, marks.estimate("smatch", **each, why="no system graph can be read")]
            for name, each in totals
        ],
    )
    st.header("By aspect", anchor=False)
    header: list[Content] = [
        "Aspect",
        term("F"),
        "Precision",
        "Recall",
        "System triples",
        "Gold triples",
    ]
    show_sheet("aspects", header, list(map(_aspect_row, found["aspects"])))
    st.header("The worst graphs first", anchor=False)
    aside("Open one to see where it parts from the gold graph.")
    rows: list[list[Content]] = [
        [
            *pair_lists.opening_cells(view.study.pair(each["id"]), {"list": "worst"}),
            each["problem"] or f"{each['matched']} of {each['gold']}",
            tag("td.number", number(each["f1"])),
        ]
        for each in found["worst"][:_WORST_SHOWN]
    ]
    show_sheet("worst", ["Pair", "Sentences", "Gold triples found", term("F")], rows, "pairs.worst")


def _aspect_row(aspect: Summary) -> list[Content]:
    name = tip(aspect["name"].capitalize(), aspect["rule"])
    if aspect["f1"] is None:
        return [name, tag("td.absent", "not applicable: no graph has any", colspan=5)]
    return [
        name,
        tag("span.estimate", tag("b", number(aspect["f1"])), marks.bar("smatch", aspect["f1"])),
        number(aspect["precision"], why="no system graph has any"),
        number(aspect["recall"], why="no gold graph has any"),
        *(f"{aspect[side]:,}" for side in ("system", "gold")),
    ]
