"""A whole report as plain text, Markdown, a LaTeX document or an HTML page."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from semlens.analysis.schema import Summary
from semlens.base.lookup import look_up
from semlens.export.citations import cited_works, methods_paragraph
from semlens.export.tables import latex
from semlens.export.tables.report_sheets import report_sheets
from semlens.export.tables.sheets import LatexStyle, Sheet, render
from semlens.export.text import markdown, one_line
from semlens.metrics import metrics_for
from semlens.metrics.base import Metric
from semlens.metrics.given import COLUMN, Given
from semlens.pairs import About
from semlens.reports.report import extent, headline, scope
from semlens.studies.study import Study

__all__ = ["REPORT_FORMATS", "plain_text", "render_report"]


def render_report(
    report: Summary, about: About, study: Study | None, format: str, style: LatexStyle | None = None
) -> str:
    """A report in one of REPORT_FORMATS. The `style` is that of the tables in LaTeX.

    The `study` holds the pairs that the report is of, or is None for a stored report.
    """
    if format == "latex":
        return _latex(report, about, study, style)
    return look_up("report format", format, REPORT_FORMATS)(report, about, study)


def plain_text(opening: Iterable[str], sheets: Iterable[Sheet]) -> str:
    """Some lines and tables for a terminal, with the signatures once at the end."""
    sheets = list(sheets)
    signatures = dict.fromkeys(line for sheet in sheets for line in sheet.signatures)
    blocks = [
        "".join(f"{one_line(line)}\n" for line in opening),
        *(render(replace(sheet, signatures=()), "text") for sheet in sheets),
        "".join(f"{one_line(line)}\n" for line in ("Signatures", *signatures)),
    ]
    return "\n".join(blocks)


def _text(report: Summary, about: About, study: Study | None) -> str:
    opening = f"{about.title}: {extent(report, about)}", headline(report, about)
    return plain_text(opening, report_sheets(report).values())


def _markdown(report: Summary, about: About, study: Study | None) -> str:
    methods, references = _methods(report, about, study)
    blocks = [
        f"# {markdown(about.title)}",
        markdown(extent(report, about)),
        markdown(headline(report, about)),
        "## Results",
        *(render(sheet, "markdown").strip() for sheet in _tables(report)),
        "## Methods",
        markdown(methods),
    ]
    if references:
        blocks += ["## References", "\n".join(f"- {markdown(line)}" for line in references)]
    return "\n\n".join(blocks) + "\n"


def _latex(
    report: Summary, about: About, study: Study | None, style: LatexStyle | None = None
) -> str:
    methods, references = _methods(report, about, study)
    blocks = [
        rf"\section*{{{latex.escape(about.title)}}}",
        latex.escape(extent(report, about)),
        latex.escape(headline(report, about)),
        *(render(sheet, "latex", style) for sheet in _tables(report)),
        r"\clearpage\section*{Methods}",
        rf"{{\raggedright {latex.escape(methods)}\par}}",
    ]
    if references:
        blocks += [r"\section*{References}", *map(latex.escape, references)]
    return latex.document(blocks)


def _html(report: Summary, about: About, study: Study | None) -> str:
    # Drawing is slow to import, and the other formats don't need it.
    from semlens.export.html_report import html_report

    return html_report(report, about, study, _metrics(report, about, study))


def _tables(report: Summary) -> Iterable[Sheet]:
    """Tables get copied out one by one, so each repeats any filter and corrections."""
    return report_sheets(report, scope(report)).values()


def _methods(report: Summary, about: About, study: Study | None) -> tuple[str, list[str]]:
    metrics = _metrics(report, about, study)
    pairs = study.dataset.pairs if study else None
    paragraph = methods_paragraph(metrics, about, report["resampled_by"], report, pairs)
    return paragraph, list(map(str, cited_works(metrics, about, report).values()))


def _metrics(report: Summary, about: About, study: Study | None) -> list[Metric]:
    """Those that gave scores. A metric's settings are described only if its signature agrees."""
    known = study.metrics if study else metrics_for(about.language)
    return [
        known[name]
        if name in known and known[name].signature == each["signature"]
        else Given(COLUMN + each["title"], each["signature"])
        for name, each in report["metrics"].items()
        if each["n"]
    ]


REPORT_FORMATS: dict[str, Callable[[Summary, About, Study | None], str]] = {
    "text": _text,
    "markdown": _markdown,
    "latex": _latex,
    "html": _html,
}
