"""`semlens report`."""

from dataclasses import astuple, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from semlens.cli.inputs import InputOptions
from semlens.cli.options import Out, Save
from semlens.cli.outputs import as_json, check_destinations, finish, write_out
from semlens.cli.scoring import MetricOptions, WorkerOptions
from semlens.cli.terminal import say
from semlens.errors import DownloadError, InputError


class ReportFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"
    latex = "latex"
    html = "html"


@dataclass(frozen=True)
class LatexOptions:
    """How LaTeX tables are set."""

    wide: Annotated[
        bool | None,
        Option(
            "--wide/--narrow",
            help="LaTeX tables across both columns (table*), or in one. By default, as each needs.",
        ),
    ] = None
    transpose: Annotated[
        bool, Option("--transpose", help="Swap the rows and columns of LaTeX tables.")
    ] = False
    bold_best: Annotated[
        bool, Option("--bold-best", help="Set the best figures of LaTeX tables in bold.")
    ] = False
    comment_signatures: Annotated[
        bool, Option("--comment-signatures", help="Put LaTeX tables' signatures in a comment.")
    ] = False


def report(
    name: Annotated[
        str | None, typer.Argument(metavar="DATASET|FILE", help="Or a saved study.")
    ] = None,
    *,
    format: ReportFormat = ReportFormat.text,
    latex: LatexOptions,
    scoring: MetricOptions,
    layout: InputOptions,
    workers: WorkerOptions,
    out: Out = None,
    save: Save = None,
) -> None:
    """Correlate the metrics with the ratings of a dataset or a file."""
    from semlens.cli.sources import study_named
    from semlens.datasets import DATASETS
    from semlens.export.reports import render_report
    from semlens.export.tables.sheets import LatexStyle
    from semlens.reports.report import build_report, shipped_report
    from semlens.studies.study_file import SUFFIX

    if latex != LatexOptions() and format is not ReportFormat.latex:
        raise InputError("the options for LaTeX tables need --format latex")
    file = Path(name) if name and name not in DATASETS else None
    check_destinations([out], [file])
    # A study may be saved over itself, which adds the new scores.
    check_destinations(
        [out, save], [None if file and file.suffix == SUFFIX else file, *layout.paths]
    )
    asked, source = scoring.request(), None
    try:
        source = study_named(name, layout, asked, workers)
    except DownloadError as error:
        about = DATASETS[name].about if name in DATASETS else None
        if not (about and (summary := shipped_report(about.name, asked.for_corpus(about)))):
            raise
        say(f"warning: {error}. These are the stored figures.")
    else:
        summary, about = build_report(source.study, cache=asked.cache), source.study.dataset.about
    if format is ReportFormat.json:
        write_out(as_json(summary), out)
    else:
        write_out(
            render_report(
                summary,
                about,
                source.study if source else None,
                format.value,
                LatexStyle(*astuple(latex)),
            ),
            out,
        )
    if source:
        finish(source.study, save, source.notes)
