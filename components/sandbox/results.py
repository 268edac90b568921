"""The sandbox's scores, each drawn as soon as it is known."""

from collections.abc import Iterator, Mapping

import streamlit as st

from components.html import metric_styles
from components.html.markup import join, stack, tag
from components.pair import score_cards
from components.sandbox import history, scoring
from components.sandbox.entry import example
from semlens.analysis.diagnosis import diagnose
from semlens.metrics.base import Metric, Score
from semlens.pairs import Pair
from semlens.parsers import Parser
from semlens.parsers.cautions import cautions
from semlens.studies.attempts import SIDES, Attempt
from semlens.studies.study import Study


class Results:
    """Holds places on the page, and redraws them as scores come in."""

    def __init__(
        self, attempt: Attempt, pair: Pair, metrics: Mapping[str, Metric], peers: Study | None
    ) -> None:
        self._pair, self._metrics, self._peers = pair, metrics, peers
        self._tried, self._before = history.record(attempt, Attempt.of(pair))
        self._known = {name: scoring.known_score(pair, m) for name, m in metrics.items()}
        self._place, self._progress = st.empty(), st.container()
        self._draw()

    def score(self, name: str) -> Score:
        """Worked out now, if it is not known."""
        if (known := self._known[name]) is None:
            with self._progress:
                known = self._known[name] = scoring.new_score(self._pair, self._metrics[name])
            self._draw()
        return known

    def _draw(self) -> None:
        metrics, ranks = self._metrics, score_cards.percentiles(self._peers, self._known)
        scores = {name: score for name, score in self._known.items() if score}
        self._tried.scores.update({metrics[name].signature: each for name, each in scores.items()})
        finding, *details = diagnose(self._pair, metrics, scores, ranks, None) or [""]
        cards = (
            score_cards.score_card(
                metric,
                self._known[name],
                ranks.get(name),
                self._before and self._before.value(metric),
            )
            for name, metric in metrics.items()
        )
        if ranks and self._peers:
            details.append(f"Percentiles are among the pairs of {self._peers.dataset.about.title}.")
        change = self._tried.change
        parts = (
            tag("p.lead", finding),
            tag("div.notice", change) if change else None,
            join(
                score_cards.cards(cards),
                metric_styles.signatures(m.signature for m in metrics.values()),
            ),
            tag("p", " ".join(details)),
        )
        self._place.html(str(stack(*parts)))


def parser_cautions(attempt: Attempt, pair: Pair) -> Iterator[str]:
    """For the sentences that were parsed."""
    for side in SIDES:
        if Attempt.of(pair).graph(side) and not attempt.graph(side):
            yield from (
                f"Sentence {side.upper()}: {each}." for each in cautions(attempt.sentence(side))
            )


def graph_origins(attempt: Attempt, parser: Parser) -> str:
    """Who made each graph."""

    def origin(amr: str) -> str:
        if amr in (example().amr_a, example().amr_b):
            return "model-written, like the example's sentences"
        return (
            "as typed, edited or brought along"
            if amr
            else f"machine-made by {parser.title}, which makes mistakes"
        )

    a, b = origin(attempt.amr_a), origin(attempt.amr_b)
    return f"Both graphs are {a}." if a == b else f"Graph A is {a}. Graph B is {b}."
