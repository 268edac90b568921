"""Two aligned graphs under their sentences, linked to the ledger of their score."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from components.pair.graph_view.payload import build_payload
from components.state import address
from semlens.amr.alignment import Alignment
from semlens.pairs import LETTERS, Sides

__all__ = ["graph_view"]


def _join(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


_mount = st.components.v2.component(
    "semlens_graph_view",
    html='<div class="graph-view" data-graph-view></div>',
    css=_join("view.css", "marks.css"),
    # Streamlit takes one inline module, so these files share a scope instead of importing.
    js=_join(
        "elements.js",
        "marks.js",
        "viewport.js",
        "ledger.js",
        "weighted_ledger.js",
        "placing.js",
        "finding.js",
        "linking.js",
        "view.js",
    ),
)


def graph_view(
    alignment: Alignment,
    sentences: Sequence[str | None],
    *,
    metric_title: str,
    key: str,
    caveat: str | None = None,
    sides: Sides = LETTERS,
) -> None:
    """Show an alignment at the full width of the page. `caveat` replaces that on optimality."""
    payload = build_payload(alignment, sentences, metric_title, sides)
    if caveat is not None:
        payload["sum"]["caveat"] = caveat
    # Where a pattern is searched for: on all the pairs, whatever the filters are here.
    payload["search"] = address.href("Pairs", dict.fromkeys(address.FILTERS))
    _mount(data=payload, key=key)
