"""What the view adds where parts have weights: each row's credit, and the penalties."""

from typing import Any

from semlens.amr.alignment.ledger import Row
from semlens.amr.alignment.weighted import WeightedAlignment

Json = dict[str, Any]


def with_weights(
    payload: Json, alignment: WeightedAlignment, rows: list[Row], metric_title: str
) -> Json:
    """A penalty becomes a row with marks of its own, and a badge on one mark of each graph."""
    lines = [row.line for row in rows if row.line]
    marks = [{mark["triple"]: mark for mark in side["marks"]} for side in payload["sides"]]
    for shown, line in zip(payload["rows"], lines, strict=True):
        shown.update(
            share=f"{min(line.share, 0.99) if line.share < 1 else 1:.2f}",
            credit=f"{line.credit:.3f}",
            missed=f"{line.missed:.3f}",
            badge=None,
        )
        if shown["status"] == "partial" and line.a[0].kind != "relation":
            for own, triples in zip(marks, (line.a, line.b), strict=True):
                own[triples[0]]["badge"] = shown["share"]
    for name, ours, theirs, amount in alignment.penalties:
        involved = [[marks[0][triple] for triple in ours], [marks[1][triple] for triple in theirs]]
        written = [
            " and ".join(" ".join(filter(None, payload["rows"][m["row"]][side])) for m in some[:2])
            for side, some in zip("ab", involved, strict=True)
        ]
        for some in involved:
            some[0]["penalty"] = f"−{amount:.2f}"
        payload["rows"].append(
            {
                "penalty": name,
                "a": [written[0], "", ""],
                "b": [written[1], "", ""],
                "status": "penalty",
                "credit": f"−{amount:.3f}",
                "marks": [mark["id"] for some in involved for mark in some],
            }
        )
    subtotals = {
        status: f"{sum(r.line.credit for r in rows if r.line and r.status == status):.3f}"
        for status in ("matched", "partial", "unmatched")
    }
    total = {
        "title": metric_title,
        "weighted": True,
        "credit": f"{alignment.matched:.3f}",
        "missed": f"{1 - alignment.matched:.3f}",
        "subtotals": subtotals,
        "penalties": [(each.name, f"{each.amount:.3f}") for each in alignment.penalties],
        "score": f"{alignment.f1:.3f}",
    }
    return payload | {"sum": total}
