"""The URL as the one place where choices live, so that every view can be linked to."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

import streamlit as st

Params = Mapping[str, str | Sequence[str] | None]

# These, and metric settings such as `sbert.model`, hold across pages.
FILTERS = ("source", "rating", "search", "tag")
_SHARED = ("dataset", "metrics", "graphs", "parser", *FILTERS)
# The default dataset changes once sts16 is on disk, so links always name theirs.
_PINNED = "pinned dataset"


def read(name: str, default: str = "") -> str:
    return st.query_params.get(name, default)


def read_all(name: str) -> list[str]:
    return st.query_params.get_all(name)


def setting_names() -> list[str]:
    return [name for name in st.query_params if "." in name]


def pin_dataset(name: str) -> None:
    st.session_state[_PINNED] = name


def write(changes: Params) -> None:
    """Change the URL in one step of the browser's history. None removes a parameter."""
    st.query_params.from_dict(_merged(list(st.query_params), changes))


def carried(params: Params | None = None) -> dict[str, list[str]]:
    """The choices that hold across pages, with others added."""
    return _merged(
        [*(name for name in _SHARED if name in st.query_params), *setting_names()], params or {}
    )


def href(page: str, params: Params | None = None) -> str:
    """A link to a page by its name, or to the Overview by ""."""
    return f"./{page}?{urlencode(carried(params), doseq=True)}"


def bind(name: str, value: Any, spell: Callable[[Any], Params]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and write what the user picks to the URL."""
    key = f"url-{name}"
    st.session_state[key] = value  # even if it is equal: on another page this is a new widget
    return {"key": key, "on_change": lambda: write(spell(st.session_state[key]))}


def one_of(name: str, options: Sequence[str], default: str | None = None) -> dict[str, Any]:
    """Arguments for a widget that picks one option. The first is the default."""
    fallback = default or options[0]
    value = read(name) if read(name) in options else fallback
    binding = bind(name, value, lambda picked: {name: None if picked == fallback else picked})
    return {"options": options, **binding}


def chosen(name: str, options: Sequence[str], default: Sequence[str] = ()) -> list[str]:
    """The options that a repeated parameter names, in their own order."""
    named = read_all(name) or default
    return [option for option in options if option in named]


def some_of(name: str, options: Sequence[str], default: Sequence[str] = ()) -> dict[str, Any]:
    """Arguments for a widget that picks several options."""

    def spell(picked: list[str]) -> Params:
        return {name: None if set(picked) == set(default) else picked or [""]}

    return {"options": options, **bind(name, chosen(name, options, default), spell)}


def whole_number(name: str, default: int, low: int, high: int) -> int:
    text = read(name)
    return min(high, max(low, int(text[:9]))) if text.isdecimal() else default


def number_from(name: str, default: int, low: int, high: int) -> dict[str, Any]:
    """Arguments for a widget that picks a whole number."""
    value = whole_number(name, default, low, high)
    binding = bind(name, value, lambda picked: {name: None if picked == default else str(picked)})
    return {"min_value": low, "max_value": high, **binding}


def _merged(kept: list[str], changes: Params) -> dict[str, list[str]]:
    params: dict[str, Any] = {"dataset": st.session_state.get(_PINNED)}
    params |= {name: read_all(name) for name in kept} | dict(changes)
    return {
        name: [value] if isinstance(value, str) else list(value)
        for name, value in params.items()
        if value is not None
    }
