"""Looking things up by the name that a user typed."""

import difflib
from collections.abc import Mapping
from typing import TypeVar

from semlens.errors import InputError

T = TypeVar("T")


def look_up(kind: str, name: str, known: Mapping[str, T]) -> T:
    """The entry of that name, or an error that suggests the nearest."""
    if name in known:
        return known[name]
    near = difflib.get_close_matches(name.lower(), known, n=1)
    hint = f" Did you mean '{near[0]}'?" if near else ""
    raise InputError(f"there is no {kind} '{name}'.{hint} Choose from: {', '.join(known)}")
