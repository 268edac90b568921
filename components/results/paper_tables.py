"""The tables of “The paper, checked”."""

from collections.abc import Sequence

from markupsafe import Markup

from components.html import metric_styles
from components.html.markup import join, number, table, tag
from components.state import address
from semlens.metrics.s2match_context import S2matchContext
from semlens.reports import paper
from semlens.reports.paper_checks import CASES, Behind, Check
from semlens.studies.study import Study

_SIGNS = {"reproduced": "✓", "differs": "≠", "can't be checked": "?"}


def checks_table(checks: Sequence[Check]) -> Markup:
    rows = (
        [
            tag("td.figure", check.place),
            tag("a", check.what, href=_link(check.behind)) if check.behind else check.what,
            tag("td", check.printed, data_heading="The paper"),
            tag("td", check.ours, data_heading="Ours"),
            tag(
                "td.figure", f"{_SIGNS[check.verdict]} {check.verdict}", data_verdict=check.verdict
            ),
        ]
        for check in checks
    )
    return table(["Where", "What", "The paper", "Ours", "Verdict"], rows, "checks")


def cases_table(study: Study) -> Markup:
    """The paper's three cases under S²match, and under its proposal."""
    metric, names = study.metrics["s2match-context"], ("s2match", "s2match-context")
    assert isinstance(metric, S2matchContext)

    def row(words: str, id_: str) -> list[object]:
        link = _link(Behind("Pair", {"id": id_, "align": metric.name, "why": metric.name}))
        graded = metric.graded(study.pair(id_), study.score(metric.name, id_))
        earned = [
            tag("div", f"{a} with {b}: ", number(credit, ".2f")) for a, b, _, credit in graded
        ]
        scores = (number(study.score(name, id_).value) for name in names)
        return [tag("a", words, href=link), *scores, join(earned) or "None"]

    header = ["Case", *map(metric_styles.label, names), "Nodes that earn partial credit in context"]
    return table(header, (row(*case) for case in CASES.items()), "scored")


def _link(behind: Behind) -> str:
    """Without this visit's filters and settings, so that it leads to the figure shown."""
    plain = dict.fromkeys([*address.FILTERS, *address.setting_names(), "metrics", "graphs"])
    return address.href(behind.page, {**plain, "dataset": paper.DATASET, **behind.params})
