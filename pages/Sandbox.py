"""Any two sentences: their graphs, every score, and the evidence."""

import streamlit as st

from components.html.markup import aside, notice
from components.pair import evidence
from components.sandbox import sandbox_form, sandbox_history, sandbox_models
from components.sandbox.sandbox_results import Results, graph_origins, parser_cautions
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
    language = sandbox_models.choose_language(about.language)
    defaults = ready_metrics(language)
    metrics = choose_metrics(defaults, usual_names(about.rated_for))
    parser = sandbox_models.choose_parser()
    offer_settings(metrics, defaults)
    dataset = sidebar.load_or_explain(about.name)
    attempt = sandbox_form.attempt_in_url()
    pair = sandbox_models.prepared(attempt.pair(), parser, language, metrics)

shown = Attempt.of(pair)
sandbox_form.input_form(attempt, shown)
with st.container():
    for caution in parser_cautions(attempt, pair):
        notice("caution", caution)
results = Results(attempt, pair, metrics, study_of(dataset, metrics) if dataset else None)
offers = st.container()

if metric := evidence.choose_graph_metric(metrics):
    sandbox_form.variations(attempt, shown)
    evidence.show_graphs(pair, metric, results.score(metric.name))
    if shown.amr_a and shown.amr_b:
        aside(graph_origins(attempt, parser), " Changing a graph moves only the graph scores.")

scores = {name: results.score(name) for name in metrics}
with offers:
    sandbox_models.offer_models(metrics)
evidence.why_this_score(pair, metrics, scores)

st.header("Pairs tried", anchor=False)
show_table("Pairs tried", sandbox_history.history_table(metrics))
