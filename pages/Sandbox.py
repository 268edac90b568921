"""Any two sentences: their graphs, every score, and the evidence."""

import streamlit as st

from components.html.markup import aside, notice
from components.pair import evidence
from components.sandbox import entry, history, scoring
from components.sandbox.results import Results, graph_origins, parser_cautions
from components.shell import sidebar
from components.shell.downloads import show_table
from components.shell.frame import start_page
from components.shell.metric_choice import choose_metrics, offer_settings
from components.state import catalogue
from components.state.view import study_of
from semlens.metrics import ready_metrics, usual_names
from semlens.studies.attempts import Attempt

start_page("Sandbox")
st.title("Sandbox", anchor=False)
aside("Type two sentences. The address of this page restores them, and any graphs you edit.")
with st.container():
    sidebar.choose_dataset()
    about = catalogue.chosen_about()
    language = scoring.choose_language(about.language)
    defaults = ready_metrics(language)
    metrics = choose_metrics(defaults, usual_names(about.rated_for))
    parser = scoring.choose_parser()
    offer_settings(metrics, defaults)
    dataset = sidebar.load_or_explain(about.name)
    attempt = entry.attempt_in_url()
    pair = scoring.prepared(attempt.pair(), parser, language, metrics)

shown = Attempt.of(pair)
entry.input_form(attempt, shown)
with st.container():
    for caution in parser_cautions(attempt, pair):
        notice("caution", caution)
results = Results(attempt, pair, metrics, study_of(dataset, metrics) if dataset else None)
offers = st.container()

if metric := evidence.choose_graph_metric(metrics):
    entry.variations(attempt, shown)
    evidence.show_graphs(pair, metric, results.score(metric.name))
    if shown.amr_a and shown.amr_b:
        aside(graph_origins(attempt, parser), " Changing a graph moves only the graph scores.")

scores = {name: results.score(name) for name in metrics}
with offers:
    scoring.offer_models(metrics)
evidence.why_this_score(pair, metrics, scores)

st.header("Pairs tried", anchor=False)
show_table("Pairs tried", history.history_table(metrics))
