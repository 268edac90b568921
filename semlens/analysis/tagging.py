"""Which pairs of a dataset belong to which slice."""

from collections.abc import Iterable, Mapping

import pandas as pd

from semlens.analysis.phenomena import PHENOMENA, tag_pair
from semlens.metrics.scoring import score_pairs
from semlens.metrics.smatch import Smatch
from semlens.notebook import Note
from semlens.pairs import Dataset, Pair
from semlens.runtime.cache import NO_CACHE, Cache

SOURCE, LABEL, MINE = "source: ", "label: ", "my tag: "
PARSER_ERROR = "flagged as parser error"


def phenomena(pairs: Iterable[Pair], cache: Cache = NO_CACHE) -> dict[str, tuple[str, ...]]:
    """Each pair's tags, by id. They rest on the default Smatch, whichever metrics are shown."""
    pairs, smatch = list(pairs), Smatch()
    return {
        pair.id: tag_pair(pair, None if score.value is None else smatch.explain(pair, score))
        for pair, score in zip(pairs, score_pairs(pairs, smatch, cache), strict=True)
    }


def given_slices(pair: Pair, note: Note | None) -> list[str]:
    """The slices that the corpus and the user put a pair in."""
    names = [SOURCE + pair.source] if pair.source else []
    names += [*(LABEL + label for label in pair.labels), *pair.slices]
    if note:
        names += [MINE + name for name in note.tags] + [PARSER_ERROR] * note.parser_error
    return names


def slice_names(dataset: Dataset, notes: Mapping[str, Note]) -> list[str]:
    """Every phenomenon, then the slices that the corpus and the user give."""
    given = {name for pair in dataset.pairs for name in given_slices(pair, notes.get(pair.id))}
    return [*PHENOMENA, *sorted(given, key=str.casefold)]


def memberships(
    dataset: Dataset, tags: Mapping[str, Iterable[str]], notes: Mapping[str, Note]
) -> pd.DataFrame:
    """A row per pair and a boolean column per slice."""
    names = slice_names(dataset, notes)
    held = [{*tags[pair.id], *given_slices(pair, notes.get(pair.id))} for pair in dataset.pairs]
    rows = [[name in slices for name in names] for slices in held]
    return pd.DataFrame(rows, pd.Index([pair.id for pair in dataset.pairs], name="id"), names)
