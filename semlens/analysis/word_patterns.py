"""Finding whole words by a regular expression, in time that no expression can blow up."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import re2

from semlens.amr.pattern_syntax import PatternError

__all__ = ["WordSearch"]

MOST_CHARACTERS = 500
_MOST_INSTRUCTIONS, _MOST_COPIES = 60_000, 100
_KIND = "the word search"
# RE2's own \w and \b know only ASCII, and would cut "niño" in two.
_LETTERS = r"\pL\pM\pN_"
# A group that captures would only slow the search.
_REWRITTEN = {r"\w": f"[{_LETTERS}]", r"\W": f"[^{_LETTERS}]", "(": "(?:"}
_REPEAT = re.compile(r"\{(\d+)(?:,(\d*))?\}")
_PIECE = re.compile(
    rf"\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\(\?:?|{_REPEAT.pattern}|.", re.S
)
_CAUSES = {
    "missing )": "this parenthesis is never closed",
    "unexpected )": "this parenthesis closes nothing",
    "missing ]": "this bracket is never closed",
    "no argument for repetition operator": "{} repeats what stands before it, and nothing does; "
    r"for any letters write \w*, and for the sign itself put \ before it",
    "bad repetition operator": "{} repeats a repetition",
    "invalid escape sequence": "{} has no meaning here; back-references are not offered",
    "invalid perl operator": "{} is not offered: there is no looking ahead or behind",
    "trailing \\": "a backslash needs a character after it",
}


class WordSearch:
    r"""A regular expression that must begin and end at the edges of words. Case is ignored.

    >>> WordSearch(r"ni|ought to").spans("El niño ought to know")
    [(8, 16)]
    """

    def __init__(self, expression: str) -> None:
        if len(expression) > MOST_CHARACTERS:
            cause = f"it has {len(expression):,} characters; the limit is {MOST_CHARACTERS}"
            raise PatternError(cause, _KIND)
        expression = _comparable(expression)
        _compiled(expression)  # alone, so that its faults are placed and it can't close our group
        edge = f"[^{_LETTERS}]"
        self._whole = _compiled(f"(?:^|{edge})({_for_any_script(expression)})(?:{edge}|$)", False)
        if self._whole.programsize > _MOST_INSTRUCTIONS or _copies(expression) > _MOST_COPIES:
            raise PatternError("it is too large; repeat less, or use + or *", _KIND)

    def is_in(self, sentence: str) -> bool:
        return any(self._spans(_comparable(sentence)))

    def spans(self, sentence: str) -> list[tuple[int, int]]:
        """Where each hit starts and ends in the sentence, once it is in Unicode's form NFC."""
        return list(self._spans(_comparable(sentence)))

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        at = 0
        while at < len(text) and (found := self._whole.search(text, at)):
            start, end = found.span(1)
            if start < end:
                yield start, end
            at = max(end, at + 1)


def _comparable(text: str) -> str:
    text = text.encode(errors="replace").decode()  # RE2 refuses half of a surrogate pair
    return unicodedata.normalize("NFC", text).replace("’", "'")


def _compiled(expression: str, is_as_typed: bool = True) -> Any:
    options = re2.Options()
    options.case_sensitive, options.log_errors = False, False
    options.longest_match = True  # or `a*|b` would find nothing in "b"
    options.max_mem = 4 << 20
    try:
        return re2.compile(expression, options)
    except re2.error as error:
        problem, _, part = error.args[0].decode(errors="replace").partition(": ")
        cause = _CAUSES[problem].format(part) if problem in _CAUSES else f"{problem} {part}".strip()
        column = _column(expression, problem, part) if is_as_typed else None
        raise PatternError(cause, _KIND, column) from None


def _column(expression: str, problem: str, part: str) -> int | None:
    """Where a fault is. RE2 quotes the faulty part, but for a parenthesis it quotes the whole."""
    if not problem.endswith(")"):
        return len(expression) if problem == "trailing \\" else expression.find(part) + 1 or None
    opened = []
    for piece in _PIECE.finditer(expression):
        if piece[0].startswith("("):
            opened.append(piece.start() + 1)
        elif piece[0] == ")" and not (opened and opened.pop()):
            return piece.end()
    return opened[-1] if opened else None


def _for_any_script(expression: str) -> str:
    r"""The expression with \w and \W for all letters, and no \b where a word must end anyway."""
    pieces = [piece[0] for piece in _PIECE.finditer(expression)]
    written = []
    for at, piece in enumerate(pieces):
        if piece.startswith("["):
            piece = re.sub(r"\\.", lambda each: _LETTERS if each[0] == r"\w" else each[0], piece)
        elif piece == r"\b" and (_is_edge(pieces[:at][::-1]) or _is_edge(pieces[at + 1 :])):
            piece = ""
        elif piece.startswith(r"\Q") and not piece.endswith(r"\E"):
            piece += r"\E"
        written.append(_REWRITTEN.get(piece, piece))
    return "".join(written)


def _is_edge(onward: list[str]) -> bool:
    return next((piece for piece in onward if piece not in ("(", "(?:", ")")), "|") in "| "


def _copies(expression: str) -> int:
    """How many pieces the counted repetitions add. Each may be tried at every letter."""
    open_groups, last, added = [0], 0, 0
    for piece in _PIECE.finditer(expression):
        if piece[1]:
            last *= max(0, int(piece[2] or piece[1]) - 1)
            added += last
        elif piece[0].startswith("("):
            open_groups.append(last := 0)
        else:
            last = open_groups.pop() if piece[0] == ")" else 1
        open_groups[-1] += last
    return added
