"""Tags that say how the two sides of a pair differ.

They come from the sentences and graphs alone, since they are used to measure error against the
ratings. A tag that needs something which the pair lacks is not given, and nor, in another
language, is one that rests on English words.
"""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from semlens.amr.alignment import Alignment
from semlens.amr.graph import Graph, Triple
from semlens.analysis.aspects import content_triples, name_triples, negation_triples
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
# The order of conjuncts, and which noun has which modifier, are no matter of roles.
_NOT_ROLES = (":op", ":snt", ":domain", ":name")
_SHARED = 0.6
_SAME_EDGES = 0.7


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
    sentences = pair.sentence_a or "", pair.sentence_b or ""
    words = _words(sentences[0]), _words(sentences[1])
    has_text = all(words)
    tags = set(_differences(sentences if has_text else None, alignment))
    if alignment is not None:
        content = [[t.target for t in content_triples(g)] for g in (alignment.a, alignment.b)]
        if _overlap(*content) < _SHARED:
            if _same_edges(alignment):
                tags.add("same structure with other concepts")
        elif has_text and not tags and _overlap(*words) < _SHARED:
            tags.add("paraphrase with little overlap")
    if has_text:
        tags.update(_surface_tags(*words))
    return tuple(tag for tag in phenomena_for(language) if tag in tags)


def tagger_accuracy() -> pd.DataFrame:
    """Precision and recall on held-out pairs: a row per tag and dataset that has a label for it."""
    import pandas as pd  # slow to import, and tagging has no need of it

    return pd.DataFrame(json.loads(ACCURACY_FILE.read_text(encoding="utf-8")))


def _words(sentence: str) -> list[str]:
    return _WORD.findall(sentence.lower())


def _overlap(a: list[str], b: list[str]) -> float:
    """The share of all items that have a copy on the other side (Dice)."""
    return 2 * (Counter(a) & Counter(b)).total() / (len(a) + len(b)) if a or b else 1.0


def _surface_tags(a: list[str], b: list[str]) -> Iterator[str]:
    overlap, length = _overlap(a, b), (len(a) + len(b)) / 2
    if overlap == 1 and a != b:
        yield "same words in another order"
    yield ("low" if overlap < 1 / 3 else "medium" if overlap < 2 / 3 else "high") + " token overlap"
    yield ("short" if length < 8 else "medium-length" if length < 16 else "long") + " sentences"
    if max(len(a), len(b)) >= 1.5 * min(len(a), len(b)):
        yield "unequal lengths"


def _differences(sentences: tuple[str, str] | None, alignment: Alignment | None) -> Iterator[str]:
    graphs = (alignment.a, alignment.b) if alignment else ()
    # Words come first: a parser can lose a negation, and AMR also writes "unused" with one.
    if sentences:
        negations = {len(_NEGATION.findall(sentence)) for sentence in sentences}
    else:
        negations = {len(negation_triples(graph)) for graph in graphs}
    if len(negations) > 1:
        yield "negation differs"
    if graphs:
        if _each_has_its_own(*map(_numbers_in_graph, graphs)):
            yield "number differs"
        if _each_has_its_own(*map(_name_words, graphs)):
            yield "name differs"
        if _roles_swapped(*graphs):
            yield "roles swapped"
    elif sentences and _each_has_its_own(*map(_numbers_in_text, sentences)):
        yield "number differs"


def _each_has_its_own(a: Counter[str] | set[str], b: Counter[str] | set[str]) -> bool:
    return bool(a and b) and not (Counter(a) <= Counter(b) or Counter(b) <= Counter(a))


def _numbers_in_text(sentence: str) -> Counter[str]:
    numbers = (number.lstrip("-") for number in _NUMBER.findall(sentence))  # "3-4" has no minus
    return Counter(_THOUSANDS_OR_PADDING.sub("", number) for number in numbers)


def _numbers_in_graph(graph: Graph) -> Counter[str]:
    return Counter(
        _THOUSANDS_OR_PADDING.sub("", t.target)
        for t in graph.triples
        if t.kind == "attribute" and t.role != ":wiki" and _NUMBER.fullmatch(t.target)
    )


def _name_words(graph: Graph) -> set[str]:
    return {_NOT_A_LETTER.sub("", word) for t in name_triples(graph) for word in t.target.split()}


def _same_edges(alignment: Alignment) -> bool:
    total = sum(t.kind == "relation" for t in alignment.a.triples + alignment.b.triples)
    matched = sum(match.a.kind == "relation" for match in alignment.matches)
    # Graphs of one edge have no structure to speak of.
    return matched > 1 and 2 * matched / total >= _SAME_EDGES


def _roles_swapped(a: Graph, b: Graph) -> bool:
    """By concepts, not by the alignment, which may well pair the chaser with the chased."""
    before, after = _fillers(a), _fillers(b)
    replaced = {
        (old, new)
        for role in before.keys() & after.keys()
        for old in before[role] - after[role]
        for new in after[role] - before[role]
    }
    return any((new, old) in replaced for old, new in replaced)


def _fillers(graph: Graph) -> dict[tuple[str, str], set[str]]:
    """Who fills each role of each concept."""
    concepts = {t.source: t.target for t in graph.triples if t.kind == "instance"}
    edges = [t for t in graph.triples if t.kind == "relation" and not t.role.startswith(_NOT_ROLES)]
    labels = _labels(graph, concepts, edges)
    fillers = defaultdict(set)
    for edge in edges:
        fillers[concepts[edge.source], edge.role].add(labels[edge.target])
    return fillers


def _labels(graph: Graph, concepts: dict[str, str], edges: list[Triple]) -> dict[str, str]:
    """Each filler's concept and, where two share one, what is written beneath it as well."""
    labels = {edge.target: concepts[edge.target] for edge in edges}
    counts = Counter(labels.values())
    if len(counts) == len(labels):
        return labels
    beneath = {variable: [concept] for variable, concept in concepts.items()}
    for source, _, target, kind in reversed(graph.edges):  # so children come before parents
        if kind != "reference":
            beneath[source] += beneath[target] if kind == "child" else [target.lower()]
    return {
        variable: concept if counts[concept] == 1 else " ".join(sorted(beneath[variable]))
        for variable, concept in labels.items()
    }
