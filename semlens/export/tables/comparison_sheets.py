"""Two parsers' scores against the same gold graphs, as tables."""

from collections.abc import Callable, Sequence
from itertools import groupby, islice
from typing import Literal

from semlens.analysis.parser_comparison import ROLES
from semlens.analysis.schema import Json
from semlens.analysis.statistics.resampling import BOOTSTRAPS, PERMUTATIONS
from semlens.analysis.statistics.significance import SIGNIFICANT
from semlens.base.wording import counted, listed, p_value, typeset
from semlens.export.reports import plain_text
from semlens.export.tables import latex
from semlens.export.tables.report_sheets import p_figure
from semlens.export.tables.sheets import (
    Cell,
    Column,
    Dot,
    Figure,
    Heading,
    LatexStyle,
    Link,
    Sheet,
    Text,
    render,
)
from semlens.export.text import markdown

# The way to a system's pair, from the system's role and the gold graph's id.
Opener = Callable[[str, str], Link | None]

METHOD = (
    "We compared the two systems by Smatch, micro-averaged over the same gold graphs. A missing or "
    "unreadable system graph matched no triples. The 95% intervals are percentile intervals from "
    f"{BOOTSTRAPS:,} paired bootstrap resamples of the gold graphs. Differences were tested by "
    f"two-sided approximate randomisation, with {PERMUTATIONS:,} random swaps of the two systems' "
    "graphs, or all swaps where those are fewer. The aspects' p-values have Holm's adjustment."
)
MOST_CONFUSIONS = 5  # of each kind
MOST_WINS = 10
_FEWEST_TO_TELL = 6  # graphs that differ: with five, p can't fall below 2 / 32
_MEASURES = {
    "f1": Text("Micro F", term="F"),
    "precision": Text("Micro precision", term="precision"),
    "recall": Text("Micro recall", term="recall"),
    "macro_f1": Text("Macro F", tip="The mean of the graphs' F."),
}


def comparison_headline(found: Json) -> str:
    """The finding: both scores, and whether the difference could be chance."""
    compared, graphs = found["comparison"], counted(found["n"], "gold graph")
    names, f1 = _names(found), compared["f1"]
    scores, gap = [f1[role]["value"] for role in ROLES], f1["difference"]["value"]
    differing = found["n"] - compared["ties"]
    if not gap:
        same = "" if differing else " They tie on every graph."
        return f"On {graphs}, {listed(names)} both reach a Smatch of {scores[0]:.3f}.{same}"
    form = next((f".{places}f" for places in range(3, 7) if abs(gap) >= 10**-places), ".7f")
    bounds = sorted(bound if gap > 0 else -bound for bound in f1["difference"]["interval"] or ())
    span = " to ".join(typeset(bound, form) for bound in bounds)
    if f1["p"] < SIGNIFICANT:
        verdict = "which is significant"
    elif differing < _FEWEST_TO_TELL:
        verdict = "but they differ on too few graphs to tell"
    else:
        verdict = "which could be chance"
    return (
        f"On {graphs}, {names[0]} reaches a Smatch of {scores[0]:{form}} and {names[1]} "
        f"{scores[1]:{form}}. {names[gap < 0]} leads by {abs(gap):{form}}"
        f"{f' (95% interval {span})' if span else ''}, {verdict} ({p_value(f1['p'])})."
    )


def wins_sentence(found: Json) -> str:
    """On how many graphs each system scores higher."""
    compared, (system, other) = found["comparison"], _names(found)
    ours, theirs = (len(compared["wins"][role]) for role in ROLES)
    return (
        f"{system} wins on {counted(ours, 'graph')} and {other} on {theirs:,}, "
        f"with {counted(compared['ties'], 'tie')}."
    )


def difference_sheet(found: Json, scope: str = "") -> Sheet:
    """Both systems' Smatch, and the paired difference with its interval and test."""
    compared = found["comparison"]
    system, other = _names(found)
    method = (
        f"The difference is {system} minus {other}. The 95% intervals resample the gold graphs, "
        "the same ones for both systems, and need at least five. p is from swapping the two "
        "systems' graphs, sentence by sentence."
    )
    rows = _side_by_side([(name, compared[key]) for key, name in _MEASURES.items()], "p")
    header = _header("Measure", found)
    signatures = [found["signature"]]
    return Sheet(
        "Smatch", header, rows, [method], signatures, scope, compared["notes"], style="systems"
    )


def paired_aspects_sheet(found: Json, scope: str = "") -> Sheet:
    """Both systems' F on some of the triples, such as negation or names."""
    aspects = found["comparison"]["aspects"]
    absent = [x["name"] for x in aspects if all(x[role]["value"] is None for role in ROLES)]
    named = [(Text(x["name"], tip=x["rule"]), x) for x in aspects if x["name"] not in absent]
    notes = [
        "Each figure is a micro F. An interval needs five graphs that have the aspect. "
        "p has Holm's adjustment for the number of aspects.",
        *([f"In no graph, so not applicable: {', '.join(absent)}."] if absent else []),
    ]
    header = _header("Aspect", found)
    rows = _side_by_side(named, "p_holm")
    return Sheet("By aspect", header, rows, notes, [found["signature"]], scope, style="systems")


def confusions_sheet(
    found: Json, most: int | None = None, scope: str = "", opener: Opener = lambda *_: None
) -> Sheet:
    """What the systems wrote for what gold has: the `most` common of each kind."""

    def count(each: Json, role: str) -> Figure:
        link = opener(role, each["examples"][role]) if each[role] else None
        return Figure(each[role], form=",d", link=link)

    rows: list[list[Cell]] = [
        [f"{kind.title()}s", each["wrote"], each["gold"], *(count(each, role) for role in ROLES)]
        for kind, alike in groupby(found["comparison"]["confusions"], lambda each: each["kind"])
        for each in islice(alike, most)
    ]
    return Sheet(
        "The commonest confusions",
        ["Kind", "System wrote", "Gold has", *_names(found)],
        rows,
        ["Each system's count. What is only missing or only added is no confusion."],
        [found["signature"]],
        scope,
        grouped=True,
        style="systems confusions",
    )


def wins_sheet(
    found: Json,
    winner: str,
    most: int | None = None,
    scope: str = "",
    opener: Opener = lambda *_: None,
) -> Sheet:
    """The graphs on which one of ROLES has the higher F, from its largest lead."""

    def score(each: Json, role: str) -> Figure:
        note = "no graph" if each["problem"] and role != winner else ""
        link = opener(role, each["id"])
        return Figure(each[role], note=note, link=link, strong=role == winner)

    rows: list[list[Cell]] = [
        [
            each["id"],
            *(score(each, role) for role in ROLES),
            abs(each["system"] - each["other"]),
            each["gold"],
            each["problem"],
        ]
        for each in found["comparison"]["wins"][winner][:most]
    ]
    return Sheet(
        f"Where {found['comparison']['names'][winner]} wins",
        ["Id", *_names(found), "Lead", Column("Gold triples", "file"), Column("Problem", "file")],
        rows,
        signatures=[found["signature"]],
        scope=scope,
    )


def comparison_text(found: Json) -> str:
    """The finding and its tables, for a terminal."""
    return plain_text([comparison_headline(found), wins_sentence(found)], _sheets(found))


def comparison_document(
    found: Json,
    format: Literal["markdown", "latex"],
    scope: str = "",
    style: LatexStyle | None = None,
) -> str:
    """The finding, its tables and its method, for a paper."""
    escape = latex.escape if format == "latex" else markdown
    blocks = [
        escape(f"{comparison_headline(found)} {wins_sentence(found)}"),
        *(render(sheet, format, style).strip() for sheet in _sheets(found, scope)),
        escape(METHOD),
    ]
    return latex.document(blocks) if format == "latex" else "\n\n".join(blocks) + "\n"


def _sheets(found: Json, scope: str = "") -> list[Sheet]:
    sheets = (
        difference_sheet(found, scope),
        paired_aspects_sheet(found, scope),
        confusions_sheet(found, MOST_CONFUSIONS, scope),
        *(wins_sheet(found, role, MOST_WINS, scope) for role in ROLES),
    )
    return [sheet for sheet in sheets if sheet.rows]


def _names(found: Json) -> list[str]:
    return [found["comparison"]["names"][role] for role in ROLES]


def _header(first: str, found: Json) -> list[Heading]:
    return [first, *_names(found), Text("Difference", term="95% interval"), "p"]


def _side_by_side(measures: Sequence[tuple[Text, Json]], test: str) -> list[list[Cell]]:
    """A row for each measure. A system's figure is bold if it is significantly the higher."""

    def row(name: Text, each: Json) -> list[Cell]:
        p, gap = each[test], each["difference"]
        is_clear = p is not None and p < SIGNIFICANT
        leader = ROLES[gap["value"] < 0] if is_clear else None
        why = "neither its graphs nor gold have any"
        return [
            name,
            *(Figure(**each[role], why=why, strong=role == leader) for role in ROLES),
            Figure(**gap, why="one has no score", picture=Dot("smatch", is_difference=True)),
            Figure(None, why="one has no score")
            if p is None
            else p_figure(p, at_floor=each["p"] <= 1 / (PERMUTATIONS + 1) and p < 1)._replace(
                strong=is_clear
            ),
        ]

    return [row(*each) for each in measures]
