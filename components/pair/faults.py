"""Faults and likely slips in a typed graph, each shown at its line."""

from markupsafe import Markup

from components.html.markup import notice, sentence, tag
from semlens.amr.cautions import graph_cautions
from semlens.errors import InputError

_AROUND = 2
_WIDEST = 300


def show_fault(error: InputError, text: str | None) -> None:
    """Why a graph can't be read."""
    notice("error", sentence(error), _excerpt(text or "", error.line))


def show_cautions(text: str | None, source: str) -> None:
    """The likely slips in a graph that can be read, such as a misspelt role, if it has any."""
    if cautions := graph_cautions(text or "", source):
        said = (tag("p", sentence(caution)) for caution in cautions)
        notice("caution", said, _excerpt(text or "", cautions[0].line))


def _excerpt(text: str, marked: int | None) -> Markup | None:
    lines = text.split("\n")
    if not marked or marked > len(lines):
        return None
    numbers = range(max(1, marked - _AROUND), min(len(lines), marked + _AROUND) + 1)
    listed = [(n, f"{n:>3}  {lines[n - 1][:_WIDEST]}\n") for n in numbers]
    return tag("pre", (tag("mark", line) if n == marked else line for n, line in listed))
