"""From a row for each rating to a pair that has all its raters."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from semlens.pairs import Pair


def rows_by_pair(rows: Sequence[Pair]) -> list[list[int]]:
    """The positions of each pair's rows, which share their id or, without one, their content.

    Rows with one id and other sentences stay apart, so that no rating goes to the wrong pair.
    """
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        content = row.sentence_a, row.sentence_b, row.amr_a, row.amr_b
        groups[(row.id, content) if any(content) else at].append(at)
    return list(groups.values())


def with_ratings(pair: Pair, ratings: Iterable[tuple[str, float | None]]) -> Pair:
    """A pair with one rating for each rater, and their mean. A rater's repeats are averaged."""
    by_rater = defaultdict(list)
    for rater, rating in ratings:
        if rating is not None:
            by_rater[rater].append(rating)
    means = {rater: mean_of(given) for rater, given in by_rater.items()}
    gold = mean_of(list(means.values())) if means else None
    return replace(pair, gold=gold, ratings=tuple(means.items()))


def merged(rows: Sequence[Pair], raters: Sequence[str]) -> Pair:
    """The pair that rows of ratings are of. A slice that not all share is a rater's, and goes."""
    first = rows[0]
    texts: dict[tuple[str, str], None] = {}
    for row, rater in zip(rows, raters, strict=True):
        for heading, text in row.texts:
            is_shared = all((heading, text) in other.texts for other in rows)
            texts[heading if is_shared else f"{heading} ({rater})", text] = None
    slices = tuple(each for each in first.slices if all(each in row.slices for row in rows))
    pair = replace(first, slices=slices, texts=tuple(texts))
    return with_ratings(pair, zip(raters, (row.gold for row in rows), strict=True))


def mean_of(values: Sequence[float]) -> float:
    """The mean, which for equal values is exactly that value."""
    return values[0] if len(set(values)) == 1 else fmean(values)
