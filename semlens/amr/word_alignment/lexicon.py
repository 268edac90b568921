"""The word lists: what no rule of spelling can tell."""

import re
from collections import defaultdict
from importlib.resources import files

Phrase = tuple[str, ...]


def _entries(name: str, separator: str = r"[;\n]") -> dict[str, str]:
    text = (files(__package__) / "lists" / name).read_text("utf-8")
    entries = re.split(separator, re.sub(r"(?m)^#.*", "", text))
    return dict(entry.strip().split(": ", 1) for entry in entries if entry.strip())


def _by_form(entries: dict[str, str]) -> dict[str, list[str]]:
    heads = defaultdict(list)
    for head, forms in entries.items():
        for form in forms.split():
            heads[form].append(head)
    return dict(heads)


def _phrases(text: str) -> list[Phrase]:
    return [tuple(phrase.split("_")) for phrase in text.split()]


IRREGULAR = _by_form(_entries("irregular.txt"))
DERIVED = _by_form(_entries("derived.txt"))
PLACES = {name: _phrases(forms) for name, forms in _entries("places.txt").items()}
_CUES = {concept: cues.partition("|") for concept, cues in _entries("cues.txt", r"\n").items()}
CUES = {concept: _phrases(sure) for concept, (sure, _, _) in _CUES.items()}
WEAK_CUES = {concept: _phrases(weak) for concept, (_, _, weak) in _CUES.items()}
FUNCTION_WORDS = frozenset(_entries("closed.txt", r"\n\n")["function"].split())
