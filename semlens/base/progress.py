"""How long jobs report back, to a page or a terminal alike."""

from collections.abc import Callable

# Called with what is being done, how much is done, and the total (0 when unknown).
Progress = Callable[[str, int, int], None]


class Transfer(str):
    """A task whose amounts are bytes, where those of any other are items."""


def silent(task: str, done: int, total: int) -> None:
    """Report to nobody."""
