"""The study that a page shows, and what is worked out from it once and shared by all visitors."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
import pandas as pd
import streamlit as st

from components.state.session import workspace
from semlens import notebook
from semlens.analysis import tagging
from semlens.analysis.disagreement import z_scores
from semlens.analysis.parser_scores import evaluate_parser
from semlens.analysis.summary import Summary
from semlens.metrics.base import Metric
from semlens.notebook import Note
from semlens.pairs import About, Dataset
from semlens.reports.report import build_report, shipped_report
from semlens.runtime.cache import Cache
from semlens.runtime.memo import once
from semlens.studies.study import Study

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class View:
    """`rows` are the ids that pass the filters, and `published` has none of the user's graphs."""

    study: Study
    rows: pd.Index
    notes: Mapping[str, Note]
    published: Dataset
    cache: Cache

    @property
    def about(self) -> About:
        return self.published.about

    @cached_property
    def scored(self) -> list[str]:
        """The chosen metrics that have scores, and none still to compute."""
        study = self.study
        return [n for n in study.metrics if not study.waiting(n) and study.frame[n].count()]

    @property
    def signatures(self) -> list[str]:
        return [self.study.metrics[name].signature for name in self.scored]

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.study.frame.loc[self.rows]

    @cached_property
    def z(self) -> pd.DataFrame:
        """On the whole dataset, so that a filter changes no pair's z-score."""
        return once(self.study, "z", lambda: z_scores(self.study.frame[[*self.scored, "gold"]]))

    @property
    def rated(self) -> bool:
        return bool(self.frame["gold"].count())

    @property
    def shown_study(self) -> Study:
        return self.study if len(self.rows) == len(self.study.frame) else self.study.only(self.rows)

    @cached_property
    def members(self) -> pd.DataFrame:
        dataset = self.study.dataset
        with st.spinner("Tagging the pairs"):
            tags = once(dataset, "phenomena", lambda: tagging.phenomena(dataset.pairs, self.cache))
            return once(
                dataset, self._tags_key, lambda: tagging.memberships(dataset, tags, self.notes)
            )

    @property
    def slice_names(self) -> list[str]:
        return once(
            self.published,
            ("names", self._tags_key),
            lambda: tagging.slice_names(self.published, self.notes),
        )

    @property
    def slice_errors(self) -> pd.DataFrame:
        """Errors are z-scores on the whole dataset, averaged over the pairs that pass."""
        from semlens.analysis.slices import slice_table  # scipy.stats would slow every first page

        frame = self.study.frame
        members = self.members.loc[self.rows].reindex(frame.index, fill_value=False)
        work = partial(slice_table, frame[self.scored], frame["gold"], members, frame["group"])
        return self.once(("slices", self._tags_key), work)

    def slices_of(self, id_: str) -> list[str]:
        pair = self.study.pair(id_)
        return [
            *tagging.phenomena([pair], self.cache)[id_],
            *tagging.given_slices(pair, self.notes.get(id_)),
        ]

    @property
    def report(self) -> Summary:
        return self.once("report", lambda: self._shipped() or build_report(self.study, self.rows))

    @property
    def parser_scores(self) -> Summary:
        return self.once("parser", lambda: evaluate_parser(self.shown_study))

    def _shipped(self) -> Summary | None:
        """The stored report, if it is of just these pairs and metrics. Resampling takes seconds."""
        whole = self.study.dataset is self.published and len(self.rows) == len(self.study.frame)
        if whole and len(self.scored) == len(self.study.metrics):
            return shipped_report(self.about.name, self.study.metrics.values())
        return None

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """Something that depends on just this study and these rows."""
        return once(self.study, (key, self._rows_key), work)

    @cached_property
    def _rows_key(self) -> bytes:
        passes = np.zeros(len(self.study.frame), bool)
        passes[self.study.frame.index.get_indexer(self.rows)] = True
        return np.packbits(passes).tobytes()

    @property
    def _tags_key(self) -> Hashable:
        return tuple((note.pair, note.tags, note.parser_error) for note in self.notes.values())


def study_of(dataset: Dataset, metrics: Mapping[str, Metric]) -> Study:
    """A dataset with the scores that this visitor's workspace knows."""
    return workspace().study_of(dataset, metrics)


def with_corrections(dataset: Dataset, notes: Mapping[str, Note]) -> Dataset:
    """The same object for the same corrections, so that what rests on it stays cached."""
    graphs = (Note(n.dataset, n.pair, amr_a=n.amr_a, amr_b=n.amr_b) for n in notes.values())
    corrections = tuple(note for note in graphs if not note.is_empty)
    return (
        once(dataset, corrections, lambda: notebook.corrected(dataset, corrections))
        if corrections
        else dataset
    )
