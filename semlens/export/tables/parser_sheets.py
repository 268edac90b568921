"""A parser's scores against gold graphs, as tables."""

from semlens.analysis.summary import Summary
from semlens.export.tables.sheets import Cell, Figure, Sheet, render

WORST_SHOWN = 10


def parser_headline(found: Summary) -> str:
    micro, macro = found["micro"]["f1"]["value"], found["macro"]["f1"]["value"]
    return (
        f"On {found['n']:,} graphs, the parser reaches a Smatch of {micro:.3f} over all triples "
        f"(micro), and {macro:.3f} as the mean of the graphs (macro)."
    )


def parser_sheets(found: Summary, most_worst: int | None = None) -> dict[str, Sheet]:
    micro, signatures = found["micro"], [found["signature"]]
    totals = {
        "Micro precision": micro["precision"],
        "Micro recall": micro["recall"],
        "Micro F": micro["f1"],
        "Macro F": found["macro"]["f1"],
    }
    overall: list[list[Cell]] = [[name, Figure(**each)] for name, each in totals.items()]
    aspects: list[list[Cell]] = [
        [each[key] for key in ("name", "precision", "recall", "f1", "system", "gold")]
        for each in found["aspects"]
    ]
    worst: list[list[Cell]] = [
        [each[key] for key in ("id", "f1", "matched", "system", "gold", "problem")]
        for each in found["worst"][:most_worst]
    ]
    absent = [each["name"] for each in found["aspects"] if each["f1"] is None]
    not_applicable = [f"In no graph, so not applicable: {', '.join(absent)}."] * bool(absent)
    counts = ["System triples", "Gold triples"]
    intervals = "The 95% intervals come from resampling the graphs."
    return {
        "overall": Sheet(
            "Smatch", ["Measure", "Score"], overall, [intervals, *found["notes"]], signatures
        ),
        "aspects": Sheet(
            "By aspect",
            ["Aspect", "Precision", "Recall", "F", *counts],
            aspects,
            not_applicable,
            signatures,
        ),
        "worst": Sheet(
            "The worst graphs", ["Id", "F", "Matched", *counts, "Problem"], worst, (), signatures
        ),
    }


def parser_text(found: Summary) -> str:
    tables = (render(sheet, "text") for sheet in parser_sheets(found, WORST_SHOWN).values())
    return "\n".join([f"{parser_headline(found)}\n", *tables])
