"""The entry point, and the Overview: how well each metric agrees with the ratings."""

import streamlit as st

from components.html.glossary import term
from components.html.markup import aside, lead, notice, tag
from components.results import plots
from components.results.parser_overview import parser_overview
from components.results.summary_tables import show_summary
from components.shell.frame import start_page
from components.shell.progress_bars import in_turn
from components.shell.sidebar import choose_view, describe, stop_if_empty
from components.state import address, catalogue
from components.state.view import View
from semlens.base.wording import counted
from semlens.export.figures.report_charts import correlation_chart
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
    with notices:
        report = in_turn(view.summary, "Resampling")
elif manifest := shipped.manifest(about.name):
    report = manifest["summary"]
    notice("info", "These are stored figures for all pairs, with the default settings.")
else:
    st.stop()
lead(headline(report, about))
if view:
    describe(view)
else:
    aside(tag("b", f"{about.title}, {counted(report['n'], 'pair')}."), f" {provenance(about)}")
rated, several = report["ratings"]["n"], len(report["metrics"]) > 1
has_contrasts = any(each.get("contrasts") for each in report["metrics"].values())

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

if has_contrasts:
    st.header("Does keeping the meaning score higher?", anchor=False)
    aside(
        "In each ",
        term("contrast set"),
        ", every variant that keeps the meaning is set against every one that changes it. "
        "A coin would win 50%. ",
        tag("a", "See each metric's blind spots", href=address.href("Contrasts")),
        ".",
    )
    show_summary(report, about, "contrasts")

if rated:
    st.header("Agreement with the ratings", anchor=False)
    aside("All sources ", term("pooled"), f". Intervals resample by {report['resampled_by']}.")
    show_summary(report, about, "correlations")
scatter = st.container()

if rated:
    st.header("Which differences are significant" if several else "Correlation", anchor=False)
method = st.segmented_control(
    "Correlation below",
    format_func=str.title,
    required=True,
    **address.one_of("method", ["spearman", "pearson"]),
)
ranking = st.container()
if rated and several:
    show_summary(report, about, "differences", method)

if rated and any(each["sources"] for each in report["metrics"].values()):
    st.header(f"{method.title()} by source", anchor=False)
    if has_contrasts:
        aside("Within one kind of variant the ratings hardly vary, so these figures say little.")
    show_summary(report, about, "sources", method)

if several:
    st.header(f"{method.title()} between the metrics", anchor=False)
    show_summary(report, about, "between", method)

st.header("How much of its scale each metric uses", anchor=False)
boxes = st.container()
show_summary(report, about, "means")

if "paper" in report and report["paper"]["rows"]:
    st.header("Beside the paper", anchor=False)
    aside(
        tag("b", "Our figure"),
        ", then that of Tables 1 and 2 in Leung, Wein and Schneider (2022). = marks those that "
        "agree to two decimals.",
    )
    show_summary(report, about, "paper")

if about.citation:
    st.header("About these pairs", anchor=False)
    aside(f"{about.summary} Source: {about.citation}. {about.licence}")

# The charts come last, so that they hold up no table.
if stored:
    view = chosen_view()
if view and view.scored and rated:
    with scatter:
        st.header("Pair by pair", anchor=False)
        plots.show_scores(view)
with ranking:
    plots.show_dots(correlation_chart(report, method), view)
if view and view.scored:
    with boxes:
        plots.show_boxes(view)
