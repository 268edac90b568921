"""Which pairs of a dataset belong to which slice."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
import pandas as pd

from semlens.analysis import raters
from semlens.analysis.graph_tables import graph_tables
from semlens.analysis.phenomena import PHENOMENA, phenomena_for, tag_pairs
from semlens.analysis.selection import Selection
from semlens.datasets import is_built_in
from semlens.errors import InputError
from semlens.metrics.scoring import score_pairs
from semlens.metrics.smatch import Smatch
from semlens.notebook import Note
from semlens.pairs import Dataset, Pair
from semlens.runtime import threads
from semlens.runtime.cache import NO_CACHE, Cache
from semlens.runtime.memo import once
from semlens.studies.study import Study

T = TypeVar("T")
SOURCE, LABEL, MINE, SAVED = "source: ", "label: ", "my tag: ", "my search: "
PARSER_ERROR = "flagged as parser error"


@dataclass(frozen=True, eq=False)
class Slices:
    """A dataset's slices: the phenomena, the corpus's own, and the user's tags and searches.

    `notes` are by pair id, and `saved` has the URL parameters of each saved search by its name.
    Nothing is worked out until it is asked for, and then only once for the dataset.
    A `study` of the dataset saves aligning its graphs again.
    """

    dataset: Dataset
    notes: Mapping[str, Note] = field(default_factory=dict)
    saved: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    cache: Cache = NO_CACHE
    study: Study | None = None

    @cached_property
    def key(self) -> Hashable:
        """Equal for two that slice one dataset in the same way."""
        tags = tuple((note.pair, note.tags, note.parser_error) for note in self.notes.values())
        return tags, repr(self.saved)

    @property
    def is_personal(self) -> bool:
        """Whether a user's own tags or searches slice a dataset that all users share."""
        return bool(self.notes or self.saved) and is_built_in(self.dataset)

    def once(self, what: Hashable, work: Callable[[], T]) -> T:
        """Something that depends on just these slices. If they are a user's, it goes with them."""
        if self.is_personal:
            return once(self.cache, (self.dataset, what, self.key), work)
        return once(self.dataset, (what, self.key), work)

    @cached_property
    def names(self) -> list[str]:
        """Every phenomenon, then the slices that the corpus and the user give."""
        given = [*self._given, *(SAVED + name for name in self.saved)]
        return [
            *phenomena_for(self.dataset.about.language),
            *sorted(dict.fromkeys(given), key=str.casefold),
        ]

    @property
    def members(self) -> pd.DataFrame:
        """A row per pair and a boolean column per slice."""

        def work() -> pd.DataFrame:
            return pd.DataFrame({name: self.column(name) for name in self.names}, self._ids)

        return self.once("members", work)

    def column(self, name: str, within: tuple[str, ...] = ()) -> np.ndarray:
        """For each pair, whether it is in a slice. A search that can't be run has no pairs.

        `within` names the saved searches that are being worked out, which can't rest on themselves.
        """
        inside = np.zeros(len(self.dataset.pairs), bool)
        if name.startswith(SAVED) and name.removeprefix(SAVED) in self.saved:
            return inside if name in within else self._searched(name, within)
        if name in PHENOMENA:
            return self._phenomena.get(name, inside)
        inside[self._given.get(name, [])] = True
        return inside

    def select(self, selection: Selection) -> pd.Index:
        """The ids of the selected pairs."""
        return self._ids[selection.passes(self.dataset, self.column)]

    def of(self, pair: Pair) -> list[str]:
        """The slices that one pair is in, without tagging the others."""
        about = self.dataset.about
        if pair.ratings and not about.scale:  # whether it is disputed then rests on the others
            given = [rating for each in self.dataset.pairs for _, rating in each.ratings]
            about = replace(about, scale=(min(given), max(given)))
        alone = replace(self, dataset=Dataset(about, (pair,)), study=None)
        return [name for name in alone.names if alone.column(name)[0]]

    def _searched(self, name: str, within: tuple[str, ...]) -> np.ndarray:
        if name not in self._found:
            try:
                selection = Selection.from_params(self.saved[name.removeprefix(SAVED)])
                found = selection.passes(self.dataset, lambda n: self.column(n, (*within, name)))
            except InputError:
                found = np.zeros(len(self.dataset.pairs), bool)
            self._found[name] = found
        return self._found[name]

    @cached_property
    def _found(self) -> dict[str, np.ndarray]:
        return {}

    @cached_property
    def _ids(self) -> pd.Index:
        pairs = self.dataset.pairs
        return once(self.dataset, "ids", lambda: pd.Index([pair.id for pair in pairs], name="id"))

    @cached_property
    def _phenomena(self) -> dict[str, np.ndarray]:
        work = partial(phenomena, self.dataset, self.cache, self.study)
        return once(self.dataset, "phenomena", work)

    @cached_property
    def _given(self) -> dict[str, list[int]]:
        def work() -> dict[str, list[int]]:
            disputed = raters.disputed(self.dataset)
            return _positions(
                _given_slices(pair, self.notes.get(pair.id), pair.id in disputed)
                for pair in self.dataset.pairs
            )

        return self.once("given", work)


def phenomena(
    dataset: Dataset, cache: Cache = NO_CACHE, study: Study | None = None
) -> dict[str, np.ndarray]:
    """For each tag, which pairs have it. It rests on the default Smatch, whatever else is shown."""
    smatch = Smatch()
    shown = study.metrics.get(smatch.name) if study else None
    is_known = shown and shown.storage_key == smatch.storage_key

    def aligned(pairs: Sequence[Pair]) -> list[Mapping[str, str]]:
        scores = [study.score(smatch.name, p.id) for p in pairs] if study and is_known else []
        if not (scores and all(isinstance(s.evidence.get("mapping"), dict) for s in scores)):
            scores = score_pairs(pairs, smatch, cache)
        return [score.evidence.get("mapping", {}) for score in scores]

    language = dataset.about.language
    parts = threads.mapped(lambda some: tag_pairs(*some, aligned, language), graph_tables(dataset))
    return {tag: np.concatenate([part[tag] for part in parts]) for tag in parts[0]}


def _given_slices(pair: Pair, note: Note | None, is_disputed: bool) -> list[str]:
    """The slices that the corpus and the user put a pair in."""
    names = [SOURCE + pair.source] if pair.source else []
    names += [*(LABEL + label for label in pair.labels), *pair.slices]
    names += [raters.DISPUTED] if is_disputed else []
    if note:
        names += [MINE + name for name in note.tags]
        names += [PARSER_ERROR] if note.parser_error else []
    return names


def _positions(held: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    """From the slices of each pair to the positions of each slice's pairs."""
    found = defaultdict(list)
    for position, names in enumerate(held):
        for name in names:
            found[name].append(position)
    return dict(found)
