"""A report's figures as tables. They need no pairs, so they also show with no network."""

from dataclasses import replace

from markupsafe import Markup

from components.html import marks, metric_styles
from components.html.glossary import term
from components.html.markup import Content, aside, join, number, table, tag, tip
from components.shell.downloads import show_sheet
from components.state import address
from semlens.analysis.statistics.correlation import METHODS, Method
from semlens.analysis.summary import SIGNIFICANT, Summary
from semlens.analysis.tagging import SOURCE
from semlens.datasets.corpora.probes import CHANGING, PRESERVING
from semlens.export.tables.report_sheets import correlation_cell, report_sheets
from semlens.export.tables.sheets import Cell, Sheet, Text
from semlens.pairs import About
from semlens.reports.paper import FIGURES
from semlens.reports.report import extent

_SHADES = "Purple marks a correlation below 0.5, and deepens toward 0. Green marks one above."
_NO_CORRELATION = "too few pairs, or all their scores or ratings are the same"


def show_summary(report: Summary, about: About, name: str, method: Method = "spearman") -> None:
    """One of a report's tables, if it has it. A grid shows one `method`, and its files both."""
    sheet = report_sheets(report, extent(report, about)).get(name)
    if not sheet:
        if name == "differences":
            aside("A test needs two metrics, and at least five rated pairs or sets.")
        return
    shown = sheet
    if name in ("differences", "sources", "between"):
        rows = [row for row in sheet.rows if row[0] == method.title()]
        if name == "sources":
            rows.append(_pooled(report, method))
        shown = replace(sheet, rows=rows, notes=[_SHADES])
    if name == "differences":
        shown = _leads(shown, report, method)
    show_sheet(shown, name, lambda: sheet)


def _pooled(report: Summary, method: Method) -> list[Cell]:
    metrics = report["metrics"].values()
    figures = (correlation_cell(each[method]) for each in metrics)
    return ["", Text("All, pooled", term="pooled"), max(each["n"] for each in metrics), *figures]


def _leads(tests: Sheet, report: Summary, method: Method) -> Sheet:
    """The list of tests as a grid: each metric's lead over each weaker one, from the best down."""
    found = [test for test in report["differences"] if test["method"] == method]
    leads = {
        (test["higher"], test["lower"]): row[tests.headings.index("By")]
        for test, row in zip(found, tests.rows, strict=True)
    }
    metrics = report["metrics"]
    ranked = sorted(metrics, key=lambda name: -(metrics[name][method] or 0))
    named = {name: Text(metrics[name]["title"], metric=name) for name in ranked}
    higher, lower = ([n for n in ranked if n in side] for side in zip(*leads, strict=True))
    count = sum(test["significant"] for test in found)
    return replace(
        tests,
        header=[f"Lead in {method.title()} over", *(named[name] for name in lower)],
        rows=[[named[a], *(leads.get((a, b), "") for b in lower)] for a in higher],
        notes=[
            f"Significant: {count} of {len(found)}. A lead is bold and coloured if its p, adjusted "
            f"for the number of tests, is below {SIGNIFICANT}."
        ],
        style="grid wide",
    )


def correlations(report: Summary) -> Markup:
    metrics = report["metrics"]
    bounds = [
        (each[f"{m}_interval"] or [each[m] or 0])[0] for each in metrics.values() for m in METHODS
    ]
    low = -1 if min(bounds) < 0 else 0
    rows = (
        [
            metric_styles.label(name),
            *(
                marks.estimate(name, each[m], each[f"{m}_interval"], low=low, why=each["problem"])
                for m in METHODS
            ),
            _count(each),
        ]
        for name, each in metrics.items()
    )
    headings = (join(term(m.title()), ", with its ", term("95% interval")) for m in METHODS)
    return join(table(["Metric", *headings, "Pairs"], rows), signatures(report, folded=False))


def differences(report: Summary, method: str) -> Markup:
    """Each metric's lead over each weaker one, from the best down."""
    tests = {(t["higher"], t["lower"]): t for t in report["differences"] if t["method"] == method}
    if not tests:
        return tag("p.aside", "A test needs two metrics, and at least five rated pairs or sets.")
    ranked = sorted(report["metrics"], key=lambda name: -(report["metrics"][name][method] or 0))
    higher, lower = ([n for n in ranked if n in side] for side in zip(*tests, strict=True))

    def cell(name: str, test: Summary | None) -> Content:
        if not test:
            return ""
        lead = tag("b" if test["significant"] else "span", number(test["difference"], "+.3f"))
        p = "p < 0.001" if test["p_holm"] < 0.001 else f"p {test['p_holm']:.3f}"
        return marks.shaded(name, 0.4 * test["significant"], lead, tag("small", p))

    count = sum(test["significant"] for test in tests.values())
    key = tag(
        "p.aside",
        f"Significant: {count} of {len(tests)}. A lead is bold and coloured if its ",
        term("p"),
        " is below 0.05.",
    )
    rows = ([metric_styles.label(a), *(cell(a, tests.get((a, b))) for b in lower)] for a in higher)
    header = [f"Lead in {method.title()} over", *map(metric_styles.label, lower)]
    return join(key, table(header, rows, "grid wide"), signatures(report))


def by_source(report: Summary, method: str) -> Markup:
    metrics = report["metrics"]
    sources = sorted({source for each in metrics.values() for source in each["sources"]})
    rows: list[list[Content]] = []
    for source in sources:
        found = {name: each["sources"][source] for name, each in metrics.items()}
        link = tag("a", source, href=address.href("Phenomena", {"slice": SOURCE + source}))
        count = tag("small", f" {max(each['n'] for each in found.values()):,}")
        rows.append([join(link, count), *(_heat(n, each[method]) for n, each in found.items())])
    rows.append([term("pooled", "All, pooled"), *(_heat(n, e[method]) for n, e in metrics.items())])
    header = ["Source and pairs", *map(metric_styles.label, metrics)]
    return join(table(header, rows, "grid wide"), signatures(report))


def between_metrics(report: Summary, method: str) -> Markup:
    names = list(report["metrics"])
    rows = (
        [
            metric_styles.label(a),
            *("" if a == b else _heat(b, report["between"][a][b][method]) for b in names),
        ]
        for a in names
    )
    return join(
        table(["", *map(metric_styles.label, names)], rows, "grid wide"), signatures(report)
    )


def means(report: Summary) -> Markup:
    ratings = report["ratings"]
    rated_ends = ("lowest", "highest") if ratings["n"] else ()
    ends = (
        join("Rated ", number(ratings[end], "g"), tag("small", f" {ratings[f'n_{end}']:,} pairs"))
        for end in rated_ends
    )
    rows = (
        [
            metric_styles.label(name),
            *(
                tag(
                    "span.estimate",
                    tag("b", number(each[key], why=each["problem"])),
                    marks.bar(name, each[key] or 0),
                )
                for key in ("mean", *(f"mean_at_{end}" for end in rated_ends))
            ),
        ]
        for name, each in report["metrics"].items()
    )
    header = ["Mean score", join("All", tag("small", f" {report['n']:,} pairs")), *ends]
    return join(table(header, rows), signatures(report))


def beside_the_paper(report: Summary) -> Markup:
    def cell(row: Summary, key: str) -> Markup:
        sign = "≠" if key in row["differs"] else "="
        ours = tag("b", number(row["ours"][key]))
        return tag("td.figure", ours, f" {sign} ", number(row["paper"][key], ".2f"))

    found = report["paper"]["rows"]
    rows = (
        [
            metric_styles.label(row["metric"], row["title"]),
            *(cell(row, key) for key in FIGURES),
            tag("small", row["why"]),
        ]
        for row in found
    )
    header = ["Metric", term("Pearson"), term("Spearman"), "Mean", "Why a cell differs"]
    return join(
        table(header, rows, "prose"), metric_styles.signatures(row["signature"] for row in found)
    )


def contrasts(report: Summary) -> Markup | None:
    """How often the meaning-preserving variant wins: overall, and for each kind of variant."""
    found = {
        name: each["contrasts"] for name, each in report["metrics"].items() if each.get("contrasts")
    }
    if not found:
        return None

    def cell(name: str, kind: str) -> Markup:
        if not (each := found[name].get(kind)):
            return number(None, why="no set has both variants scored")
        link = tag(
            "a",
            tag("b", number(each["rate"], ".0%")),
            tag("small", marks.span(each["interval"], ".0%")),
            href=address.href(
                "Phenomena", {"slice": None if kind == "all" else SOURCE + kind, "by": name}
            ),
            data_tip=f"{each['n']} comparisons, of which {each['ties']} are ties. A tie is no win.",
        )
        return marks.shaded(name, each["rate"] ** 2, link)

    def section(heading: str, kinds: tuple[str, ...]) -> list[list[Content]]:
        present = [kind for kind in kinds if any(kind in each for each in found.values())]
        rows: list[list[Content]] = [[k, *(cell(name, k) for name in found)] for k in present]
        return [[tag("td.section", heading, colspan=len(found) + 1)], *rows]

    rows: list[list[Content]] = [
        [tag("b", "All comparisons"), *(cell(name, "all") for name in found)]
    ]
    rows += section("By the change of meaning that should lose", CHANGING)
    rows += section("By the rewording that should win", PRESERVING)
    header = [join("Wins, with ", term("95% interval")), *map(metric_styles.label, found)]
    return join(table(header, rows, "grid wide"), signatures(report))


def signatures(report: Summary, *, folded: bool = True) -> Markup:
    return metric_styles.signatures(
        (each["signature"] for each in report["metrics"].values()), folded=folded
    )


def _count(figures: Summary) -> Content:
    reasons = {"missing": "have no score", "trained_on": "are in its training data"}
    left_out = [f"{figures[key]:,} {reason}" for key, reason in reasons.items() if figures[key]]
    if unrated := figures["n"] - figures["correlated"]:
        left_out.append(f"{unrated:,} have no rating")
    count = f"{figures['correlated']:,}"
    return tip(count, f"Left out: {' and '.join(left_out)}.") if left_out else count


def _heat(metric: str, value: float | None) -> Markup:
    return marks.shaded(metric, value and value * abs(value), number(value, why=_NO_CORRELATION))
