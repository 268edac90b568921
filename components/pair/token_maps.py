"""The evidence of the vector metrics: every word or token against every other."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from components.html import marks
from components.html.glossary import term
from components.html.markup import Content, join, number, table, tag, tip
from semlens.metrics.bertscore import BertScore, TokenMatches
from semlens.metrics.sbert import MARKERS, CosineParts

_DENSE_FROM = 19  # columns
_LEAST_REACH = 0.05  # so that tiny effects look tiny


def token_matches(matches: TokenMatches) -> Markup:
    """BERTScore's cosines. The marked cells are those that it averages."""
    cosines = np.array(matches.cosines)
    by_row = {i: int(cosines[i].argmax()) for i, w in enumerate(matches.weights_a) if w}
    by_column = {j: int(cosines[:, j].argmax()) for j, w in enumerate(matches.weights_b) if w}
    # A start or end marker has no weight, and matters only if some token picks it.
    rows, columns = sorted({*by_row, *by_column.values()}), sorted({*by_column, *by_row.values()})
    shown = cosines[np.ix_(rows, columns)]
    low, reach = shown.min(), max(float(np.ptp(shown)), 1e-9)
    uses_a, uses_b = Counter(by_column.values()), Counter(by_row.values())

    def cell(i: int, j: int) -> Markup:
        kind = "td" + ".by-row" * (by_row.get(i) == j) + ".by-column" * (by_column.get(j) == i)
        return tag(
            kind,
            _short(cosines[i, j], 2),
            style=marks.shade("bertscore", ((cosines[i, j] - low) / reach) ** 2),
            data_tip=f"{matches.tokens_a[i]} with {matches.tokens_b[j]}: {cosines[i, j]:.4f}",
        )

    key = tag(
        "p.legend",
        tag("span", tag("i.by-row"), "Best in its row: counts for ", term("precision")),
        tag("span", tag("i.by-column"), "Best in its column: counts for ", term("recall")),
        tag("span", tag("span.twice", "×2"), " A ", term("token"), " used more than once"),
    )
    header = [_token(matches.tokens_b[j], uses_b[j]) for j in columns]
    body = [[_token(matches.tokens_a[i], uses_a[i]), *(cell(i, j) for j in columns)] for i in rows]
    return join(key, _matrix(header, body))


def token_totals(matches: TokenMatches, metric: BertScore) -> Markup:
    """The marked cells as the score, raw and rescaled."""
    mean = "idf-weighted mean" if metric.idf else "mean"
    made_of = {
        "precision": (term("precision", "Precision"), f"the {mean} of the best in each row"),
        "recall": (term("recall", "Recall"), f"the {mean} of the best in each column"),
        "f1": (term("F"), "their harmonic mean"),
    }
    rows = (
        [
            join(made_of[measure][0], tag("small", f" {made_of[measure][1]}")),
            tag("b", number(raw)),
            number(metric.rescaled(raw, measure), why="bert-score has no baseline for this model"),
        ]
        for measure, raw in matches.measures.items()
    )
    return table(["", "Raw", term("rescaled", "Rescaled")], rows, "figures")


def cosine_shares(parts: CosineParts) -> Markup:
    """Each two words' part of the cosine, with the sums of rows and columns."""
    shares = np.array(parts.shares)
    # Shaded over the range of the words alone: two markers' part would drown theirs.
    among_words = shares[:-1, :-1] if min(shares.shape) > 1 else shares
    low, reach = among_words.min(), max(float(np.ptp(among_words)), 1e-9)
    markers = tip(MARKERS, "The markers that the model puts around a sentence.")
    words_a, words_b = [*parts.words_a, MARKERS], [*parts.words_b, MARKERS]

    def cell(i: int, j: int) -> Markup:
        return tag(
            "td",
            _short(shares[i, j], 3),
            style=marks.shade("sbert", (shares[i, j] - low) / reach)
            if i < len(parts.words_a) and j < len(parts.words_b)
            else None,
            data_tip=f"{words_a[i]} with {words_b[j]}: {shares[i, j]:.5f}",
        )

    def total(value: float) -> Markup:
        return tag("td.total", _short(value, 3))

    body = [
        [word, *(cell(i, j) for j in range(len(words_b))), total(shares[i].sum())]
        for i, word in enumerate([*map(_token, parts.words_a), markers])
    ]
    body.append(
        [
            tag("b", "Sum"),
            *map(total, shares.sum(axis=0)),
            tag("td.total", tag("mark", _short(shares.sum(), 3))),
        ]
    )
    return _matrix([*map(_token, parts.words_b), markers, tag("b", "Sum")], body)


def left_out(parts: CosineParts) -> Markup:
    """Each word, over how far the cosine moves without it."""
    sides = ("A", parts.words_a, parts.without_a), ("B", parts.words_b, parts.without_b)
    moves = [abs(c - parts.cosine) for c in (*parts.without_a, *parts.without_b) if c is not None]
    reach = max([_LEAST_REACH, *moves])

    def word(text: str, without: float | None) -> Markup:
        if without is None:
            return tag(
                "span", tag("bdi", text), tag("small", number(None, why="nothing would be left"))
            )
        return tag(
            "span",
            tag("bdi", text),
            tag("small", number(round(without - parts.cosine, 2) + 0.0, "+.2f")),
            style=marks.signed_shade(without - parts.cosine, reach),
            data_tip=f"Without it the cosine is {without:.3f}.",
        )

    return join(
        tag("div.words", tag("b", side), map(word, words, without))
        for side, words, without in sides
    )


def _token(text: str, uses: int = 0) -> Markup:
    return join(tag("bdi", text), join(" ", tag("span.twice", f"×{uses}")) if uses > 1 else None)


def _matrix(header: Sequence[Content], body: Sequence[Sequence[Content]]) -> Markup:
    kind = "matrix.dense" if len(header) >= _DENSE_FROM else "matrix"
    return table([tag("small", "A ↓  B →"), *(tag("span", cell) for cell in header)], body, kind)


def _short(value: float, decimals: int) -> Markup:
    """Without the leading zero, which would widen every cell."""
    text = f"{round(value, decimals) + 0.0:.{decimals}f}".replace("0.", ".").replace("-", "−")
    return tag("data", text, value=round(float(value), 6))
