"""Whether a parse gets one phenomenon right, judged against a reference graph.

Each check returns None where the reference does not show the phenomenon. Sense numbers are
ignored throughout; role numbers are not.
"""

import re
from collections import Counter

from semlens.amr.graph import Graph, plain, split_sense
from semlens.amr.word_alignment.spelling import stems

_CORE_ROLE = re.compile(r":arg[0-4]")
_NUMBER = re.compile(r"-?[\d.]+")
_SAY_NOTHING = frozenset({"person", "thing", "name", "and", "have-rel-role", "have-org-role"})


def negation(parse: Graph, reference: Graph) -> bool | None:
    """The same concepts are negated, and no others."""
    return _negated(parse) == _negated(reference) if _negated(reference) else None


def affirmation(parse: Graph, reference: Graph) -> bool | None:
    """Nothing is negated."""
    return None if _negated(reference) else not _negated(parse)


def question(parse: Graph, reference: Graph) -> bool | None:
    """`amr-unknown` fills the same role of the same concept."""
    return _asked(parse) == _asked(reference) if _asked(reference) else None


def who_did_what(parse: Graph, reference: Graph) -> bool | None:
    """The first event with two or more participants has each of them in the right role."""
    events = (v for v in reference.concepts if not reference.concepts[v].endswith("-91"))
    event = next((v for v in events if len(_participants(reference, v)) > 1), None)
    if event is None:
        return None
    wanted = _participants(reference, event)
    return any(
        _same_cast(_participants(parse, variable), wanted)
        for variable in parse.concepts
        if _lemma(parse, variable) == _lemma(reference, event)
    )


def names(parse: Graph, reference: Graph) -> bool | None:
    """Every word of every name is there, to the letter."""
    wanted = _name_words(reference)
    return wanted <= _name_words(parse) if wanted else None


def numbers(parse: Graph, reference: Graph) -> bool | None:
    """Every number is there."""
    wanted = _numbers(reference)
    return wanted <= _numbers(parse) if wanted else None


def _lemma(graph: Graph, variable: str) -> str:
    return split_sense(plain(graph.concepts[variable]))[0]


def _negated(graph: Graph) -> Counter[str]:
    return Counter(_lemma(graph, t.source) for t in graph.triples if t[2:] == (":polarity", "-"))


def _asked(graph: Graph) -> set[tuple[str, str]]:
    return {
        (_lemma(graph, edge.source), edge.role)
        for edge in graph.edges
        if graph.concepts.get(edge.target) == "amr-unknown"
    }


def _participants(graph: Graph, event: str) -> dict[str, set[str]]:
    """What is said of the filler of each core role."""

    def description(variable: str) -> set[str]:
        lemma = _lemma(graph, variable)
        found = set() if lemma in _SAY_NOTHING else set(stems(lemma))
        for edge in graph.branches(variable):
            if edge.kind == "constant" and edge.role.startswith(":op"):
                found.add(plain(edge.target))
            elif edge.kind == "child" and edge.target != event:
                found |= description(edge.target)
        return found

    return {
        role: description(target) or {_lemma(graph, target)}
        for kind, source, role, target in graph.triples
        if kind == "relation" and source == event and _CORE_ROLE.fullmatch(role)
    }


def _same_cast(found: dict[str, set[str]], wanted: dict[str, set[str]]) -> bool:
    """Each role's filler resembles the right participant, and no other one more."""

    def likeness(role: str, participant: set[str]) -> float:
        filler = found.get(role, set())
        return len(filler & participant) / len(filler | participant)

    return all(
        0 < likeness(role, participant) == max(likeness(role, other) for other in wanted.values())
        for role, participant in wanted.items()
    )


def _name_words(graph: Graph) -> set[str]:
    constants = (edge for edge in graph.edges if edge.kind == "constant")
    return {edge.target for edge in constants if graph.concepts[edge.source] == "name"}


def _numbers(graph: Graph) -> set[str]:
    constants = (edge.target for edge in graph.edges if edge.kind == "constant")
    return set(filter(_NUMBER.fullmatch, constants))
