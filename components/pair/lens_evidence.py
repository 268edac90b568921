"""Where a lensmatch score comes from, and where the rest of its scale went."""

from components.html import marks, metric_styles
from components.html.markup import aside, join, number, table, tag
from components.shell.downloads import show_table
from semlens.amr.alignment.ledger import ledger_rows
from semlens.amr.alignment.weighted import WeightedAlignment

_REASONS = {
    "polarity": "One graph negates what the other asserts",
    "swapped roles": "Two participants have changed places",
    "quantity": "The graphs give different numbers for one thing",
}
_MOST_LOSSES = 6


def lens_evidence(alignment: WeightedAlignment, signature: str) -> None:
    losses = [(f"{_REASONS[each.name]} (penalty)", each.amount) for each in alignment.penalties]
    for a, b, _, line in ledger_rows(alignment):
        if line and line.missed:
            side = "A" if a else "B"
            said = f"“{a}” is only like “{b}”" if a and b else f"Only {side} has “{a or b}”"
            losses.append((said, line.missed))
    losses.sort(key=lambda loss: -loss[1])
    if len(rest := losses[_MOST_LOSSES:]) > 1:
        losses[_MOST_LOSSES:] = [
            (f"{len(rest)} smaller differences", sum(each for _, each in rest))
        ]
    aside(
        "The weights were learned from ratings. This is what keeps the score from 1; the ledger "
        "under the graphs has every line."
        if losses
        else "Every node and edge has its equal in the other graph."
    )
    rows = (
        [tag("td.written", said), tag("span.estimate", number(-lost), marks.bar("lensmatch", lost))]
        for said, lost in losses
    )
    if losses:
        sheet = table(["Difference", "Effect on the score"], rows)
        show_table("What lensmatch takes off", join(sheet, metric_styles.signatures([signature])))
