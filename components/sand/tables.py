"""The SAND page's tables, from its stored report. They need no pairs."""

from markupsafe import Markup

from components.html import marks, metric_styles
from components.html.glossary import term
from components.html.markup import Content, join, number, table, tag, tip
from semlens.analysis.summary import Summary
from semlens.metrics.sand.features import GROUPS, MEANINGS
from semlens.metrics.sand.regressors import PAPER_REGRESSORS, TITLES
from semlens.reports.sand_report import ALL

_ABLATION_TABLE = {"eng": 1, "esp": 2}


def beside_the_paper(report: Summary) -> Markup:
    paper, splits = report["paper"], report["splits"]

    def row(name: str, title: str) -> list[Content]:
        submitted = name == report["regressor"]
        cells: list[Content] = [join(title, tag("small", " submitted") if submitted else None)]
        cells += [
            _estimate(splits["dev"][name]),
            paper["ablation"][ALL][name],
            paper["table_3"][name],
        ]
        if "test" in splits:
            cells += [
                _estimate(splits["test"][name]),
                paper["test"] if submitted else number(None, why="not reported"),
            ]
        return cells

    header = [
        term("Spearman"),
        "Dev, ours",
        f"Table {_ABLATION_TABLE[report['language']]}",
        "Table 3",
    ]
    header += ["Test, ours", "Paper"] * ("test" in splits)
    rows = (row(name, title) for name, title in PAPER_REGRESSORS.items())
    return join(
        table(header, rows, "unbarred"),
        metric_styles.signatures([report["signature"]], folded=False),
    )


def ablation(report: Summary) -> Markup:
    def cell(group: str, name: str) -> Markup:
        ours, theirs = (
            report["ablation"]["dev"][group][name],
            report["paper"]["ablation"][group][name],
        )
        return marks.shaded(
            "sand", ours**3, tag("b", number(ours)), tag("small", f"paper {theirs:.3f}")
        )

    def label(group: str) -> Content:
        if group == ALL:
            return tag("b", "All seven")
        return tip(group, " ".join(MEANINGS[name] for name in GROUPS[group]))

    rows = (
        [label(group), *(cell(group, name) for name in PAPER_REGRESSORS)]
        for group in (*GROUPS, ALL)
    )
    header = [join(term("Spearman"), " on dev"), *PAPER_REGRESSORS.values()]
    return join(table(header, rows, "grid wide"), metric_styles.signatures([report["signature"]]))


def extended(report: Summary) -> Markup:
    def row(split: str, ours: Summary) -> list[Content]:
        lead = ours["lead"]
        p = "< 0.001" if lead["p"] < 0.001 else number(lead["p"])
        paper = _estimate(report["splits"][split][report["regressor"]])
        return [
            join(split.title(), tag("small", f" {ours['n']:,} pairs")),
            paper,
            _estimate(ours),
            number(lead["difference"], "+.3f"),
            p,
        ]

    test = tip("p", "From a paired permutation test (PERM-BOTH).")
    header = [term("Spearman"), "The paper's configuration", "Extended", "Lead", test]
    rows = (row(*each) for each in report["extended"]["splits"].items())
    return join(
        table(header, rows, "unbarred"), metric_styles.signatures([report["extended"]["signature"]])
    )


def cross_validation(report: Summary) -> Markup:
    results = report["extended"]["cross_validation"]
    best = max(score for row in results.values() for score in row.values())
    rows = (
        [
            label,
            *(
                tag("b" if score == best else "span", number(score, ".4f"))
                for score in row.values()
            ),
        ]
        for label, row in results.items()
    )
    names = next(iter(results.values()))
    return table(
        ["Mean Spearman over five folds of train", *(TITLES[name] for name in names)],
        rows,
        "figures",
    )


def _estimate(figures: Summary) -> Markup:
    return marks.estimate("sand", figures["spearman"], figures["spearman_interval"])
