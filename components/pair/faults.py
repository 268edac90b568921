"""A fault in a typed graph, shown at its line."""

from components.html.markup import notice, sentence, tag
from semlens.errors import InputError

_AROUND = 2
_WIDEST = 300


def show_fault(error: InputError, text: str | None) -> None:
    lines = (text or "").split("\n")
    excerpt = None
    if error.line and error.line <= len(lines):
        numbers = range(max(1, error.line - _AROUND), min(len(lines), error.line + _AROUND) + 1)
        listed = [(n, f"{n:>3}  {lines[n - 1][:_WIDEST]}\n") for n in numbers]
        excerpt = tag("pre", (tag("mark", line) if n == error.line else line for n, line in listed))
    notice("error", sentence(error), excerpt)
