"""Which words of a sentence a graph under way has accounted for.

Left to itself, a small model skips what it finds hard. So the search rewards each word once.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from semlens.amr.word_alignment.lexicon import CUES, FUNCTION_WORDS
from semlens.amr.word_alignment.numerals import months, numbers
from semlens.amr.word_alignment.spelling import fold
from semlens.amr.word_alignment.splitting import split_words
from semlens.parsers.builtin.lexicon import Lexicon, printed
from semlens.parsers.builtin.linear import NEGATION

WORD_REWARD = 1.0  # in log probability, chosen on the dev split

_KEPT_FUNCTION_WORDS = "i me my you your he him his she her we us our they them their and or all"
_SILENT = FUNCTION_WORDS - set(_KEPT_FUNCTION_WORDS.split())
# "Who" may begin a relative clause, so it is the question mark that asks for `amr-unknown`.
_CUES: Mapping[str, Sequence[tuple[str, ...]]]
_CUES = CUES | {NEGATION: CUES["-"], "amr-unknown": [("?",)], "-": []}


class Coverage:
    """Sets of words are bit masks."""

    def __init__(self, sentence: str, lexicon: Lexicon) -> None:
        self.origins: dict[str, int] = defaultdict(int)
        words = [word.text.lower() for word in split_words(sentence)]
        for at, word in enumerate(words):
            symbols = [symbol for symbol, phrases in _CUES.items() if (word,) in phrases]
            if word not in _SILENT:
                symbols += [*lexicon.concepts(word), *lexicon.name_cues.get(word, ())]
            for symbol in symbols:
                self.origins[symbol.lower()] |= 1 << at
        folded = list(map(fold, words))
        for value, span in (*numbers(folded), *months(folded)):
            self.origins[printed(value)] |= 1 << span[0]

    def claim(self, covered: int, symbol: str) -> tuple[int, float]:
        """The words covered once a symbol is written, and the reward for it."""
        reward = 0.0
        for part in symbol.lower().split():
            if free := self.origins.get(part, 0) & ~covered:
                covered |= free & -free  # the first of them
                reward += WORD_REWARD
        return covered, reward
