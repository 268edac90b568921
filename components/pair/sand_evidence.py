"""SAND's evidence for one pair: a waterfall of Shapley values, and the shared n-grams."""

from itertools import accumulate, pairwise

from markupsafe import Markup

from components.html import metric_styles
from components.html.glossary import term
from components.html.markup import Content, aside, join, notice, number, show, table, tag, tip
from components.shell.downloads import show_table
from components.state import address
from components.state.session import workspace
from semlens.metrics.base import Score
from semlens.metrics.encoders import models
from semlens.metrics.sand.features import MEANINGS
from semlens.metrics.sand.lexical import shared_pieces
from semlens.metrics.sand.metric import Sand, Waterfall
from semlens.pairs import Pair

_DEPTHS = {1: "a shared word", 2: "in a shared run of two", 3: "in a shared run of three"}


def sand_evidence(pair: Pair, metric: Sand, score: Score) -> None:
    if metric.configuration != "paper" or score.value is None:
        notice("info", "The waterfall is drawn for the paper's configuration, with seven features.")
        return
    waterfall = metric.explain(pair, score, workspace().cache)
    show(tag("p", _finding(waterfall, score.value)))
    show_table("Shapley values", _steps(waterfall, score.value))
    show(_shared_ngrams(*pair.sentences))
    change = waterfall.swapped - score.value
    said = (
        "it stays the same here"
        if abs(change) < 0.00005
        else f"it is {waterfall.swapped:.4f}, not {score.value:.4f}"
    )
    aside(
        "The n-grams count against sentence A, so the order of a pair can matter. "
        f"With B first, {said}. ",
        tag("a", "Swap them in the sandbox", href=_swapped_link(pair, metric.language)),
        ". ",
        stand_in_note(metric.stand_ins),
    )


def stand_in_note(stand_ins: dict[str, str]) -> str:
    return " ".join(
        f"{models.short_name(ours)} stands in for the paper's {models.short_name(theirs)}."
        for ours, theirs in stand_ins.items()
    )


def _finding(waterfall: Waterfall, score: float) -> str:
    name, share = max(waterfall.shares.items(), key=lambda item: abs(item[1]))
    return (
        f"SAND predicts {waterfall.base:.2f} on average, and {score:.2f} here. The largest step is "
        f"{name}, which {'adds' if share > 0 else 'takes away'} {abs(share):.2f}."
    )


def _steps(waterfall: Waterfall, score: float) -> Markup:
    ordered = sorted(waterfall.shares.items(), key=lambda item: -abs(item[1]))
    levels = list(accumulate((share for _, share in ordered), initial=waterfall.base))
    low, reach = min(levels), max(max(levels) - min(levels), 0.1)

    def place(level: float) -> float:
        return 2 + 96 * (level - low) / reach

    def step(start: float, end: float) -> Markup:
        style = f"left:{place(min(start, end)):.1f}%;width:{abs(place(end) - place(start)):.1f}%"
        return tag("span.fall", tag("i.up" if end >= start else "i.down", style=style))

    def level(value: float) -> Markup:
        return tag("span.fall", tag("i.level", style=f"left:{place(value):.1f}%"))

    rows: list[list[Content]] = [
        ["Mean prediction", "", number(waterfall.base, ".4f"), level(waterfall.base)]
    ]
    rows += [
        [
            tip(name, MEANINGS[name]),
            number(waterfall.features[name]),
            number(round(share, 4) + 0.0, "+.4f"),
            step(*ends),
        ]
        for (name, share), ends in zip(ordered, pairwise(levels), strict=True)
    ]
    rows.append(
        [metric_styles.label("sand", "This pair"), "", tag("b", number(score, ".4f")), level(score)]
    )
    return table(["Feature", "Its value", term("Shapley value"), ""], rows, "waterfall")


def _shared_ngrams(a: str, b: str) -> Markup:
    def marked(sentence: str, other: str) -> Markup:
        pieces = shared_pieces(sentence, other)
        return tag(
            "p",
            (tag(f"span.gram-{depth}", text) if depth else text for text, depth in pieces),
            dir="auto",
        )

    key = tag(
        "p.legend", (tag(f"span.gram-{depth}", meaning) for depth, meaning in _DEPTHS.items())
    )
    return join(
        tag("div.pair-text.grams", tag("b", "A"), marked(a, b), tag("b", "B"), marked(b, a)), key
    )


def _swapped_link(pair: Pair, language: str) -> str:
    params = {"a": pair.sentence_b, "b": pair.sentence_a, "metrics": "sand", "why": "sand"}
    return address.href("Sandbox", params | {"language": language})
