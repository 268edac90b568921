"""`semlens sand`."""

from collections.abc import Sequence

from semlens.analysis.summary import Summary
from semlens.cli.studies import request
from semlens.cli.terminal import progress_bar, say
from semlens.errors import DownloadError
from semlens.export.reports import plain_text
from semlens.export.tables.report_sheets import sand_sheets
from semlens.metrics.sand.metric import Sand
from semlens.reports.sand_report import sand_headline, sand_report, stored_report


def refitted(language: str, settings: Sequence[str]) -> Summary:
    """Without SemRel's ratings, the stored report if it will do."""
    asked = request("sand", settings, language)
    (metric,) = asked.choose({"sand": Sand(language)}, ())
    assert isinstance(metric, Sand)
    try:
        with progress_bar() as progress:
            return sand_report(metric, asked.cache, progress)
    except DownloadError as error:
        if metric != Sand(language):
            raise
        say(f"warning: {error}. These are the stored figures.")
        return stored_report(language)


def print_sand(report: Summary) -> None:
    print(plain_text([sand_headline(report)], sand_sheets(report).values()), end="")
