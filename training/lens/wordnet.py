"""Build lensmatch's lexicon from WordNet 3.0: `python -m training.lens.wordnet [FOLDER]`.

The folder is by default that of Debian's `wordnet-base`.
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from semlens.metrics.lens.lexicon import LEXICON

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_COMMON_SENSES, _CHIEF_SENSES = 3, 2  # of a word, in each part of speech
_PERSON = 18
# Acts, attributes, states and the like. Whoever is not a king is not thereby a queen.
_NOUNS_WITH_OPPOSITES = {4, 7, 9, 10, 11, 12, 21, 22, 26}
# WordNet lists these as antonyms, but they tell one event from its two sides.
_CONVERSES = {"buy", "sell", "lend", "borrow", "import", "export", "precede", "follow"}
# Adjectives that AMR writes as a verb to which WordNet does not link them.
_WRITTEN_AS = {
    "afraid": "fear",
    "alive": "live",
    "asleep": "sleep",
    "dangerous": "endanger",
    "dead": "die",
    "mandatory": "obligate",
    "necessary": "need",
    "similar": "resemble",
}


class Pointer(NamedTuple):
    """`word` and `target_word` count from 1. They are 0 where whole synsets are linked."""

    symbol: str
    target: str
    word: int
    target_word: int


class Synset(NamedTuple):
    topic: int  # the number of its lexicographer file
    is_satellite: bool
    words: list[str]
    pointers: list[Pointer]


class WordNet:
    """Synsets go by their part of speech and offset, as in "n00001740"."""

    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, Synset] = {}
        self.senses: dict[str, dict[str, list[str]]] = defaultdict(dict)  # the commonest first
        self.attested: Counter[str] = Counter()  # a word's senses that occur in WordNet's corpus
        for part, name in _FILES.items():
            for cells in _records(folder / f"data.{name}"):
                self.synsets[part + cells[0]] = _synset(cells)
            for cells in _records(folder / f"index.{name}"):
                word, count = cells[0].replace("_", "-"), int(cells[2])
                self.senses[word][part] = [part + offset for offset in cells[-count:]]
                self.attested[word] += int(cells[-count - 1])

    def common(self, word: str, most: int = _COMMON_SENSES) -> list[str]:
        return [each for own in self.senses.get(word, {}).values() for each in own[:most]]

    def linked(self, synset: str, symbols: str, word: str = "") -> list[Pointer]:
        """The pointers with one of these symbols, from this word or else from any."""
        _, _, words, pointers = self.synsets[synset]
        return [
            each
            for each in pointers
            if each.symbol in symbols and (not (word and each.word) or words[each.word - 1] == word)
        ]

    def targets(self, synsets: set[str], symbols: str, word: str = "") -> set[str]:
        return {each.target for synset in synsets for each in self.linked(synset, symbols, word)}

    def derived(self, synset: str, word: str) -> Iterator[tuple[str, str]]:
        """The synset and word of each form that is derived from a sense, or it from them."""
        for each in self.linked(synset, "+<", word):
            if each.target_word:
                yield each.target, self.synsets[each.target].words[each.target_word - 1]

    def pole(self, synset: str) -> str:
        """Only the head of a cluster of adjectives has an antonym, so it stands for them all."""
        return self.linked(synset, "&")[0].target if self.synsets[synset].is_satellite else synset


def _records(path: Path) -> Iterator[list[str]]:
    for line in path.read_text("utf-8").splitlines():
        if not line.startswith(" "):  # the licence
            yield line.partition(" | ")[0].split()


def _synset(cells: list[str]) -> Synset:
    end = 4 + 2 * int(cells[3], 16)
    words = [re.sub(r"\(.*", "", word).lower().replace("_", "-") for word in cells[4:end:2]]
    pointers = []
    for at in range(end + 1, end + 1 + 4 * int(cells[end]), 4):
        symbol, offset, part, ends = cells[at : at + 4]
        pointers.append(Pointer(symbol, part.replace("s", "a") + offset, *bytes.fromhex(ends)))
    return Synset(int(cells[1]), cells[2] == "s", words, pointers)


def _poles(wordnet: WordNet) -> dict[str, set[str]]:
    """The senses by which each word may have an opposite.

    AMR writes "boring" as bore-02 and "famous" as fame-01, so those get the adjective's too.
    """
    poles = defaultdict(set)
    for word in wordnet.senses.keys() - _CONVERSES:
        for sense in wordnet.common(word):
            if sense[0] == "n" and wordnet.synsets[sense].topic not in _NOUNS_WITH_OPPOSITES:
                continue
            forms = {word}
            if sense[0] == "a":
                forms |= {form for _, form in wordnet.derived(sense, word)}
                forms |= {_WRITTEN_AS.get(word, word), _verb_of(word, wordnet)}
            for form in forms - _CONVERSES:
                poles[form].add(wordnet.pole(sense))
    return poles


def _verb_of(adjective: str, wordnet: WordNet) -> str:
    """The verb of which it is a participle, or else itself."""
    stem = re.sub("(ing|ed)$", "", adjective)
    verbs = (stem + "e", stem, stem[:-1], stem[:-1] + "y") if stem != adjective else ()
    return next((verb for verb in verbs if "v" in wordnet.senses.get(verb, ())), adjective)


def _opposites(poles: set[str], wordnet: WordNet) -> set[str]:
    """Their antonyms. Adjectives may go one "see also" further, before or after."""
    adjectives = {each for each in poles if each[0] == "a"}
    further = wordnet.targets(wordnet.targets(adjectives, "!"), "^")
    return wordnet.targets(poles | wordnet.targets(adjectives, "^"), "!") | further


def _agent(verb: str, wordnet: WordNet) -> str:
    """The usual noun for a person who does it."""
    nouns = Counter(
        noun
        for sense in wordnet.senses.get(verb, {}).get("v", ())
        for synset, noun in wordnet.derived(sense, verb)
        if wordnet.synsets[synset].topic == _PERSON
    )
    ranked = (
        (uses + wordnet.attested[noun] * (noun != verb), noun) for noun, uses in nouns.items()
    )
    return max(ranked, default=(0, ""))[1]


def _is_usual(word: str, wordnet: WordNet) -> bool:
    """Most of WordNet is rare nouns and phrases, which would only make the file large."""
    parts = wordnet.senses.get(word, {}).keys()
    if "-" in word:
        return word.count("-") == 1 and bool(parts & {"v", "a"})
    senses = set(wordnet.common(word))
    return bool(wordnet.attested[word] or parts & {"v", "a"} or wordnet.targets(senses, "+!", word))


def lexicon_lines(wordnet: WordNet) -> Iterator[str]:
    """A word to a line, with the fields of an `Entry`."""
    poles = _poles(wordnet)
    numbers = {synset: f"{at:x}" for at, synset in enumerate(wordnet.synsets)}
    for word in sorted(word for word in wordnet.senses if _is_usual(word, wordnet)):
        senses = set(wordnet.common(word))
        broader = wordnet.targets(set(wordnet.common(word, _CHIEF_SENSES)), "@")
        sets = (
            senses,
            wordnet.targets(senses, "+\\<", word) - senses,
            (broader | set(map(wordnet.pole, senses))) - senses,
            poles[word] - senses,
            _opposites(poles[word], wordnet) - poles[word],
        )
        cells = (" ".join(sorted(map(numbers.__getitem__, each))) for each in sets)
        yield "\t".join([word, _agent(word, wordnet), *cells])


if __name__ == "__main__":
    (folder,) = sys.argv[1:] or ["/usr/share/wordnet"]
    text = "\n".join(lexicon_lines(WordNet(Path(folder))))
    LEXICON.write_bytes(gzip.compress(text.encode(), mtime=0))
