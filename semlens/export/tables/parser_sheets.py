"""A parser's scores against gold graphs, as tables."""

from semlens.analysis.schema import Json
from semlens.base.wording import counted
from semlens.export.tables.sheets import Bar, Cell, Column, Dot, Figure, Sheet, Text, render

_WORST_PRINTED = 10
_F = Text("F", term="F")
_COUNTS = ("System triples", "Gold triples")


def parser_headline(found: Json) -> str:
    """The finding, in a sentence."""
    micro, macro = found["micro"]["f1"]["value"], found["macro"]["f1"]["value"]
    return (
        f"On {counted(found['n'], 'graph')}, the parser reaches a Smatch of {micro:.3f} over all "
        f"triples (micro), and {macro:.3f} as the mean of the graphs (macro)."
    )


def overall_sheet(found: Json, scope: str = "") -> Sheet:
    """Micro and macro Smatch, with their intervals."""
    micro = found["micro"]
    totals = (
        (Text("Micro precision", term="precision"), micro["precision"]),
        (Text("Micro recall", term="recall"), micro["recall"]),
        (Text("Micro F", term="F"), micro["f1"]),
        (Text("Macro F", term="F"), found["macro"]["f1"]),
    )
    rows: list[list[Cell]] = [
        [name, Figure(**each, why="no system graph can be read", picture=Dot("smatch"))]
        for name, each in totals
    ]
    return Sheet(
        "Smatch",
        ["Measure", Text("Score", term="95% interval")],
        rows,
        ["The 95% intervals come from resampling the graphs."],
        [found["signature"]],
        scope,
        key=found["notes"],
    )


def aspects_sheet(found: Json, scope: str = "") -> Sheet:
    """Smatch on some of the triples, such as negation or names."""
    rows: list[list[Cell]] = [
        [
            Text(each["name"], tip=each["rule"]),
            Figure(each["precision"], why="no system graph has any"),
            Figure(each["recall"], why="no gold graph has any"),
            Figure(each["f1"], why="no graph has any", picture=Bar(each["f1"], "smatch")),
            each["system"],
            each["gold"],
        ]
        for each in found["aspects"]
    ]
    absent = [each["name"] for each in found["aspects"] if each["f1"] is None]
    key = [f"In no graph, so not applicable: {', '.join(absent)}."] if absent else []
    signatures = [found["signature"]]
    return Sheet(
        "By aspect",
        ["Aspect", "Precision", "Recall", _F, *_COUNTS],
        rows,
        (),
        signatures,
        scope,
        key,
    )


def worst_sheet(found: Json, most: int | None = None, scope: str = "") -> Sheet:
    """The graphs by rising F."""
    rows: list[list[Cell]] = [
        [
            each["id"],
            each["problem"] or f"{each['matched']} of {each['gold']}",
            *(each[key] for key in ("f1", "matched", "system", "gold", "problem")),
        ]
        for each in found["worst"][:most]
    ]
    details = [Column(heading, "file") for heading in ("Matched", *_COUNTS, "Problem")]
    return Sheet(
        "The worst graphs",
        ["Id", Column("Gold triples found", "page"), _F, *details],
        rows,
        signatures=[found["signature"]],
        scope=scope,
    )


def parser_text(found: Json) -> str:
    """The headline and the three tables, for a terminal."""
    sheets = overall_sheet(found), aspects_sheet(found), worst_sheet(found, _WORST_PRINTED)
    return "\n".join([f"{parser_headline(found)}\n", *(render(sheet, "text") for sheet in sheets)])
