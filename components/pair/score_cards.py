"""One pair's sentences, and its scores with their percentiles."""

from collections.abc import Mapping

from markupsafe import Markup

from components.html import marks, metric_styles
from components.html.glossary import term
from components.html.markup import Content, join, number, sentence, tag
from semlens.metrics import described
from semlens.metrics.base import Metric, Score
from semlens.metrics.encoders import models
from semlens.pairs import Pair
from semlens.studies.study import Study

_ORDINALS = {1: "st", 2: "nd", 3: "rd"}


def pair_text(pair: Pair) -> Markup:
    sides = ("A", pair.sentence_a), ("B", pair.sentence_b)
    return tag(
        "div.pair-text", ((tag("b", side), tag("p", text, dir="auto")) for side, text in sides)
    )


def percentiles(study: Study | None, scores: Mapping[str, Score | None]) -> dict[str, float]:
    """Where each score stands among the study's, for the metrics that it has in full."""
    found = {
        name: study.percentile(name, score.value)
        for name, score in scores.items()
        if study and score and score.value is not None
    }
    return {name: value for name, value in found.items() if value is not None}


def score_card(
    metric: Metric, score: Score | None, percentile: float | None, before: float | None = None
) -> Markup:
    """A score of None is still being worked out. `before` is that of the last pair tried."""
    heading = metric_styles.label(metric.name)
    if score is None:
        return tag(
            "div.card",
            heading,
            tag("div.value.absent", "…"),
            tag("div.standing", tag("small", "Working")),
        )
    if score.value is None:
        missing = (
            tag("div.value.absent", "–"),
            tag("div.standing", tag("small", f"Missing: {score.problem}")),
        )
        return tag("div.card", heading, missing, data_metric=metric.name)
    change = None
    if before is not None and abs(score.value - before) >= 0.0005:
        arrow = "▲" if score.value > before else "▼"
        change = tag(
            "small",
            f"{arrow} {abs(score.value - before):.3f}",
            data_tip=f"It was {before:.3f} for the last pair tried.",
        )
    other_models = [
        name for name in metric.model_names if name not in described(metric.name).model_names
    ]
    return tag(
        "div.card",
        heading,
        tag("div.value", tag("span", number(score.value)), change),
        tag(
            "div.standing",
            _standing(metric.name, percentile),
            (tag("small", f"With {models.short_name(name)}") for name in other_models),
            tag("small", "⚠ ", sentence(score.caution)) if score.caution else None,
        ),
        data_metric=metric.name,
    )


def rating_card(study: Study, pair: Pair) -> Markup | None:
    if pair.gold is None:
        return None
    about = study.dataset.about
    heading = (
        "Model-labelled rating"
        if about.model_written
        else "People's rating"
        if about.rated_by
        else "Rating"
    )
    scale = tag("small", f"of {about.scale[1]:g}") if about.scale else None
    value = tag("div.value", number(pair.gold, ".3g"), scale)
    return tag(
        "div.card",
        tag("span.metric", heading),
        value,
        tag("div.standing", _standing(None, study.percentile("gold", pair.gold))),
    )


def cards(*each: Content) -> Markup:
    return tag("div.cards", *each)


def _standing(metric: str | None, percentile: float | None) -> Markup:
    if percentile is None:
        return tag("small", "No ", term("percentile"), " for these settings")
    rank = round(percentile)
    ordinal = f"{rank}{'th' if rank in (11, 12, 13) else _ORDINALS.get(rank % 10, 'th')} "
    return join(marks.bar(metric, percentile / 100), tag("small", ordinal, term("percentile")))
