"""Two parsers against the same gold graphs: their Overview, and the way between their pairs."""

from dataclasses import replace
from functools import partial
from typing import Literal

import streamlit as st
from markupsafe import Markup

from components.html.markup import aside, lead, notice, number, sentence, show, tag
from components.results import pair_lists
from components.shell.downloads import file_buttons, latex_choices, show_sheet
from components.shell.sidebar import describe
from components.state import address
from components.state.view import View
from semlens.analysis.parser_comparison import ROLES, TwoSystems, two_systems
from semlens.analysis.schema import Json
from semlens.errors import InputError
from semlens.export.tables import comparison_sheets as sheets
from semlens.export.tables.sheets import LatexStyle, Link, Sheet
from semlens.pairs import Pair


def compared_systems(view: View) -> TwoSystems | None:
    """The two systems of a view's study, unless its filters pick one."""
    return None if len(view.selection.sources) == 1 else two_systems(view.study.dataset)


def comparison_overview(view: View, systems: TwoSystems) -> None:
    """The difference in Smatch: overall, by aspect, in kinds of error, and graph by graph."""
    if not (found := _compared(view)):
        return
    compared, scope = found["comparison"], view.scope
    lead(sheets.comparison_headline(found))
    describe(view)
    if view.selection:
        aside("A gold graph counts, for both systems, if either of its pairs passes the filters.")
    for note in compared["notes"]:
        notice("caution", note)
    show_sheet(sheets.difference_sheet(found, scope), "difference")
    first, second = (
        tag("a", name, href=address.href("", {"source": name})) for name in systems.names
    )
    aside("Each on its own, with its worst graphs: ", first, " or ", second, ".")

    st.header("By aspect", anchor=False)
    show_sheet(sheets.paired_aspects_sheet(found, scope), "aspects")

    st.header("The commonest confusions", anchor=False)
    if compared["confusions"]:
        aside("A count opens an example. The download has every confusion.")
        opener = partial(_link, systems, {})
        shown = sheets.confusions_sheet(found, sheets.MOST_CONFUSIONS, opener=opener)
        show_sheet(shown, "confusions", partial(sheets.confusions_sheet, found, scope=scope))
    else:
        aside("Neither system wrote one concept or role in the place of another.")

    st.header("Where each wins", anchor=False)
    aside(sheets.wins_sentence(found), " A score opens that system's graph beside the gold one.")
    for role, name in zip(ROLES, systems.names, strict=True):
        if compared["wins"][role]:
            aside(tag("b", f"The largest leads of {name}"))
            whole = partial(_wins, view, systems, found, role)
            show_sheet(whole(sheets.MOST_WINS), f"{role} wins", whole)


def offer_comparison(view: View) -> None:
    """The comparison as files with its method, if the view is of two systems."""
    if not (compared_systems(view) and (found := _compared(view))):
        return
    choices = latex_choices()

    def document(format_: Literal["markdown", "latex"]) -> str:
        return sheets.comparison_document(found, format_, view.scope, LatexStyle(**choices))

    st.header("The two systems", anchor=False)
    files = [
        ("Comparison in LaTeX", "tex", partial(document, "latex")),
        ("Comparison in Markdown", "md", partial(document, "markdown")),
    ]
    file_buttons(f"comparison {view.about.title}", files)
    show(tag("p.quoted", sheets.METHOD))
    aside("The report below pools the pairs of both. For one system, choose it under Source.")


def other_system(view: View, pair: Pair, params: address.Params) -> Markup | None:
    """Whose graph a pair has, and a link to the other system's for the same gold graph."""
    if not (systems := two_systems(view.study.dataset)):
        return None
    (twin,) = (each for each in systems.pairs[pair.group] if each.id != pair.id)
    value = view.study.score("smatch", twin.id).value if "smatch" in view.study.metrics else None
    link = address.href("Pair", {**params, "id": twin.id})
    return tag(
        "p",
        ["The system here is ", tag("b", pair.source), ". "],
        tag("a", f"See the graph of {twin.source}", href=link),
        None if value is None else [", which has a Smatch of ", number(value)],
        ".",
    )


def _compared(view: View) -> Json | None:
    try:
        with st.spinner("Comparing the two systems"):
            return view.parser_comparison
    except InputError as error:
        notice("error", sentence(error))
        return None


def _link(systems: TwoSystems, params: address.Params, role: str, id_: str) -> Link:
    return Link("Pair", {**params, "id": systems.pairs[id_][ROLES.index(role)].id})


def _wins(
    view: View, systems: TwoSystems, found: Json, winner: str, most: int | None = None
) -> Sheet:
    """A system's wins with their sentences, each of which opens the winner's pair."""
    params, at = {"list": pair_lists.WINS[winner]}, ROLES.index(winner)
    sheet = sheets.wins_sheet(found, winner, most, view.scope, partial(_link, systems, params))
    rows = [
        [*pair_lists.pair_cells(systems.pairs[str(id_)][at], params), *rest]
        for id_, *rest in sheet.rows
    ]
    header = [*pair_lists.pair_header(view.about), *sheet.header[1:]]
    return replace(sheet, header=header, rows=rows, style="pairs systems")
