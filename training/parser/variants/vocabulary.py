"""The words that variants are made of: a table of verbs, and what the training pairs show."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from semlens.amr.graph import Graph, split_sense, unquote
from semlens.base import paths
from training.parser.corpus import SILVER, Example
from training.parser.variants.inflection import past, plural, with_ing, with_s

_IRREGULAR_LIST = paths.PACKAGE / "amr" / "word_alignment" / "lists" / "irregular.txt"
_DETERMINERS = frozenset(["the", "a", "an", "my", "his", "your", "our", "their"])
_NOT_WORDS = re.findall(
    r"\w+",
    """lot few little bit other same one last next first second third most more many much only
    own such all some any this that each every no very whole entire kind sort couple half
    another thing way time day night morning evening afternoon week month year moment
    minute hour today tomorrow rest top front back middle side end left right past while
    number pair dozen both several data sheer almost people""",
)
MAJORITY = 0.7

Entry = tuple[str, ...]


class Verb(NamedTuple):
    """A frame with its subject's role, and the (marker, role) of each complement."""

    frame: str
    subject: str
    complements: tuple[tuple[str, str], ...]

    @property
    def lemma(self) -> str:
        return split_sense(self.frame)[0]


@dataclass(frozen=True)
class Vocabulary:
    """Each entry is a word, then what it stands for in a graph."""

    verbs: dict[str, list[Verb]]  # by kind
    nouns: list[Entry]
    actors: list[Entry]  # the nouns seen as an ARG0
    doers: list[Entry]  # teacher, teach-01
    relatives: list[Entry]
    adjectives: list[Entry]  # word, role, concept
    qualities: list[Entry]  # the adjectives that can follow "be"
    adverbs: list[Entry]
    names: list[Entry]  # name, type


def table_verbs() -> Iterator[Verb]:
    text = Path(__file__).with_name("verbs.txt").read_text("utf-8")
    for heading, frames in re.findall(r"^\[(.+)\]\n([^\[]+)", text, re.MULTILINE):
        subject, *rest = heading.split()
        parts = [part.rpartition(":") for part in rest]
        complements = tuple((marker, "" if n == "_" else f":ARG{n}") for marker, _, n in parts)
        yield from (Verb(frame, f":ARG{subject}", complements) for frame in frames.split())


def _kind(verb: Verb) -> str:
    markers = [marker for marker, _ in verb.complements]
    if not markers:
        return "intransitive"
    if markers[-1] in ("inf", "that"):
        return markers[-1] if len(markers) == 1 else f"object {markers[-1]}"
    if len(markers) == 2:
        return "dative" if markers[1].startswith("+") else "oblique"
    return "prepositional" if markers[0] else "transitive"


def _sightings(sentence: str, graph: Graph) -> Iterator[tuple[str, Entry]]:
    """The kinds and entries that a pair shows, judged by exact spelling and word order."""
    words = re.findall(r"[\w'-]+|\S", sentence.lower())
    at = {word: index for index, word in enumerate(words)}
    concepts = graph.concepts
    below: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for edge in graph.edges:
        below[edge.source].append((edge.role, edge.target))
    place = {v: at.get(c, at.get(plural(c), -1)) for v, c in concepts.items()}
    modifiers = {edge.target for edge in graph.edges if edge.role == ":mod"}
    for variable, concept in concepts.items():
        lemma, sense = split_sense(concept)
        index, roles = place[variable], dict(below[variable])
        if concept == "have-rel-role-91" and place.get(roles.get(":ARG2", ""), -1) >= 0:
            yield "relative", (concepts[roles[":ARG2"]],)
        before = words[at[lemma] - 1] if at.get(lemma) else ""
        if before in ("is", "was", "are", "were") and roles.keys() & {":domain", ":ARG1"}:
            yield "predicated", (lemma,)
        if (
            index > 0
            and lemma.isalpha()
            and not sense
            and lemma[-1] != "s"
            and variable not in modifiers
        ):
            if words[index - 1] in ("a", "an") or words[index] != concept:
                yield "countable", (concept,)
            if words[index - 1] in _DETERMINERS:
                yield "determined", (concept,)
        for role, target in below[variable]:
            child = concepts.get(target, "")
            stem = split_sense(child)[0]
            if role == ":name" and concept in ("person", "city", "country", "company"):
                name = " ".join(unquote(part) for _, part in below[target])
                if re.fullmatch(r"(?!Mrs? )[A-Z][a-z]+( [A-Z][a-z]+)?", name) and name in sentence:
                    yield "name", (name, concept)
            if role == ":ARG0" and child:
                yield "actor", (child,)
            if not stem.isalpha() or below[target]:
                continue
            if role in (":mod", ":ARG1-of") and index > 1 and words[index - 1] == stem:
                if words[index - 2] in _DETERMINERS:
                    yield "adjective", (stem, role, child)
            elif concept == "person" and role == ":ARG0-of":
                for doer in (with_ing(stem)[:-3] + "er", with_ing(stem)[:-3] + "or"):
                    if doer in at or doer + "s" in at:
                        yield "doer", (doer, child)
            elif sense and role == ":manner" and stem + "ly" in at:
                yield "adverb", (stem + "ly", role, child)
        if sense and lemma.isalpha():
            start = at.get(past(lemma), at.get(with_s(lemma), at.get(with_ing(lemma), -1)))
            if 0 < start < len(words) - 2 and words[start + 1] in _DETERMINERS:
                core = [(r, place.get(t, -1)) for r, t in roles.items() if r[:-1] == ":ARG"]
                objects = [role for role, where in core if 1 < where - start < 4]
                if len(objects) == 1 and objects != [":ARG0"] and ":ARG0" in roles:
                    yield "verb", (lemma, concept, objects[0])


def _agreed(counts: Counter[Entry]) -> list[Entry]:
    """The entries seen often enough that most sightings of their word agree on."""
    totals: Counter[str] = Counter()
    for entry, count in counts.items():
        totals[entry[0]] += count
    return sorted(
        entry
        for entry, count in counts.items()
        if count >= max(2, MAJORITY * totals[entry[0]])
        and entry[0] not in _NOT_WORDS
        and len(entry[0]) > 2
    )


def mine_vocabulary(examples: Sequence[Example]) -> Vocabulary:
    seen: dict[str, Counter[Entry]] = defaultdict(Counter)
    for source, sentence, graph in examples:
        for kind, entry in _sightings(sentence, graph):
            seen[kind][entry] += 1 if source in SILVER else 2  # one careful graph is enough
    verbs: dict[str, list[Verb]] = defaultdict(list)
    for verb in table_verbs():
        verbs[_kind(verb)].append(verb)
    skipped = {verb.lemma for verb in verbs["transitive"]}
    skipped |= set(re.findall(r"(\w+):", _IRREGULAR_LIST.read_text("utf-8")))
    verbs["transitive"] += [
        Verb(frame, ":ARG0", (("", role),))
        for lemma, frame, role in _agreed(seen["verb"])
        if lemma not in skipped and role == ":ARG1"
    ]
    relatives, doers = _agreed(seen["relative"]), _agreed(seen["doer"])
    special = {entry[0] for entry in relatives + doers}
    special |= {entry[0] for entry in _agreed(seen["predicated"])}
    nouns = [
        e for e in _agreed(seen["countable"]) if e in seen["determined"] and e[0] not in special
    ]
    adjectives = _agreed(seen["adjective"])
    qualities = [
        entry for entry in adjectives if entry[1] != ":mod" or seen["predicated"][entry[:1]] > 1
    ]
    return Vocabulary(
        verbs=dict(verbs),
        nouns=nouns,
        actors=[noun for noun in nouns if seen["actor"][noun] >= 4],
        doers=doers,
        relatives=relatives,
        adjectives=qualities * 3 + adjectives,  # the rest are mostly nouns of compounds
        qualities=qualities,
        adverbs=_agreed(seen["adverb"]),
        names=_agreed(seen["name"]),
    )
