"""`semlens report`."""

from dataclasses import astuple, dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from semlens.base.lookup import look_up
from semlens.base.saving import replace_file
from semlens.cli.inputs import InputOptions
from semlens.cli.options import Out, Save
from semlens.cli.outputs import as_json, check_destinations, finish, write_out
from semlens.cli.scoring import MetricOptions, WorkerOptions
from semlens.cli.search import SearchOptions, searched
from semlens.cli.terminal import say
from semlens.errors import DownloadError, InputError

if TYPE_CHECKING:
    from semlens.analysis.schema import Summary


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


@dataclass(frozen=True)
class FigureOptions:
    """A dot-and-whisker figure of the report."""

    figure: Annotated[
        Path | None, Option(metavar="OUT.pdf|svg|png", help="Also draw a figure for print.")
    ] = None
    figure_of: Annotated[
        str | None,
        Option(
            metavar="profile|correlations|phenomena",
            help="By default the profile if there are contrast sets, and else the correlations.",
        ),
    ] = None
    figure_columns: Annotated[
        int | None, Option(min=1, max=2, help="Its width. By default, as its dots need.")
    ] = None
    figure_row: Annotated[
        list[str] | None, Option(metavar="NAME", help="A row to draw. By default, the first 24.")
    ] = None

    def check(self) -> None:
        """Refuse, before a long run, a figure that can't be drawn."""
        from semlens.export.figures.charts import FIGURE_FORMATS
        from semlens.export.figures.report_charts import CHARTS

        if self.figure:
            look_up("figure format", self.figure.suffix[1:].lower(), dict.fromkeys(FIGURE_FORMATS))
        elif self != FigureOptions():
            raise InputError("the options for a figure need --figure, with the file to write")
        if self.figure_of:
            look_up("figure", self.figure_of, CHARTS)

    def write(self, summary: "Summary") -> None:
        """Draw the figure, if one is asked for."""
        if self.figure:
            from semlens.export.figures.printing import figure_file
            from semlens.export.figures.report_charts import report_chart

            chart = report_chart(summary, self.figure_of, self.figure_row or ())
            ending = self.figure.suffix[1:].lower()
            replace_file(self.figure, figure_file(chart, ending, self.figure_columns))


def report(
    name: Annotated[
        str | None, typer.Argument(metavar="DATASET|FILE", help="Or a saved study.")
    ] = None,
    *,
    format: ReportFormat = ReportFormat.text,
    wanted: SearchOptions,
    latex: LatexOptions,
    drawing: FigureOptions,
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
    from semlens.studies.running import open_study
    from semlens.studies.study_file import SUFFIX

    if latex != LatexOptions() and format is not ReportFormat.latex:
        raise InputError("the options for LaTeX tables need --format latex")
    file = Path(name) if name and name not in DATASETS else None
    drawing.check()
    check_destinations([out, drawing.figure], [file])
    # A study may be saved over itself, which adds the new scores.
    check_destinations(
        [out, drawing.figure, save],
        [None if file and file.suffix == SUFFIX else file, *layout.paths],
    )
    selection, asked = wanted.selection(), scoring.request()
    try:
        source = study_named(name, layout, asked, workers)
    except DownloadError as error:
        is_plain = name in DATASETS and not (layout.scores or selection)
        about, shown = DATASETS[str(name)].about if is_plain else None, None
        if not (about and (summary := shipped_report(about.name, asked.for_corpus(about)))):
            raise
        say(f"warning: {error}. These are the stored figures.")
    else:
        study, rows = searched(source.study, selection, asked, workers)
        if rows.empty:
            raise InputError(f"no pair has {selection.said}")
        summary = build_report(study, rows, asked.cache, selection=selection.said)
        about, shown = study.dataset.about, study.only(rows)
    if format is ReportFormat.json:
        write_out(as_json(summary), out)
    else:
        style = LatexStyle(*astuple(latex))
        write_out(render_report(summary, about, shown, format.value, style), out)
    if note := summary.get("phenomena_note"):
        say(note)
    drawing.write(summary)
    if shown:
        kept = source.study
        if (old := source.saved) and save and file and save.exists() and save.samefile(file):
            metrics = (old.metrics | kept.metrics).values()
            whole = open_study(kept.dataset, metrics, asked.cache, [old, kept])
            kept = replace(whole, failed=kept.failed)
        finish(kept, save, source.notes)
