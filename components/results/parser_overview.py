"""The Overview of a parser's graphs against gold ones."""

from dataclasses import replace
from functools import partial

import streamlit as st

from components.html.markup import aside, lead, notice, sentence
from components.results import pair_lists
from components.results.parser_comparison import compared_systems, comparison_overview
from components.shell.downloads import show_sheet
from components.shell.sidebar import describe
from components.state.view import View
from semlens.errors import InputError
from semlens.export.tables.parser_sheets import (
    aspects_sheet,
    overall_sheet,
    parser_headline,
    worst_sheet,
)
from semlens.export.tables.sheets import Sheet

_WORST_SHOWN = 30


def parser_overview(view: View) -> None:
    """The parser's Smatch: overall, by aspect, and graph by graph. Or two, side by side."""
    if systems := compared_systems(view):
        comparison_overview(view, systems)
        return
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
    show_sheet(overall_sheet(found, view.scope), "overall")
    st.header("By aspect", anchor=False)
    show_sheet(aspects_sheet(found, view.scope), "aspects")
    st.header("The worst graphs first", anchor=False)
    aside("Open one to see where it parts from the gold graph.")
    shown = _with_sentences(worst_sheet(found, _WORST_SHOWN), view)
    show_sheet(shown, "worst", partial(worst_sheet, found, scope=view.scope))


def _with_sentences(sheet: Sheet, view: View) -> Sheet:
    """A sheet whose first column is the id, with rows that open their pairs."""
    rows = [
        [*pair_lists.pair_cells(view.study.pair(str(id_)), {"list": "worst"}), *rest]
        for id_, *rest in sheet.rows
    ]
    header = [*pair_lists.pair_header(view.about), *sheet.header[1:]]
    return replace(sheet, header=header, rows=rows, style="pairs worst")
