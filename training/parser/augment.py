"""Swap names, numbers and nouns in sentence and graph alike, so that the parser learns to copy."""

import random
import re
from collections.abc import Iterator, Sequence

from semlens.parsers.builtin.linear import BARE, NAME, is_marker

Linear = tuple[str, list[str]]  # a sentence and its symbols

_SWAP_RATE = {"name": 0.25, "number": 0.4, "noun": 0.12}
_NO_FULL_STOP_RATE = 0.08  # people leave it out when they type


def _copied(sentence: str, symbols: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Each kind of swap on offer, with its text and the pool that a replacement comes from."""
    for index, text in enumerate(symbols[1:-1], 1):
        if is_marker(text) or len(re.findall(_whole(text), sentence)) != 1:
            continue
        before = symbols[index - 1]
        if before == NAME and text[0].isupper():
            yield "name", text, symbols[index - 2]
        elif before == BARE and text.isdigit() and symbols[index - 2] == "<:quant>":
            yield "number", text, ""
        elif (
            text.isalpha()
            and before != BARE
            and not symbols[index + 1].startswith("<-")
            and re.search(rf"\b(?:[Tt]he|my|his|her) {text}\b", sentence)
        ):
            yield "noun", text, ""


def _whole(text: str) -> str:
    return rf"(?<![\w.,-]){re.escape(text)}(?![\w-]|[.,]\d)"


class Augmenter:
    def __init__(self, examples: Sequence[Linear]) -> None:
        pools: dict[tuple[str, str], set[str]] = {}
        for sentence, symbols in examples:
            for kind, text, pool in _copied(sentence, symbols):
                pools.setdefault((kind, pool), set()).add(text)
        self.pools = {name: sorted(texts) for name, texts in pools.items()}

    def __call__(self, example: Linear, rng: random.Random) -> Linear:
        sentence, symbols = example
        for kind, text, pool in list(_copied(sentence, symbols)):
            if rng.random() < _SWAP_RATE[kind]:
                other = self._replacement(kind, text, self.pools[kind, pool], rng)
                if other not in sentence and other not in symbols:
                    sentence = re.sub(_whole(text), other.replace("\\", ""), sentence)
                    symbols = [other if symbol == text else symbol for symbol in symbols]
        if rng.random() < _NO_FULL_STOP_RATE:
            sentence = sentence.removesuffix(".")
        return sentence, symbols

    @staticmethod
    def _replacement(kind: str, text: str, pool: list[str], rng: random.Random) -> str:
        if kind == "number":
            return str(rng.randrange(max(2, 10 ** (len(text) - 1)), 10 ** len(text)))
        first, second = rng.choice(pool), rng.choice(pool)
        if kind == "name" and rng.random() < 0.4:  # a name that no one has seen
            return first[: max(2, len(first) // 2)] + second[len(second) // 2 :]
        return first
