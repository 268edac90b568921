"""Every term of art. The tooltips on the other pages come from the same list."""

import streamlit as st

from components.html import metric_styles
from components.html.glossary import GLOSSARY
from components.html.markup import lead, show, tag
from components.shell.frame import start_page
from semlens.metrics import METRICS

start_page("Glossary")
st.title("Glossary", anchor=False)
lead(
    "A word with a dotted line under it explains itself when you point at it. Here are all of them."
)
st.header("Metrics", anchor=False)
show(
    tag(
        "dl",
        (
            (tag("dt", metric_styles.label(name)), tag("dd", m.summary))
            for name, m in METRICS.items()
        ),
    )
)
st.header("Terms", anchor=False)
show(
    tag(
        "dl",
        ((tag("dt", name), tag("dd", GLOSSARY[name])) for name in sorted(GLOSSARY, key=str.lower)),
    )
)
