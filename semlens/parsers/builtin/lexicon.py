"""The concepts, names and numbers that the graph of one sentence may hold.

The search writes nothing else. That is why a name is copied to the letter, even one that the
model has never seen, and why a frame's sense exists.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from semlens.amr.word_alignment.numerals import months, numbers
from semlens.amr.word_alignment.spelling import fold, inner_stems, lemmas, stems
from semlens.amr.word_alignment.splitting import split_words

_LONGEST_NAME = 8
_NAME_WORD = re.compile(r"\w[\w\u0300-\u036f\u0900-\u0dff]*")  # with its vowel signs
# As in "C++", "Inc." and "U.S.", but not the full stop of the sentence itself.
_CLOSING_MARKS = re.compile(r"[+#]+|[.!](?=.)|(?<=\.\w)\.")
# Digits that a float would not give back, unless a word such as "million" scales them.
_LITERAL = re.compile(r"-?\d*\.\d++(?! (?:thousand|\w+illion))|\d{16,}")
_UNSPOKEN_VALUES = ("-", "+", "imperative", "expressive", "1", "-1")
_FRACTIONS = ("1/2", "1/3", "2/3", "1/4", "3/4")
_PART_WORDS = re.compile(r"hal[fv]|third|quarter")


@dataclass(frozen=True)
class Lexicon:
    """What training showed. It is stored with the weights.

    `senses` has every known lemma, with the sense numbers of its frames. `implied` lemmas need no
    word, as "person" needs none. `concept_cues` and `name_cues` lead from a form in lower case to
    what no suffix rule finds: from "give" to "give-up", and from "french" to "France".
    """

    senses: Mapping[str, Sequence[str]]
    implied: Sequence[str]
    concept_cues: Mapping[str, Sequence[str]]
    name_cues: Mapping[str, Sequence[str]]

    def concepts(self, sentence: str) -> dict[str, Sequence[str]]:
        """The lemmas that the words suggest, with their senses."""
        found: dict[str, Sequence[str]] = {}
        words = re.findall(r"[^\W_]+", sentence) + re.findall(r"\w+(?:[-'.]\w+)+", sentence)
        for word in map(str.lower, words):
            forms = stems(word) | inner_stems(word)
            cued = {lemma for form in forms for lemma in self.concept_cues.get(form, ())}
            found |= {lemma: self.senses[lemma] for lemma in forms | cued if lemma in self.senses}
            if not any(lemma in self.senses for lemma in lemmas(word)):
                # Spelled as in the sentence where that fits. A new verb takes the first sense.
                spelled = (
                    word[: len(form)] for form in lemmas(word) if fold(word).startswith(form)
                )
                found |= dict.fromkeys((word, *spelled, *lemmas(word)), ("01",)) | found
            found.setdefault(word, ())
        return found

    def names(self, sentence: str) -> list[str]:
        """Runs of words as written, then capitalised, then the places that they suggest."""
        runs = list(word_runs(sentence))
        capitalised = [run.title() for run in runs if run.islower() and run.count(" ") < 2]
        cued = [name for run in runs for name in self.name_cues.get(run.lower(), ())]
        return runs + (capitalised if sentence[1:].islower() else []) + cued


def word_runs(sentence: str) -> Iterator[str]:
    """Every run of a few words, with and without the marks that may end a name."""
    words = list(_NAME_WORD.finditer(sentence))
    for at, first in enumerate(words):
        for last in words[at : at + _LONGEST_NAME]:
            yield sentence[first.start() : last.end()]
            if marks := _CLOSING_MARKS.match(sentence, last.end()):
                yield sentence[first.start() : marks.end()]


def values(sentence: str) -> list[str]:
    """The constants without quotes that a sentence allows: mostly its numbers.

    >>> values("Twenty-three paid $1,200.50 in May")[:4]
    ['1200.50', '23', '1200.5', '5']
    """
    words = [fold(word.text) for word in split_words(sentence)]
    readings = [*numbers(words), *months(words)]
    # "Twenty-three" and "two million" leave no 20 and no 2. But "5 m" may be metres.
    spelled_out = [
        set(span)
        for value, span in readings
        if value > 0 and len(words[span[-1]]) > 2 and not _PART_WORDS.match(words[span[-1]])
    ]
    whole = [value for value, span in readings if not any(set(span) < s for s in spelled_out)]
    literals = _LITERAL.findall(re.sub(r"(?<=\d),(?=\d{3})", "", sentence))
    exact = [form for text in literals for form in (text, text.lstrip("-"))]
    rounded = {round(float(text), 2) for text in exact} - {float(text) for text in exact}
    read = [printed(value) for value in whole if value not in rounded]
    return list(dict.fromkeys([*exact, *read, *_UNSPOKEN_VALUES]))


def printed(value: float) -> str:
    """A number as AMR writes it."""
    return f"{value:f}".rstrip("0").rstrip(".")


def strings(sentence: str) -> list[str]:
    """The quoted constants that a sentence allows: its own text, fractions and times of day."""
    addresses = [chunk.strip("\"'()<>.,;:!?") for chunk in sentence.split()]
    fractions = _FRACTIONS if _PART_WORDS.search(sentence.lower()) else ()
    return [*word_runs(sentence), *addresses, *fractions, *_clock_times(sentence.lower())]


def _clock_times(sentence: str) -> list[str]:
    told = [(int(h), int(m)) for h, m in re.findall(r"\b(\d\d?)[:.](\d\d)(?!\d)", sentence)]
    told += [(12, 0)] if re.search(r"noon|midnight|midday", sentence) else []
    said = [int(value) for value in values(sentence) if value.isdecimal() and len(value) < 3]
    minutes = [m for m in (*said, *((15, 30) if _PART_WORDS.search(sentence) else ())) if m < 60]
    for hour in (value for value in said if value <= 24):
        told += [(hour, minute) for minute in (0, *minutes)]
        told += [(hour - 1, 60 - minute) for minute in minutes if minute and " to " in sentence]
    return [f"{hour % 12 + half}:{minute:02}" for hour, minute in told for half in (0, 12)]
