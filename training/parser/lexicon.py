"""Learn which lemmas, senses and names the parser may write, from its training graphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from semlens.amr.graph import split_sense
from semlens.datasets.corpora.propbank import load_frames
from semlens.datasets.sources import CorpusFile
from semlens.parsers.builtin.lexicon import Lexicon
from semlens.parsers.builtin.linear import BARE, NAME, STRING, is_marker
from training.parser.augment import Linear

DERIVATIONS = CorpusFile("amr-world", "data/dictionaries/morph-verbalization-v1.01.txt")
IMPLIED_FROM = 3  # how often a lemma must come without a word that suggests it
CUE_SHARE = 0.3  # of the sentences with a word, how many must have the name that it cues
_PLACES = ("country", "continent", "world-region", "state", "religious-group", "ethnic-group")
_DEMONYMS = ("n", "ns", "an", "ans", "ian", "ians", "i", "is", "ese", "ish", "ic", "ern", "s")


def learn_lexicon(examples: Sequence[Linear]) -> Lexicon:
    senses = _senses(examples)
    lexicon = Lexicon(senses, [], _concept_cues(senses), _name_cues(examples))
    unspoken: Counter[str] = Counter()
    for sentence, symbols in examples:
        unspoken.update(
            {lemma for lemma, _ in _concepts(symbols)} - set(lexicon.concepts(sentence))
        )
    implied = [lemma for lemma in senses if unspoken[lemma] >= IMPLIED_FROM]
    return replace(lexicon, implied=implied)


def _concepts(symbols: Sequence[str]) -> Iterator[tuple[str, str]]:
    for before, text, after in zip(["", *symbols], symbols, symbols[1:], strict=False):
        if not is_marker(text) and before not in (NAME, BARE, STRING):
            yield text, after[2:-1] if after.startswith("<-") else ""


def _senses(examples: Sequence[Linear]) -> dict[str, list[str]]:
    """PropBank's frames and the graphs' plain concepts. Machine-made graphs invent frames."""
    counts = Counter(concept for _, symbols in examples for concept in set(_concepts(symbols)))
    known: list[tuple[str, str]]
    known = [(lemma, sense) for (lemma, sense), count in counts.items() if not sense and count > 1]
    known += [concept for concept, count in counts.items() if concept[1] == "91" and count > 4]
    senses = defaultdict(set)
    for lemma, sense in [*known, *map(split_sense, load_frames())]:
        if re.fullmatch(r"[a-z][a-z'-]*", lemma):
            senses[lemma].add(sense)
    return {lemma: sorted(senses[lemma] - {""}) for lemma in sorted(senses)}


def _concept_cues(senses: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    cues = defaultdict(set)
    for lemma in senses:
        if "-" in lemma:
            cues[max(lemma.split("-")[:2], key=len)].add(lemma)
            cues[lemma.replace("-", "")].add(lemma)
            if senses[lemma]:
                cues[lemma.split("-")[0]].add(lemma)
    for line in DERIVATIONS.read().splitlines():
        if line.startswith("::DERIV-VERB"):
            verb, *nouns = re.findall(r'"([^"]+)"', line)
            for noun in nouns if verb in senses else ():
                cues[noun].add(verb)
    return {form: sorted(cues[form]) for form in sorted(cues)}


def _name_cues(examples: Sequence[Linear]) -> dict[str, list[str]]:
    """Regular adjectives for each place, and irregular ones that keep coming with it."""
    seen: Counter[str] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    places = set()
    for sentence, symbols in examples:
        words = set(re.findall(r"[A-Z][a-z]+", sentence))
        seen.update(words)
        for kind, marker, name in zip(symbols, symbols[1:], symbols[2:], strict=False):
            if marker == NAME and kind in _PLACES and name.istitle():
                if name in sentence:
                    places.add(name)
                if name not in words:
                    together.update((word, name) for word in words if word[:2] == name[:2])
    cues = defaultdict(set)
    for place, ending in product(places, _DEMONYMS):
        for stem in (place, place[:-1]) if place[-1] in "aeoy" else (place,):
            cues[stem.lower() + ending].add(place)
    for (word, name), count in together.items():
        if name in places and word not in name.split() and count >= max(2, CUE_SHARE * seen[word]):
            cues[word.lower()].add(name)
    return {form: sorted(cues[form]) for form in sorted(cues)}
