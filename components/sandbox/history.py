"""The pairs tried in this visit, and what changed from one to the next."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import streamlit as st
from markupsafe import Markup

from components.html import marks, metric_styles
from components.html.markup import join, number, table, tag
from components.state import address
from semlens.amr.reading import read_graph
from semlens.errors import InputError
from semlens.metrics.base import Metric, Score
from semlens.studies.attempts import SIDES, Attempt, edits

_KEPT = 30
_EDITS_LISTED = 6


class Tried(NamedTuple):
    """`shown` has the parses filled in. `scores` are by signature, so only like is compared."""

    attempt: Attempt
    shown: Attempt
    scores: dict[str, Score]
    change: Markup

    def value(self, metric: Metric) -> float | None:
        score = self.scores.get(metric.signature)
        return score.value if score else None


def record(attempt: Attempt, shown: Attempt) -> tuple[Tried, Tried | None]:
    """This attempt's entry, whose scores the page fills in, and the one before it."""
    history = _history()
    if not history or history[-1].shown != shown:
        change = join(_edits(history[-1].shown, shown)) if history else Markup()
        history[:] = [tried for tried in history if tried.shown != shown][-_KEPT + 1 :]
        history.append(Tried(attempt, shown, {}, change))
    return history[-1], history[-2] if len(history) > 1 else None


def history_table(metrics: Mapping[str, Metric]) -> Markup:
    def row(tried: Tried) -> list[Markup]:
        sentences = (
            tag("span", text or "(no sentence)", dir="auto")
            for text in (tried.shown.a, tried.shown.b)
        )
        link = tag(
            "a",
            sentences,
            tag("small", tried.change),
            href=address.href(
                "Sandbox", {"language": address.read("language") or None, **tried.attempt.params()}
            ),
        )
        return [tag("td.sentences", link), *(cell(tried, metric) for metric in metrics.values())]

    def cell(tried: Tried, metric: Metric) -> Markup:
        score = tried.scores.get(metric.signature, Score(None, "not scored with these settings"))
        return marks.shaded(
            metric.name, score.value and score.value**3, number(score.value, why=score.problem)
        )

    header = ["Newest first. Click one to bring it back.", *map(metric_styles.label, metrics)]
    return table(header, map(row, reversed(_history())), "pairs.history.scored")


def _history() -> list[Tried]:
    return st.session_state.setdefault("pairs tried", [])


def _edits(before: Attempt, after: Attempt) -> Iterator[Markup]:
    """The triples that changed in a graph whose sentence stayed."""
    for side in SIDES:
        if before.sentence(side) != after.sentence(side) or before.graph(side) == after.graph(side):
            continue
        try:
            removed, added = edits(read_graph(before.graph(side)), read_graph(after.graph(side)))
        except InputError:  # the form shows the fault
            continue
        changes = [*(f"removed {each}" for each in removed), *(f"added {each}" for each in added)]
        if len(changes) > _EDITS_LISTED:
            changes[_EDITS_LISTED - 1 :] = [f"{len(changes) - _EDITS_LISTED + 1} more changes"]
        if changes:
            yield tag("span", f"Graph {side.upper()}: {'; '.join(changes)}. ")
