"""Grouping sentences for a model, which works as long on padding as on words."""

from collections.abc import Mapping
from typing import TypeVar

Text = TypeVar("Text", str, tuple[str, str])

_MOST_TOKENS = 768  # more no longer fit the processor's cache
_CALL_COST = 25  # a further call, which reads all the weights again, costs about this many tokens


def like_lengths(lengths: Mapping[Text, int]) -> list[list[Text]]:
    """Sentences, or pairs of them, by their numbers of tokens, the longest of each group first.

    >>> like_lengths({"a": 5, "b": 90, "c": 6, "d": 88})
    [['b', 'd'], ['c', 'a']]
    """
    groups: list[list[Text]] = []
    width = padding = 0
    for text in sorted(lengths, key=lengths.__getitem__, reverse=True):
        padding += width - lengths[text]
        if not groups or padding > _CALL_COST or (len(groups[-1]) + 1) * width > _MOST_TOKENS:
            groups.append([])
            width, padding = lengths[text], 0
        groups[-1].append(text)
    return groups
