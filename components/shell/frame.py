"""What every page starts with: its styles, its script, the navigation and any run's progress."""

import json
from functools import cache
from pathlib import Path

import streamlit as st

from components.html.markup import notice, sentence, show, tag
from components.shell import public
from components.shell.runs import follow_runs
from components.state import address, session
from components.state.catalogue import dataset_name
from components.state.session import workspace

_STATIC = Path(__file__).with_name("static")
# The name of each page in a URL, by group and title.
GROUPS = {
    "Start here": {
        "Overview": "",
        "Lessons": "Lessons",
        "Sandbox": "Sandbox",
        "Glossary": "Glossary",
    },
    "Explore": {
        "Disagreement": "Disagreement",
        "Phenomena": "Phenomena",
        "Pair": "Pair",
        "SAND": "SAND",
        "The paper, checked": "Paper",
    },
    "In class": {"Rate it yourself": "Rate", "Fool a metric": "Fool"},
    "Your work": {"Your data": "Data", "Notebook": "Notebook", "Export": "Export"},
}
SCRIPTS = {
    title: f"pages/{name}.py" if name else "app.py"
    for group in GROUPS.values()
    for title, name in group.items()
}


def start_page(title: str) -> None:
    st.set_page_config(f"{title} · semlens", _STATIC / "icon.svg", layout="wide")
    st.html(_styles())
    public.start_server()
    address.pin_dataset(dataset_name())
    with st.sidebar.container(gap=None, key="navigation"):
        st.html(
            _inline("script", _STATIC / "page.js") + _cookie_script(), unsafe_allow_javascript=True
        )
        groups = (
            [tag("p", heading), *(_link(name, page, name == title) for name, page in pages.items())]
            for heading, pages in GROUPS.items()
        )
        show(
            tag("button.skip", "Skip to the page"),
            tag("p.brand", "sem", tag("b", "lens")),
            tag("nav.pages", groups, aria_label="Pages"),
        )
    with st.container():
        follow_runs()
        if problem := workspace().cache.problem:
            notice("caution", sentence(problem))


def _link(title: str, page: str, is_current: bool) -> object:
    return tag("a", title, href=address.href(page), aria_current="page" if is_current else None)


def _cookie_script() -> str:
    return f"<script>document.cookie = {json.dumps(session.cookie())};</script>"


@cache
def _styles() -> str:
    """The page's own styles, those beside each package's parts, and last the phone's."""
    parts = sorted(_STATIC.parents[1].glob("*/*.css"))
    return _inline("style", _STATIC / "page.css", *parts, _STATIC / "phone.css")


@cache
def _inline(element: str, *files: Path) -> str:
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return f"<{element}>{text}</{element}>"
