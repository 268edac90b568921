"""Write a pair that splits the metrics."""

import streamlit as st

from components.classroom import fooling
from components.html.markup import aside, lead
from components.sandbox import scoring
from components.shell import sidebar
from components.shell.frame import start_page
from components.shell.metric_choice import choose_metrics
from components.state import address, catalogue
from components.state.view import study_of
from semlens.metrics import ready_metrics, usual_names
from semlens.parsers import get_parser
from semlens.studies.attempts import Attempt

start_page("Fool a metric")
st.title("Fool a metric", anchor=False)
sidebar.choose_dataset()
about = catalogue.chosen_about()
metrics = choose_metrics(ready_metrics(about.language), usual_names())
lead("Write two sentences that one metric gets wrong, and another gets right.")
aside(
    "Try the same words with another meaning, or the same meaning in other words. "
    "Negations, swapped names and idioms are good places to start."
)
attempt = Attempt(address.read("a"), address.read("b"))
same_meaning = fooling.entry_form(attempt)
dataset = sidebar.load_or_explain(about.name)
if dataset and (attempt.a or attempt.b):
    pair = scoring.prepared(attempt.pair(), get_parser(), about.language, metrics)
    fooling.verdict(pair, same_meaning, metrics, study_of(dataset, metrics))
    scoring.offer_models(metrics)
fooling.best_so_far()
