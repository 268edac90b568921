"""On a public server, all that a visitor brings or makes lives in their visit, in memory."""

import threading
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

from semlens.base import hosting

T = TypeVar("T")


class Visit:
    """Each store keeps its own part here, under a name."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._parts: dict[str, Any] = {}

    def part(self, name: str, make: Callable[[], T]) -> T:
        with self.lock:
            if name not in self._parts:
                self._parts[name] = make()
            return self._parts[name]


_CARRIED: ContextVar[Visit | None] = ContextVar("visit", default=None)
_finders: list[Callable[[], Visit | None]] = []


def find_with(finder: Callable[[], Visit | None]) -> None:
    """Let the dashboard say whose thread is running."""
    _finders[:] = [finder]


def current() -> Visit | None:
    """None unless the server is public. There, nobody's thread gets a visit that nothing keeps."""
    if not hosting.is_public():
        return None
    return _CARRIED.get() or next(filter(None, (find() for find in _finders)), None) or Visit()


def carried(work: Callable[..., T]) -> Callable[..., T]:
    """Work that belongs to the current visit, in whichever thread it runs later."""
    visit = current()

    def within(*arguments: Any) -> T:
        _CARRIED.set(visit)
        return work(*arguments)

    return lambda *arguments: copy_context().run(within, *arguments)
