"""The entry point, and the Overview: how well each metric agrees with the ratings."""

import streamlit as st
from markupsafe import Markup

from components.html.glossary import term
from components.html.markup import aside, lead, notice, tag
from components.results import plots, summary_tables
from components.results.parser_overview import parser_overview
from components.shell.downloads import show_table
from components.shell.frame import start_page
from components.shell.sidebar import choose_view, describe, stop_if_empty
from components.state import address, catalogue
from components.state.view import View
from semlens.export.tables.report_sheets import report_sheets
from semlens.reports import paper
from semlens.reports.report import headline, provenance
from semlens.runtime import shipped
from semlens.server.start_up import served_datasets

start_page("Overview")
st.title("Overview", anchor=False)
about, notices = catalogue.chosen_about(), st.container()


def chosen_view() -> View | None:
    with notices:
        if view := choose_view():
            stop_if_empty(view)
    return view


# With nothing chosen, the tables are stored. They come first, as the pairs take a while to open.
stored = catalogue.stored_report(about)
view = None if stored else chosen_view()
if stored:
    report = stored
elif view:
    if about.gold_graphs and "smatch" in view.scored:
        parser_overview(view)
        st.stop()
    with notices, st.spinner("Resampling"):
        report = view.report
elif manifest := shipped.manifest(about.name):
    report = manifest["summary"]
    notice("info", "These are stored figures for all pairs, with the default settings.")
else:
    st.stop()
lead(headline(report, about))
if view:
    describe(view)
else:
    aside(tag("b", f"{about.title}, {report['n']:,} pairs."), f" {provenance(about)}")
rated, several = report["ratings"]["n"], len(report["metrics"]) > 1


def show_sheet(name: str, table: Markup) -> None:
    show_table(name, table, lambda: report_sheets(report)[name])


if (
    about.model_written
    and (corpus := served_datasets().get(paper.DATASET))
    and not corpus.on_disk()
):
    link = address.href("", catalogue.opening(paper.DATASET))
    notice(
        "info",
        tag("a", "Open the paper's 1,138 pairs", href=link),
        ", rated by people. They are downloaded once.",
    )

if contrasts := summary_tables.contrasts(report):
    st.header("Does keeping the meaning score higher?", anchor=False)
    aside(
        "In each ",
        term("contrast set"),
        ", every variant that keeps the meaning is set against every one that changes it. "
        "A coin would win 50%.",
    )
    show_sheet("contrasts", contrasts)

if rated:
    st.header("Agreement with the ratings", anchor=False)
    aside("All sources ", term("pooled"), f". Intervals resample by {report['resampled_by']}.")
    show_sheet("correlations", summary_tables.correlations(report))
scatters = st.container()

if rated and several:
    st.header("Which differences are significant", anchor=False)
method = st.segmented_control(
    "Correlation in the tables below",
    format_func=str.title,
    required=True,
    **address.one_of("method", ["spearman", "pearson"]),
)
if rated and several:
    show_sheet("differences", summary_tables.differences(report, method))

if rated and any(each["sources"] for each in report["metrics"].values()):
    st.header(f"{method.title()} by source", anchor=False)
    if contrasts:
        aside("Within one kind of variant the ratings hardly vary, so these figures say little.")
    show_sheet("sources", summary_tables.by_source(report, method))

if several:
    st.header(f"{method.title()} between the metrics", anchor=False)
    show_sheet("between", summary_tables.between_metrics(report, method))

st.header("How much of its scale each metric uses", anchor=False)
show_sheet("means", summary_tables.means(report))
distributions = st.container()

if report.get("paper", {}).get("rows"):
    st.header("Beside the paper", anchor=False)
    aside(
        tag("b", "Our figure"),
        ", then that of Tables 1 and 2 in Leung, Wein and Schneider (2022). = marks those that "
        f"agree to two decimals. {report['paper']['note']}",
    )
    show_sheet("paper", summary_tables.beside_the_paper(report))

if about.citation:
    st.header("About these pairs", anchor=False)
    aside(f"{about.summary} Source: {about.citation}. {about.licence}")

if stored:
    view = chosen_view()
if view and view.scored:
    if rated:
        with scatters:
            plots.scatters(view)
    with distributions:
        plots.distributions(view)
