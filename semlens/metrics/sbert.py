"""Sentence-BERT (Reimers and Gurevych 2019): the cosine of two sentence vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from semlens.amr.word_alignment import Word, split_words
from semlens.base import limits
from semlens.base.languages import ENGLISH
from semlens.metrics.base import Score, setting, sign
from semlens.metrics.encoders import models
from semlens.metrics.encoders.encoding import EncodingMetric
from semlens.metrics.encoders.padding import like_lengths
from semlens.pairs import Pair

MARKERS = "[start, end]"  # the tokens that a model adds around a sentence
_VECTOR_BYTES = 1024 * 8


class _Encoding(NamedTuple):
    vector: np.ndarray
    uncut_length: int
    token_limit: int


@dataclass(frozen=True)
class CosineParts:
    """What a cosine is made of.

    `shares` has a row for each word of a and a column for each word of b, then one of each for
    MARKERS, and sums to the cosine. It is None for a model that doesn't pool by the mean.
    `without_a` and `without_b` give the cosine with each word left out.
    """

    cosine: float
    words_a: list[str]
    words_b: list[str]
    shares: list[list[float]] | None
    without_a: list[float | None]
    without_b: list[float | None]


@dataclass(frozen=True)
class Sbert(EncodingMetric):
    name = "sbert"
    title = "Sentence-BERT"
    explanation = CosineParts
    summary = "The cosine between two vectors, one for each whole sentence."

    model: str = setting(
        models.MPNET,
        "Model",
        "Any sentence-transformers model, by name or folder.",
        choices=(models.MPNET, models.MINILM, models.MULTILINGUAL_MINILM),
        open=True,
    )
    bfloat16: bool = False  # rougher, but three times as fast on a CPU that has it

    @property
    def signature(self) -> str:
        precision = {"precision": "bfloat16"} if self.bfloat16 else {}
        return sign(self.name, model=models.identity(self.model), version=1, **precision)

    @property
    def model_names(self) -> tuple[str, ...]:
        return (self.model,)

    def for_language(self, language: str) -> Self:
        return self if language == ENGLISH else replace(self, model=models.MULTILINGUAL_MINILM)

    def embed(self, sentences: Iterable[str]) -> np.ndarray:
        """A unit vector for each sentence."""
        import torch

        texts = [text.strip() for text in sentences]
        found: dict[str, np.ndarray] = {}
        with models.IN_USE, torch.autocast("cpu", torch.bfloat16, enabled=self.bfloat16):
            encoder = models.sentence_encoder(self.model)
            for group in like_lengths({text: len(token_spans(encoder, text)) for text in texts}):
                found.update(zip(group, encoder.encode(group, batch_size=len(group)), strict=True))
        vectors = np.array([found[text] for text in texts], float)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)

    def encode(self, texts: Sequence[str]) -> list[_Encoding]:
        vectors = self.embed(texts)
        with models.IN_USE:
            encoder = models.sentence_encoder(self.model)
            return [
                _Encoding(vector.copy(), len(token_spans(encoder, text)), encoder.max_seq_length)
                for text, vector in zip(texts, vectors, strict=True)
            ]

    def compare(self, a: _Encoding, b: _Encoding) -> Score:
        caution = models.cut_caution((a.uncut_length, b.uncut_length), a.token_limit)
        return Score(_cosine(a.vector, b.vector), caution=caution)

    def encoded_bytes(self, text: str) -> int:
        return _VECTOR_BYTES

    def explain(self, pair: Pair) -> CosineParts:
        """Split the cosine by pairs of words, and leave out each word in turn."""
        a, b = (text.strip() for text in pair.sentences)
        words_a, words_b = split_words(a), split_words(b)
        limits.check_explainable(max(len(words_a), len(words_b)), "words")
        vector_a, vector_b = self.embed([a, b])
        parts_a, parts_b = self._parts(a, words_a, vector_a), self._parts(b, words_b, vector_b)
        splits = parts_a is not None and parts_b is not None
        return CosineParts(
            cosine=_cosine(vector_a, vector_b),
            words_a=[word.text for word in words_a],
            words_b=[word.text for word in words_b],
            shares=np.inner(parts_a, parts_b).round(6).tolist() if splits else None,  # type: ignore[arg-type]
            without_a=self._leaving_out(a, words_a, vector_b),
            without_b=self._leaving_out(b, words_b, vector_a),
        )

    def _parts(self, text: str, words: Sequence[Word], whole: np.ndarray) -> np.ndarray | None:
        """Vectors for the words and the markers that sum to the sentence's, if there are such."""
        with models.IN_USE:
            encoder = models.sentence_encoder(self.model)
            spans = token_spans(encoder, text)
            if not spans:
                return None
            tokens = encoder.encode(text, output_value="token_embeddings").float().cpu().numpy()
        if len(spans) > len(tokens):
            spans = [*spans[: len(tokens) - 1], spans[-1]]
        tokens = tokens.astype(float) / np.linalg.norm(tokens.sum(axis=0))
        if tokens.shape != (len(spans), len(whole)) or tokens.sum(axis=0) @ whole < 1 - 1e-5:
            return None
        parts = np.zeros((len(words) + 1, len(whole)))
        for (start, end), token in zip(spans, tokens, strict=True):
            overlaps = [min(end, word.end) - max(start, word.start) for word in words]
            parts[np.argmax(overlaps) if max(overlaps, default=0) > 0 else -1] += token
        return parts

    def _leaving_out(
        self, text: str, words: Sequence[Word], other: np.ndarray
    ) -> list[float | None]:
        rests = tuple(" ".join(f"{text[: w.start]} {text[w.end :]}".split()) for w in words)
        if not rests:
            return []
        vectors = _recently_embedded(self, self.signature, rests)
        return [_cosine(v, other) if rest else None for rest, v in zip(rests, vectors, strict=True)]


@lru_cache(maxsize=4)
def _recently_embedded(metric: Sbert, signature: str, texts: tuple[str, ...]) -> np.ndarray:
    """One sentence usually stays while the other changes."""
    return metric.embed(texts)


def _cosine(a: np.ndarray, b: np.ndarray) -> float:
    return round(float(np.clip(a @ b, -1, 1)), 6)


def token_spans(encoder: Any, text: str) -> list[tuple[int, int]]:
    """Where each token stands, before any cut. None are known for a model of static vectors."""
    if not getattr(encoder.tokenizer, "is_fast", False):
        return []
    return encoder.tokenizer(text, return_offsets_mapping=True, verbose=False)["offset_mapping"]
