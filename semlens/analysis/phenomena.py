"""Tags that say how the two sides of a pair differ.

They come from the sentences and graphs alone, since they are used to measure error against the
ratings. A tag that needs something which the pair lacks is not given, and nor, in another
language, is one that rests on English words.
"""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from semlens.amr.alignment import Alignment
from semlens.amr.table import GraphTable, read_table
from semlens.analysis.aspects import HOLDERS
from semlens.analysis.bags import Bags
from semlens.analysis.graph_tables import tabled
from semlens.analysis.role_swaps import roles_swapped
from semlens.base.arrays import passing, repeated_rows
from semlens.base.languages import ENGLISH, language_name
from semlens.pairs import Pair

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "ACCURACY_FILE",
    "PHENOMENA",
    "language_note",
    "phenomena_for",
    "tag_pair",
    "tag_pairs",
    "tagger_accuracy",
]

ACCURACY_FILE = Path(__file__).with_name("tagger_accuracy.json")

PHENOMENA: dict[str, str] = {
    "negation differs": "One sentence has more negation words (not, no, never, nobody, without "
    "and the like) than the other; without sentences, one graph has more :polarity -.",
    "roles swapped": "Two participants have changed places: each fills a role in one graph that "
    "the other fills in the other graph.",
    "number differs": "Each graph has a number that the other lacks; without graphs, each "
    "sentence has such a number in digits.",
    "name differs": "Each graph has a word in its names that the other's names lack.",
    "same structure with other concepts": "At least 70% of the edges between nodes match, but "
    "under 60% of the concepts, names and values are shared.",
    "same words in another order": "The sentences have exactly the same words, in another order.",
    "paraphrase with little overlap": "The graphs share at least 60% of their concepts, names and "
    "values, the sentences under 60% of their words, and no negation, role, number or name "
    "differs.",
    "low token overlap": "Under a third of all the words have a copy in the other sentence.",
    "medium token overlap": "From a third to under two thirds of all the words have a copy in the "
    "other sentence.",
    "high token overlap": "At least two thirds of all the words have a copy in the other sentence.",
    "short sentences": "The sentences average under 8 words.",
    "medium-length sentences": "The sentences average from 8 to under 16 words.",
    "long sentences": "The sentences average at least 16 words.",
    "unequal lengths": "One sentence has at least 1.5 times as many words as the other.",
}

# A paraphrase is tagged only where no negation differs.
_ENGLISH_ONLY = ("negation differs", "paraphrase with little overlap")
# Words are counted between spaces, which these languages don't write.
_UNSPACED = ("zh", "ja", "th", "my", "km", "lo", "bo", "yue")
_BY_WORD_COUNTS = tuple(PHENOMENA)[tuple(PHENOMENA).index("same words in another order") :]

# "No, thanks", "No. 5" and "not only" negate nothing.
_NEGATION = re.compile(
    r"\b(?:not(?! only\b)|no(?!,|\. ?\d)|never|nobody|none|nothing|nowhere|neither|without|cannot"
    r"|(?:do|does|did|is|are|was|were|has|have|could|would|should)nt)\b|n['’]t\b",
    re.IGNORECASE,
)
# Python counts neither the vowel signs of Indic scripts nor other marks as letters.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1100)) if unicodedata.category(c)[0] == "M")
_WORD = re.compile(rf"\d+(?:[.,:]\d+)+|[^\W_]+(?:[{_MARKS}]+[^\W_]*)*")
_NUMBER = re.compile(r"[-+]?\d+(?:[.,:/]\d+)*")
_THOUSANDS_OR_PADDING = re.compile(r",(?=\d{3})|\.0+$|^\+")
_NOT_A_LETTER = re.compile(r"\W")
_SHARED = 0.6
_SAME_EDGES = 0.7

# Gives Smatch's mapping of variables for the few pairs whose tags rest on one.
Aligner = Callable[[Sequence[Pair]], Iterable[Mapping[str, str]]]


def phenomena_for(language: str) -> list[str]:
    """The tags that can be given in a language."""
    if language == ENGLISH:
        return list(PHENOMENA)
    off = _ENGLISH_ONLY + (_BY_WORD_COUNTS if language in _UNSPACED else ())
    return [tag for tag in PHENOMENA if tag not in off]


def language_note(language: str) -> str:
    """Which tags are turned off in a language, and why. It is empty for English."""
    if language == ENGLISH:
        return ""
    tags = " and ".join(f"“{tag}”" for tag in _ENGLISH_ONLY)
    note = f"The tags {tags} rest on English words, so they are off for {language_name(language)}."
    if language in _UNSPACED:
        note += " So are those that count words, since it is written without spaces."
    return note


def tag_pair(pair: Pair, alignment: Alignment | None, language: str = ENGLISH) -> tuple[str, ...]:
    """The tags of a pair, in the order of `PHENOMENA`. `alignment` is its Smatch alignment."""
    table = tabled([pair]).table if alignment else read_table([None, None])
    mapping = alignment.mapping if alignment else {}
    tags = tag_pairs([pair], table, lambda some: [mapping] * len(some), language)
    return tuple(tag for tag, given in tags.items() if given[0])


def tag_pairs(
    pairs: Sequence[Pair], table: GraphTable, aligned: Aligner, language: str = ENGLISH
) -> dict[str, np.ndarray]:
    """For each tag of a language, which pairs have it. `table` has their graphs side by side."""
    sentences = [text or "" for pair in pairs for text in (pair.sentence_a, pair.sentence_b)]
    pieces = Bags.of_sentences(sentences)  # no word or number holds a space
    words = pieces.expanded(lambda piece: _WORD.findall(piece.lower()))
    has_text, has_graphs = words.sizes.all(axis=0), table.readable.reshape(-1, 2).all(axis=1)

    # Words come first: a parser can lose a negation, and AMR also writes "unused" with one.
    negations = np.where(has_text, _negation_words(sentences, pieces), _polarities(table))
    numbers = has_graphs & _numbers_in_graphs(table).each_has_its_own
    if (text_only := has_text & ~has_graphs).any():
        numbers |= text_only & pieces.expanded(_numbers_in_text).each_has_its_own
    tags = {
        "negation differs": (has_text | has_graphs) & (negations[0] != negations[1]),
        "number differs": numbers,
        "name differs": _name_words(table).each_has_its_own,
        "roles swapped": roles_swapped(table),
    }
    differs, shares_content = np.any([*tags.values()], axis=0), _content(table).overlap >= _SHARED
    tags["paraphrase with little overlap"] = (
        has_graphs & shares_content & has_text & ~differs & (words.overlap < _SHARED)
    )
    tags["same structure with other concepts"] = _same_edges(
        pairs, table, has_graphs & ~shares_content, aligned
    )
    tags |= {tag: has_text & given for tag, given in _surface_tags(words).items()}
    return {tag: tags[tag] for tag in phenomena_for(language)}


def tagger_accuracy() -> pd.DataFrame:
    """Precision and recall on held-out pairs: a row per tag and dataset that has a label for it."""
    import pandas as pd  # slow to import, and tagging has no need of it

    return pd.DataFrame(json.loads(ACCURACY_FILE.read_text(encoding="utf-8")))


def _surface_tags(words: Bags) -> dict[str, np.ndarray]:
    overlap, length = words.overlap, words.sizes.mean(axis=0)
    return {
        "same words in another order": (overlap == 1) & ~words.in_same_order,
        "low token overlap": overlap < 1 / 3,
        "medium token overlap": (overlap >= 1 / 3) & (overlap < 2 / 3),
        "high token overlap": overlap >= 2 / 3,
        "short sentences": length < 8,
        "medium-length sentences": (length >= 8) & (length < 16),
        "long sentences": length >= 16,
        "unequal lengths": words.sizes.max(axis=0) >= 1.5 * words.sizes.min(axis=0),
    }


def _negation_words(sentences: Sequence[str], pieces: Bags) -> np.ndarray:
    """Their number on each side. What follows a piece can undo its negation, but not make one."""
    counts = np.zeros(len(sentences), int)
    may_negate = passing(pieces.texts, _NEGATION.search).take(pieces.item)
    for side in set(pieces.side[may_negate].tolist()):
        counts[side] = len(_NEGATION.findall(sentences[side]))
    return counts.reshape(-1, 2).T


def _numbers_in_text(text: str) -> list[str]:
    numbers = (number.lstrip("-") for number in _NUMBER.findall(text))  # "3-4" has no minus
    return [_THOUSANDS_OR_PADDING.sub("", number) for number in numbers]


def _labels(table: GraphTable, rows: np.ndarray) -> Bags:
    return Bags(len(table.readable) // 2, table.graph[rows], table.label[rows], table.labels)


def _constants(table: GraphTable, edges: np.ndarray) -> np.ndarray:
    """The rows of the constants that any of these edges lead to."""
    targets = table.edges.target[edges]
    return targets[~table.is_node[targets]]


def _values(table: GraphTable) -> np.ndarray:
    return _constants(table, table.edges_with(":wiki".__ne__))


def _polarities(table: GraphTable) -> np.ndarray:
    rows = _constants(table, table.edges_with(":polarity".__eq__))
    return _labels(table, rows[table.rows_with("-".__eq__)[rows]]).sizes


def _numbers_in_graphs(table: GraphTable) -> Bags:
    return _labels(table, _values(table)).expanded(
        lambda value: [_THOUSANDS_OR_PADDING.sub("", value)] if _NUMBER.fullmatch(value) else []
    )


def _name_words(table: GraphTable) -> Bags:
    of_a_name = table.rows_with("name".__eq__)[table.edges.source]
    is_word = of_a_name & table.edges_with(lambda role: role.startswith(":op"))
    names = _labels(table, _constants(table, is_word | table.edges_with(":name".__eq__)))
    return names.expanded(lambda name: (_NOT_A_LETTER.sub("", w) for w in name.split())).as_sets()


def _content(table: GraphTable) -> Bags:
    """The concepts and constants that say something, without the nodes that only hold them."""
    says = table.is_node & ~table.rows_with(lambda concept: concept.endswith(HOLDERS))
    naming = table.edges_with(":name".__eq__)
    says[table.edges.source[naming]] = says[table.edges.target[naming]] = False
    says[_values(table)] = True
    return _labels(table, np.flatnonzero(says))


def _same_edges(
    pairs: Sequence[Pair], table: GraphTable, among: np.ndarray, aligned: Aligner
) -> np.ndarray:
    """Which of some pairs match in most relations. Only those that might are aligned."""
    source, role, target, roles = table.edges
    wanted = np.flatnonzero(table.is_node[target] & among[table.graph[source] // 2])
    source, role, target = source[wanted], role[wanted], target[wanted]
    relations = Bags(len(pairs), table.graph[source], role, roles)

    def are_most(matched: np.ndarray) -> np.ndarray:
        # Graphs of one edge have no structure to speak of.
        total = np.maximum(relations.sizes.sum(axis=0), 1)
        return (matched > 1) & (2 * matched / total >= _SAME_EDGES)

    possible = np.flatnonzero(are_most(relations.shared)).tolist()
    mappings = aligned([pairs[at] for at in possible])
    moved = _moved_to_b(table, dict(zip(possible, mappings, strict=True)))
    is_matched = repeated_rows(moved[source], role, moved[target])
    return are_most(np.bincount(relations.side[is_matched] // 2, minlength=len(pairs)) // 2)


def _moved_to_b(table: GraphTable, mappings: Mapping[int, Mapping[str, str]]) -> np.ndarray:
    """The row of each node or, if its pair's mapping gives it one, of its partner in graph b."""
    moved = np.arange(len(table.variables))
    firsts = np.searchsorted(table.graph[: len(moved)], range(len(table.readable) + 1)).tolist()
    for pair, mapping in mappings.items():
        a, b, end = firsts[2 * pair : 2 * pair + 3]
        in_b = dict(zip(table.variables[b:end], range(b, end), strict=True))
        ours = enumerate(table.variables[a:b], a)
        moved[a:b] = [in_b.get(mapping.get(variable), row) for row, variable in ours]
    return moved
