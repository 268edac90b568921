"""Every term of art. The tooltips on the other pages come from the same lists."""

from collections.abc import Iterable

import streamlit as st

from components.html import metric_styles
from components.html.glossary import GLOSSARY
from components.html.markup import lead, show, tag
from components.shell.frame import start_page
from semlens.analysis.aspects import ASPECTS
from semlens.analysis.phenomena import PHENOMENA
from semlens.metrics import METRICS, metrics_for
from semlens.metrics.sand.features import MEANINGS

start_page("Glossary")
st.title("Glossary", anchor=False)
lead("A term with a dotted line under it explains itself when you point at it, and is listed here.")
metrics = METRICS | metrics_for()  # with any functions that the host has added
metric_styles.describe(metrics)
sections: dict[str, Iterable[tuple[object, str]]] = {
    "Metrics": [(metric_styles.label(name), metric.summary) for name, metric in metrics.items()],
    "Terms": sorted(GLOSSARY.items(), key=lambda entry: entry[0].lower()),
    "Phenomena": PHENOMENA.items(),
    "Aspects of a graph": [(name, rule) for name, (_, rule) in ASPECTS.items()],
    "SAND's features": MEANINGS.items(),
}
for heading, entries in sections.items():
    st.header(heading, anchor=False)
    show(tag("dl", ((tag("dt", name), tag("dd", meaning)) for name, meaning in entries)))
