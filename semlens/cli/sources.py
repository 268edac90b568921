"""From a command's DATASET|FILE argument to a scored study."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from semlens.cli.inputs import InputOptions
from semlens.cli.scoring import WorkerOptions, workspace
from semlens.datasets import DATASETS
from semlens.datasets.user_files import UserFile
from semlens.metrics.given import column_metrics
from semlens.notebook import Note
from semlens.studies import requesting
from semlens.studies.requesting import Request
from semlens.studies.study import Study
from semlens.studies.study_file import SUFFIX, open_study_file


class Source(NamedTuple):
    """A study, with the notes and the `saved` study that it came from, if any."""

    study: Study
    notes: Sequence[Note] = ()
    saved: Study | None = None


def study_named(
    name: str | None, layout: InputOptions, asked: Request, workers: WorkerOptions
) -> Source:
    """The study of a built-in dataset, a saved study or a user's file."""
    path, local = Path(name or ""), workspace()
    notes: Sequence[Note] = ()
    saved = None
    if name and (name in local.library or path.suffix == SUFFIX):
        if name in local.library:
            saved, notes = local.library.load(name), local.notebook.notes(name)
        else:
            saved, notes = open_study_file(path)
        layout.expect_no_table(name, saved.metrics)
        with workers.running() as progress:
            study = requesting.of_saved(saved, asked, progress)
    elif name and (name in DATASETS or not (path.exists() or path.suffix)):
        layout.expect_no_table(name)
        with workers.running() as progress:
            study = requesting.of_dataset(name, asked, progress)
    else:
        study = study_of_file(layout.read(path if name else None, asked.language), asked, workers)
    return Source(layout.with_scores(study), notes, saved)


def study_of_file(source: UserFile, asked: Request, workers: WorkerOptions) -> Study:
    """The study of a user's pairs."""
    with workers.running() as progress:
        return requesting.of_pairs(
            source.dataset,
            asked,
            progress,
            has_sentences=source.has_sentences,
            has_graphs=source.has_graphs,
            columns=column_metrics(source.columns, source.table.source, source.lower),
        )
