"""Sentence pairs, and collections of them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from semlens.amr.graph import Graph
from semlens.amr.reading import read_graph
from semlens.base import limits
from semlens.base.languages import ENGLISH
from semlens.errors import InputError

Needs = Literal["sentences", "graphs", "both"]
NOT_PARSED = "its sentences are not parsed yet"  # a `graph_problem` that a run will mend
Meaning = Literal["kept", "changed", ""]
Quality = Literal["similarity", "relatedness"]

# A graph takes many times the memory of its text, so only the latest are kept.
_read_graph = lru_cache(maxsize=512)(read_graph)


@dataclass(frozen=True)
class Pair:
    """Two sentences, with their graphs as PENMAN text where there are any.

    In a contrast set, `group` names the set, `contrast` how sentence b departs from a, and
    `meaning` whether it keeps a's. Where each rater's `ratings` are known, `gold` is their mean.
    `labels` are the phenomena that a corpus's authors list for it, and `graph_problem` says why
    a graph is absent. `slices` come from a user's own columns, each as "column: value",
    and so do `texts`, such as a judge's rationale, each with its heading.
    """

    id: str
    sentence_a: str | None = None
    sentence_b: str | None = None
    gold: float | None = None
    amr_a: str | None = None
    amr_b: str | None = None
    source: str = ""
    group: str = ""
    contrast: str = ""
    labels: tuple[str, ...] = ()
    graph_problem: str = ""
    slices: tuple[str, ...] = ()
    meaning: Meaning = ""
    ratings: tuple[tuple[str, float], ...] = ()  # each with its rater
    texts: tuple[tuple[str, str], ...] = ()

    @property
    def sentences(self) -> tuple[str, str]:
        """Both sentences, or an InputError that says which can't be scored."""
        return (
            limits.check_sentence(self.sentence_a, "sentence a"),
            limits.check_sentence(self.sentence_b, "sentence b"),
        )

    @property
    def graphs(self) -> tuple[Graph, Graph]:
        """Both graphs, or an InputError that says which can't be read."""
        if self.amr_a is None or self.amr_b is None:
            side = "a" if self.amr_a is None else "b"
            raise InputError(self.graph_problem or f"graph {side} is missing")
        return _read_graph(self.amr_a, "graph a"), _read_graph(self.amr_b, "graph b")

    @property
    def both(self) -> tuple[tuple[str, str], tuple[Graph, Graph]]:
        return self.sentences, self.graphs

    def fingerprint(self, needs: Needs) -> str:
        """A hash of all that a metric reads, so that a stale score is never shown."""
        if needs == "both":
            return _hash(self._sentences_hash, self._graphs_hash)
        return self._graphs_hash if needs == "graphs" else self._sentences_hash

    @property
    def content(self) -> str:
        """A hash by which the same pair is known in another study, whatever its id there."""
        return self.fingerprint("sentences" if self.sentence_a or self.sentence_b else "graphs")

    @cached_property
    def _graphs_hash(self) -> str:
        return _hash(self.amr_a, self.amr_b)

    @cached_property
    def _sentences_hash(self) -> str:
        return _hash(self.sentence_a, self.sentence_b)


@dataclass(frozen=True)
class About:
    """What a reader must know of a dataset, available before it is downloaded."""

    name: str
    title: str
    summary: str = ""
    scale: tuple[float, float] | None = None
    rated_by: str = ""
    graphs_by: str = ""
    licence: str = ""
    citation: str = ""
    model_written: bool = False
    language: str = ENGLISH
    rated_for: Quality = "similarity"
    parsed_here: bool = False  # its graphs come from a parser that semlens ran
    gold_graphs: bool = False  # graphs b are the gold standard for a parser's graphs a
    rule_made: bool = False  # sentences b were made from sentences a by rewrite rules
    corpus: str = ""  # in a saved study, the built-in dataset that its pairs are


@dataclass(frozen=True, eq=False)
class Dataset:
    """Pairs with their provenance. `columns` are scores that came with them, by pair id."""

    about: About
    pairs: tuple[Pair, ...]
    columns: Mapping[str, Mapping[str, float | None]] = field(default_factory=dict)


def _hash(a: str | None, b: str | None) -> str:
    return hashlib.blake2b(json.dumps((a, b)).encode(), digest_size=10).hexdigest()
