"""The tables of a study's report and of SAND's, each defined once for every format."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from string import ascii_lowercase

from semlens.analysis.statistics.correlation import METHODS
from semlens.analysis.summary import SIGNIFICANT, Summary
from semlens.export.tables.cells import Cell, Figure, Sheet
from semlens.metrics.sand.regressors import PAPER_REGRESSORS, TITLES
from semlens.reports.paper import FIGURES
from semlens.reports.sand_report import ALL

__all__ = ["report_sheets", "sand_sheets"]

_TEST = "a paired permutation test (PERM-BOTH)"
_ADJUSTED = f"p < {SIGNIFICANT} in {_TEST}, adjusted by Holm's method"
_P = ".4f"  # the least that the test can give is 0.0001
_ABLATION_TABLE = {"eng": 1, "esp": 2}


def report_sheets(report: Summary) -> dict[str, Sheet]:
    """The tables that a report has figures for, in reading order."""
    sheets = {
        "contrasts": _contrasts(report),
        "correlations": _correlations(report),
        "differences": _differences(report),
        "sources": _sources(report),
        "between": _between(report),
        "means": _means(report),
    }
    signatures = [each["signature"] for each in report["metrics"].values()]
    sheets = {key: replace(sheet, signatures=signatures) for key, sheet in sheets.items()}
    if "paper" in report:
        sheets["paper"] = _paper(report["paper"])
    return {key: sheet for key, sheet in sheets.items() if sheet.rows}


def sand_sheets(report: Summary) -> dict[str, Sheet]:
    """The tables of a SAND report."""
    return {
        "results": _sand_results(report),
        "ablation": _sand_ablation(report),
        "extended": _sand_extended(report),
        "cross_validation": _sand_cross_validation(report["extended"]),
    }


def _contrasts(report: Summary) -> Sheet:
    found = [each for each in report["metrics"].values() if each.get("contrasts")]

    def wins(preference: Summary | None) -> Cell:
        return (
            Figure(preference["rate"], preference["interval"], form=".1%") if preference else None
        )

    kinds = dict.fromkeys(kind for each in found for kind in each["contrasts"])
    return Sheet(
        "How often the variant that keeps the meaning scores higher, with 95% intervals by set",
        ["Variant", *(each["title"] for each in found)],
        [[kind, *(wins(each["contrasts"].get(kind)) for each in found)] for kind in kinds],
        ["A row counts the comparisons that its kind of variant takes part in. A tie is no win."],
    )


def _correlations(report: Summary) -> Sheet:
    metrics = report["metrics"] if report["ratings"]["n"] else {}
    letters = _letters(metrics)
    beaten = {
        (test["method"], test["higher"], test["lower"])
        for test in report["differences"]
        if test["significant"]
    }

    def estimate(name: str, method: str) -> Figure:
        mark = ",".join(letters[other] for other in metrics if (method, name, other) in beaten)
        return Figure(metrics[name][method], metrics[name][f"{method}_interval"], mark)

    notes = []
    if report["differences"]:
        notes.append(f"Letters name the rows that a figure is significantly above: {_ADJUSTED}.")
    for each in metrics.values():
        if each["problem"]:
            notes.append(f"{each['title']} has no correlation: {each['problem']}")
        elif each["missing"]:
            notes.append(f"{each['title']} has no score for {each['missing']:,} of the pairs.")
        if each["trained_on"]:
            notes.append(
                f"{each['title']} was trained on {each['trained_on']:,} pairs, left out here."
            )
    return Sheet(
        f"Against the ratings, pooled, with 95% intervals by {report['resampled_by']}",
        ["Row", "Metric", "Pairs", *(method.title() for method in METHODS)],
        [
            [
                letters[name],
                each["title"],
                each["correlated"],
                *(estimate(name, m) for m in METHODS),
            ]
            for name, each in metrics.items()
        ],
        notes,
    )


def _letters(metrics: Mapping[str, object]) -> dict[str, str]:
    """a to z, then aa, ab and so on."""
    words = (word for size in (1, 2, 3) for word in product(ascii_lowercase, repeat=size))
    return dict(zip(metrics, map("".join, words), strict=False))


def _differences(report: Summary) -> Sheet:
    metrics = report["metrics"]
    return Sheet(
        "Differences between the metrics' correlations with the ratings",
        ["Correlation", "Higher", "Lower", "By", "p", "p, adjusted"],
        [
            [
                test["method"].title(),
                metrics[test["higher"]]["title"],
                metrics[test["lower"]]["title"],
                Figure(test["difference"], mark="*" * test["significant"]),
                Figure(test["p"], form=_P),
                Figure(test["p_holm"], form=_P),
            ]
            for test in report["differences"]
        ],
        [f"* Significant: {_ADJUSTED}. Each test uses the pairs that both metrics scored."],
    )


def _sources(report: Summary) -> Sheet:
    metrics = report["metrics"].values() if report["ratings"]["n"] else []

    def row(method: str, source: str) -> list[Cell]:
        found = [each["sources"][source] for each in metrics]
        pairs = max(each["n"] for each in found)
        return [method.title(), source, pairs, *(Figure(each[method]) for each in found)]

    sources = sorted({source for each in metrics for source in each["sources"]})
    return Sheet(
        "Against the ratings, within each source",
        ["Correlation", "Source", "Pairs", *(each["title"] for each in metrics)],
        [row(method, source) for method in METHODS for source in sources],
    )


def _between(report: Summary) -> Sheet:
    titles = {name: each["title"] for name, each in report["metrics"].items()}

    def row(method: str, a: str) -> list[Cell]:
        found = ("" if a == b else Figure(report["between"][a][b][method]) for b in titles)
        return [method.title(), titles[a], *found]

    return Sheet(
        "The metrics against each other, pooled",
        ["Correlation", "Metric", *titles.values()],
        [row(method, name) for method in METHODS for name in titles if len(titles) > 1],
    )


def _means(report: Summary) -> Sheet:
    ratings = report["ratings"]
    ends = ("lowest", "highest") if ratings["n"] else ()
    counts = " and ".join(f"{ratings[f'n_{end}']:,} have the {end}" for end in ends)
    notes = [f"Of {ratings['n']:,} rated pairs, {counts} rating."] if ends else []
    notes += (
        f"{each['title']} has no scores: {each['problem']}"
        for each in report["metrics"].values()
        if not each["n"]
    )
    return Sheet(
        "Mean scores",
        ["Metric", "Pairs", "Mean", *(f"Rated {ratings[end]:g} ({end})" for end in ends)],
        [
            [each["title"], each["n"], each["mean"], *(each[f"mean_at_{end}"] for end in ends)]
            for each in report["metrics"].values()
        ],
        notes,
    )


def _paper(paper: Summary) -> Sheet:
    def beside(row: Summary, key: str) -> Figure:
        mark = "*" * (key in row["differs"])
        return Figure(row["ours"][key], mark=mark, published=f"{row['paper'][key]:.2f}")

    rows = paper["rows"]
    return Sheet(
        "Beside Tables 1 and 2 of Leung, Wein and Schneider (2022): ours (theirs; * differs)",
        ["Metric", *(key.title() for key in FIGURES)],
        [[row["title"], *(beside(row, key) for key in FIGURES)] for row in rows],
        [*(f"* {row['title']}: {row['why']}" for row in rows if row["why"]), paper["note"]],
        [row["signature"] for row in rows],
    )


def _sand_results(report: Summary) -> Sheet:
    paper, splits = report["paper"], report["splits"]
    return Sheet(
        "SAND: Spearman with 95% intervals, beside López-Ponce et al. (2024)",
        [
            "Regressor",
            *(split.title() for split in splits),
            f"Table {_ABLATION_TABLE[report['language']]}",
            "Table 3",
        ],
        [
            [
                title,
                *(_spearman(split[name]) for split in splits.values()),
                Figure(paper["ablation"][ALL][name], form=".4f"),
                Figure(paper["table_3"][name], form=".4f"),
            ]
            for name, title in PAPER_REGRESSORS.items()
        ],
        [
            "The paper's tables are for dev, and disagree with each other.",
            *(f"{a} stands in for the paper's {b}." for a, b in report["stand_ins"].items()),
            *(
                f"Pairs of {split} that are in train too are left out: {count}."
                for split, count in report["left_out"].items()
                if count
            ),
        ],
        [report["signature"]],
    )


def _sand_ablation(report: Summary) -> Sheet:
    def row(group: str, ours: Summary) -> list[Cell]:
        theirs = report["paper"]["ablation"][group]
        cells = (Figure(ours[name], published=f"{theirs[name]:.4f}") for name in PAPER_REGRESSORS)
        return [group, *cells]

    return Sheet(
        "SAND: Spearman on dev with each group of features alone, ours (the paper's)",
        ["Features", *PAPER_REGRESSORS.values()],
        [row(*each) for each in report["ablation"]["dev"].items()],
        signatures=[report["signature"]],
    )


def _sand_extended(report: Summary) -> Sheet:
    extended = report["extended"]

    def row(split: str, ours: Summary) -> list[Cell]:
        lead = ours["lead"] or {"difference": None, "p": None}
        significant = lead["p"] is not None and lead["p"] < SIGNIFICANT
        return [
            split.title(),
            ours["n"],
            _spearman(report["splits"][split][report["regressor"]]),
            _spearman(ours),
            Figure(lead["difference"], mark="*" * significant),
            Figure(lead["p"], form=_P),
        ]

    return Sheet(
        "SAND: Spearman of our extended configuration, with 95% intervals",
        ["Split", "Pairs", "Paper's configuration", "Extended", "Lead", "p"],
        [row(*each) for each in extended["splits"].items()],
        [
            f"Extended: {TITLES[extended['regressor']]}, with {', '.join(extended['features'])}.",
            f"* Significant: p < {SIGNIFICANT} in {_TEST}.",
        ],
        [report["signature"], extended["signature"]],
    )


def _sand_cross_validation(extended: Summary) -> Sheet:
    results = extended["cross_validation"]
    names = list(next(iter(results.values())))
    best = max(score for row in results.values() for score in row.values())
    return Sheet(
        "SAND: mean Spearman over five folds of train, by which the extension was chosen",
        ["Features", *(TITLES[name] for name in names)],
        [
            [label, *(Figure(row[n], mark="†" * (row[n] == best), form=".4f") for n in names)]
            for label, row in results.items()
        ],
        ["† The highest."],
        [extended["signature"]],
    )


def _spearman(figures: Summary) -> Figure:
    return Figure(figures["spearman"], figures["spearman_interval"])
