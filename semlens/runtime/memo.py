"""What is worked out from an object once, and kept for as long as the object is."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from cachetools import LRUCache

T = TypeVar("T")
_MOST_PER_OWNER = 32
_KEPT: WeakKeyDictionary[Any, LRUCache[Hashable, Any]] = WeakKeyDictionary()
_LOCK = threading.Lock()


def once(owner: object, key: Hashable, work: Callable[[], T]) -> T:
    """The result of `work`, which depends on nothing but an immutable `owner` and `key`."""
    with _LOCK:
        kept = _KEPT.setdefault(owner, LRUCache(_MOST_PER_OWNER))
        if key in kept:
            return kept[key]
    found = work()
    with _LOCK:
        kept[key] = found
    return found
