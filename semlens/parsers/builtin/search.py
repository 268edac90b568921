"""Beam search for the likeliest symbols that the grammar allows."""

from collections import ChainMap
from collections.abc import Collection, Iterator
from functools import lru_cache
from heapq import nlargest
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from semlens.parsers.builtin import coverage
from semlens.parsers.builtin.coverage import Coverage
from semlens.parsers.builtin.grammar import Grammar, Pieces, State, Texts
from semlens.parsers.builtin.lexicon import Lexicon, strings, values
from semlens.parsers.builtin.network import Linear, Memory, Network, Step
from semlens.parsers.builtin.spelling import in_plain_letters
from semlens.parsers.builtin.weights import read_weights

_START, _END, _UNKNOWN = 0, 1, 2  # T5's special tokens
_WIDTH = 4
_MARGIN = 3.0  # a rival this far behind in log probability is dropped, so most steps have none
_TOKEN_BONUS = 0.2  # offsets the search's liking for short graphs
_SCORE = attrgetter("score")
_BATCH = 64
_MOST_SOURCE_TOKENS, _MOST_GRAPH_TOKENS = 256, 450


class Model:
    """The network with its word lists. Threads can share one."""

    def __init__(self, path: Path) -> None:
        weights = read_weights(path)
        self.network = Network(weights)
        self.tokenizer = Tokenizer.from_str(weights.words["tokenizer"])
        self.lexicon = Lexicon(**weights.words["lexicon"])
        self.markers = {token: marker for marker, token in weights.words["markers"].items()}
        self.style: int = weights.words["style"]
        self._spell_word = lru_cache(maxsize=50_000)(self._encode)
        self.implied = Texts(self.lexicon.implied, self.spell)
        # Logits are needed only for these tokens and for those of the sentence at hand.
        self.common = sorted(self.implied.pieces() | set(self.markers))
        self.common_logits = Linear(self.network.embeddings.take(self.common))

    def spell(self, text: str) -> Pieces:
        return tuple(chain.from_iterable(map(self._spell_word, text.split())))

    def _encode(self, word: str) -> Pieces:
        # A space keeps "</s>" and its like from being read as T5's special tokens.
        plain = in_plain_letters(word).replace("<", " ")
        pieces = self.tokenizer.encode(plain, add_special_tokens=False).ids
        return tuple(piece for piece in pieces if piece != _UNKNOWN)

    def source(self, sentence: str) -> list[int]:
        return [self.style, *self.spell(sentence), _END]

    def grammar(self, sentence: str) -> Grammar:
        concepts = self.lexicon.concepts(sentence)
        lemmas = (Texts(concepts, self.spell), self.implied)
        texts = {
            "concept": lemmas,
            "reference": lemmas,
            "name": [Texts(self.lexicon.names(sentence), self.spell)],
            "value": [Texts(values(sentence), self.spell)],
            "string": [Texts(strings(sentence), self.spell)],
        }
        senses = ChainMap(concepts, self.lexicon.senses)  # type: ignore[arg-type]  # only read
        return Grammar(self.markers, texts, senses)

    def transcribe(self, sentences: Collection[str]) -> dict[str, tuple[str, ...]]:
        """The symbols of each sentence's graph, or none if the search ran out of tokens."""
        found: dict[str, tuple[str, ...]] = dict.fromkeys(sentences, ())
        waiting = sorted((s for s in found if len(self.source(s)) <= _MOST_SOURCE_TOKENS), key=len)
        beams: list[_Beam] = []
        while waiting or beams:
            if waiting and len(beams) <= _BATCH // 2:
                joining = [waiting.pop() for _ in range(min(len(waiting), _BATCH // 2))]
                encoded = self.network.encode([self.source(sentence) for sentence in joining])
                beams += [_Beam(self, *each) for each in zip(joining, encoded, strict=True)]
            states = self.network.decode([beam.step() for beam in beams])
            logits, row = self.common_logits(np.concatenate(states)), 0
            for beam, own in zip(beams, states, strict=True):
                beam.advance(own, logits[row : row + len(own)])
                row += len(own)
                found[beam.sentence] = beam.best.state.symbols
            beams = [beam for beam in beams if beam.rivals]
        return found


class _Rival(NamedTuple):
    score: float
    state: State = State()
    slots: tuple[int, ...] = ()
    token: int = _START
    covered: int = 0


class _Beam:
    """The search for one sentence."""

    def __init__(self, model: Model, sentence: str, source: np.ndarray) -> None:
        self.sentence, self.grammar = sentence, model.grammar(sentence)
        self.coverage = Coverage(sentence, model.lexicon)
        own = set().union(*(texts[0].pieces() for texts in self.grammar.texts.values()))
        rare = sorted(own.difference(model.common))
        self.tokens = model.common + rare
        self.rare_embeddings = model.network.embeddings.take(rare).values()
        self.steps_left = min(20 + 5 * source.shape[3], _MOST_GRAPH_TOKENS)
        self.memory = Memory(source, self.steps_left * _WIDTH)
        self.rivals, self.best = [_Rival(0.0)], _Rival(-np.inf)

    def step(self) -> Step:
        return self.memory, [r.slots for r in self.rivals], [r.token for r in self.rivals]

    def advance(self, states: np.ndarray, common_logits: np.ndarray) -> None:
        logits = np.hstack([common_logits, states @ self.rare_embeddings.T])
        logits -= logits.max(axis=1, keepdims=True)
        scores = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)) + _TOKEN_BONUS
        scores += np.array([[rival.score] for rival in self.rivals], np.float32)
        found: list[_Rival] = []
        floor = self.best.score - _MARGIN
        for index in _best_first(scores.ravel()):
            row, column = divmod(index, len(self.tokens))
            score = float(scores[row, column])
            if score + coverage.WORD_REWARD < floor:
                break
            if rival := self._extended(row, self.tokens[column], score):
                found.append(rival)
                floor = max(floor, rival.score - _MARGIN)
        finished = (rival for rival in found if rival.state.expects == "nothing")
        self.best = max([self.best, *finished], key=_SCORE)
        going = (r for r in found if r.state.expects != "nothing" and r.score >= floor)
        self.steps_left -= 1
        self.rivals = nlargest(_WIDTH, going, key=_SCORE) if self.steps_left else []

    def _extended(self, row: int, token: int, score: float) -> _Rival | None:
        parent = self.rivals[row]
        if not (state := self.grammar.after(parent.state, token)):
            return None
        covered = parent.covered
        for symbol in state.symbols[len(parent.state.symbols) :]:
            covered, reward = self.coverage.claim(covered, symbol)
            score += reward
        slot = self.memory.used - len(self.rivals) + row
        return _Rival(score, state, (*parent.slots, slot), token, covered)


def _best_first(scores: np.ndarray) -> Iterator[int]:
    """Indices by falling score. The first few nearly always do, so the rest are sorted late."""
    near = scores > scores.max() - 3 * _MARGIN
    for group in (near, ~near):
        indices = np.flatnonzero(group)
        yield from indices[np.argsort(-scores[indices], kind="stable")].tolist()
