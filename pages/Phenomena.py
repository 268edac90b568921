"""Each metric's error by kind of pair, and a search for where it fails."""

import streamlit as st

from components.html import metric_styles
from components.html.glossary import term
from components.html.markup import aside, lead, show, tag, typeset
from components.results import pair_lists, slice_tables, summary_tables
from components.results.slice_finder import slice_finder
from components.shell.downloads import show_table
from components.shell.frame import start_page
from components.shell.sidebar import describe, require_view
from components.state import address
from semlens.analysis.phenomena import PHENOMENA
from semlens.analysis.summary import summarise_slices
from semlens.export.tables.report_sheets import report_sheets
from semlens.reports.report import raters, slice_headline

start_page("Phenomena")
st.title("Phenomena", anchor=False)
view = require_view()
if not view.scored:
    st.stop()

if parts := address.read_all("slice"):
    show(tag("a", "← All phenomena", href=address.href("Phenomena")))
    finding = st.container()
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        metric = st.segmented_control(
            "Largest error first, for",
            format_func=metric_styles.option,
            required=True,
            wrap=True,
            **address.one_of("by", view.scored),
        )
        most = st.number_input(
            "Pairs shown", step=50, width=150, **address.number_from("most", 50, 1, 2000)
        )
    listed = pair_lists.of_slice(view, parts, metric)
    with finding:
        error = listed.values.mean()
        title, mean = metric_styles.title(metric), typeset(error, "+.2f")
        measured = f" {title} has a mean signed error of {mean} on them."
        lead(
            f"{len(listed.values):,} pairs have “{listed.title}”." + measured * bool(error == error)
        )
        aside(" ".join(PHENOMENA[part] for part in parts if part in PHENOMENA))
        describe(view)
    pair_lists.show_pairs(view, listed, view.scored, most)
    st.stop()

errors = view.slice_errors
slices = summarise_slices(view.study, view.members.loc[view.rows])
titles = {name: metric_styles.title(name) for name in view.study.metrics}
lead(
    slice_headline(slices, titles, view.about)
    if view.rated
    else "These pairs have no ratings, so only each metric's mean score can be shown."
)
describe(view)

st.header("Error by phenomenon", anchor=False)
aside(
    "Each cell has the mean ",
    term("signed error"),
    ", its ",
    term("95% interval"),
    " and the mean score. Above 0 (purple), the metric finds the pairs more alike than "
    f"{raters(view.about)} do; below 0 (green), less. A cell is bold and coloured only if its "
    "interval excludes 0. Click one for its pairs.",
)
show_table(
    "Error by phenomenon",
    slice_tables.error_grid(view, errors),
    lambda: slice_tables.error_sheet(view, errors),
)

if view.frame["contrast"].any() and (contrasts := summary_tables.contrasts(view.report)):
    st.header("How often keeping the meaning scores higher", anchor=False)
    aside("Within each ", term("contrast set"), ". A coin would win 50%.")
    show_table("Contrasts", contrasts, lambda: report_sheets(view.report)["contrasts"])

if view.rated:
    st.header("Slice finder", anchor=False)
    slice_finder(view)

st.header("How the tags are given", anchor=False)
show_table("Tag rules", slice_tables.rules())
aside(
    "The rules were developed on one half of checklist and of the probe suite. These figures "
    "are from the other half."
)
show_table("Tag accuracy", slice_tables.accuracy())
