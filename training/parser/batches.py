"""Training examples as padded batches of token ids."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from semlens.parsers.builtin.linear import is_marker, linearise
from semlens.parsers.builtin.spelling import tidy
from training.parser import corpus, model
from training.parser.augment import Augmenter, Linear

BATCH_TOKENS = 1200
COMMON_PIECES = 3000
# oneDNN compiles kernels for each new shape, which takes a third as long as using them once.
_LENGTHS = (*range(8, 26, 2), 27, 30, 33, 36, 40, 44, 48, 53, 58, 64, 70, 77, 85, 95, 110, 130, 160)

Encoded = tuple[list[int], list[int]]
Batch = tuple[np.ndarray, np.ndarray]


class Data:
    """Examples whose graphs the markers can spell."""

    def __init__(self, examples: Sequence[corpus.Example]) -> None:
        self.tokenizer = model.load_tokenizer()
        self.examples: list[tuple[str, Linear]] = []
        for source, sentence, graph in examples:
            symbols = linearise(graph)
            if all(symbol in model.MARKER_IDS for symbol in symbols if is_marker(symbol)):
                self.examples.append((source, (tidy(sentence), symbols)))
        self.augment = Augmenter([example for _, example in self.examples])
        self.spelled = {marker: [number] for marker, number in model.MARKER_IDS.items()}

    def encode(self, source: str, example: Linear) -> Encoded:
        sentence, symbols = example
        style = model.MARKER_IDS[model.SILVER if source in corpus.SILVER else model.GOLD]
        return [style, *self.tokenizer.encode(sentence).ids], self.spell(symbols)

    def spell(self, symbols: Sequence[str]) -> list[int]:
        for symbol in symbols:
            if symbol not in self.spelled:
                self.spelled[symbol] = self.tokenizer.encode(symbol, add_special_tokens=False).ids
        return [piece for symbol in symbols for piece in self.spelled[symbol]]

    def common_pieces(self) -> list[int]:
        """The tokens that graphs use most."""
        counts = Counter(
            piece for _, (_, symbols) in self.examples for piece in self.spell(symbols)
        )
        return [piece for piece, _ in counts.most_common(COMMON_PIECES)]

    def draw(self, shares: Mapping[str, float], rng: random.Random) -> Iterator[Encoded]:
        """Endless shuffled passes, each with fresh swaps of names and numbers."""
        while True:
            drawn = [
                (source, example)
                for source, example in self.examples
                for _ in range(int(shares.get(source, 0) + rng.random()))
            ]
            rng.shuffle(drawn)
            for source, example in drawn:
                yield self.encode(source, self.augment(example, rng))


def batches(pairs: Iterable[Encoded]) -> Iterator[Batch]:
    """Batches of few shapes, each as soon as it is full. The longest examples are left out."""
    waiting: dict[tuple[int, ...], list[Encoded]] = defaultdict(list)
    for pair in pairs:
        if max(map(len, pair)) <= _LENGTHS[-1]:
            shape = tuple(min(n for n in _LENGTHS if n >= len(side)) for side in pair)
            waiting[shape].append(pair)
            if (len(waiting[shape]) + 1) * sum(shape) > BATCH_TOKENS:
                yield pad(waiting.pop(shape), shape)


def pad(pairs: Sequence[Encoded], shape: Sequence[int]) -> Batch:
    """Sources and targets at the two given lengths."""
    source, target = (
        np.array([pair[side] + [model.PAD] * (length - len(pair[side])) for pair in pairs])
        for side, length in enumerate(shape)
    )
    return source, target
