"""A sentence as words that remember their place."""

import re
import unicodedata
from typing import NamedTuple

Span = tuple[int, ...]  # indices of words, rising

# Patterns run on a copy of the sentence in which "一" stands for any character of a script written
# without spaces, and "ʰ" for any combining mark or joiner, which `\w` would not match.
_LETTER = r"[^\W\d_一]"
_CLITIC = rf"(?:n't|'(?:s|re|ve|ll|d|m))(?!{_LETTER})"
_WORD = re.compile(
    rf"""
      (?<={_LETTER}){_CLITIC} | (?<!\S){_CLITIC} | (?<=[.\d])'s\b
    | can(?=not\b)
    | (?:[a-z]\.){{2,}} | [a-z](?:\.[a-z])+\b
    | \d+(?:[.,:]\d+)* (?:(?:st|nd|rd|th|s)\b)?
    | {_LETTER} (?:(?!{_CLITIC})'?{_LETTER}|\d)*
    | \S (?:ʰ+[^\w\s\x00-\x7f]?)*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA")


class Word(NamedTuple):
    """A word or punctuation mark: `sentence[start:end] == text`."""

    text: str
    start: int
    end: int


def split_words(sentence: str) -> tuple[Word, ...]:
    """Every word and punctuation mark, in order; only white space is left out.

    >>> [word.text for word in split_words("Ada didn't pay $1,200.")]
    ['Ada', 'did', "n't", 'pay', '$', '1,200', '.']
    """
    shapes = sentence if sentence.isascii() else "".join(map(_shape, sentence))
    return tuple(Word(sentence[slice(*m.span())], *m.span()) for m in _WORD.finditer(shapes))


def _shape(character: str) -> str:
    if character == "’":
        return "'"
    if unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf"):
        return "ʰ"
    return "一" if unicodedata.name(character, "").startswith(_UNSPACED) else character
