"""Whose page is being drawn: the browser's visit, and the workspace that components use."""

import hashlib
import re
import secrets
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from semlens.base import paths, profile
from semlens.server.visits import Visit, Visits
from semlens.studies.workspace import MemoryWorkspace, Workspace

_TOKEN, _SERIAL, _ENDED = "browser's token", "serial of the visit", "visit ended"
# It outlives the visit, whose end can then be told, and a class, which knows a student by it.
_COOKIE_SECONDS = 8 * 24 * 3600


def workspace() -> Workspace:
    """The visitor's own workspace on a public server, and otherwise the local one."""
    return visit().workspace


def visitor() -> str:
    """An id of the browser, which gives no way into its visit."""
    return hashlib.sha256(_token().encode()).hexdigest()[:32]


def kept() -> dict[Any, Any]:
    """A small store for this browser, which lasts as long as its visit."""
    return visit().kept


def visit() -> Visit:
    """The browser's visit. One begins if it has none."""
    is_returning = _SERIAL in st.session_state or _token() == _sent_token()
    found, is_new = _visits(profile.current().private_visits, paths.home()).attend(_token())
    if is_returning if is_new else st.session_state.get(_SERIAL, found.serial) != found.serial:
        st.session_state[_ENDED] = True
    st.session_state[_SERIAL] = found.serial
    return found


def has_just_ended() -> bool:
    """Whether the browser's earlier visit has ended since this was last asked."""
    visit()
    return st.session_state.pop(_ENDED, False)


def redraw_if_ended() -> None:
    """In a fragment: draw the whole page again if the visit that it shows has ended."""
    visit()
    if _ENDED in st.session_state:
        st.rerun()


def end_visit() -> None:
    """Forget the browser's work, and all that this tab holds of it."""
    token = _token()
    _visits(profile.current().private_visits, paths.home()).end(token)
    st.session_state.clear()
    st.session_state.update({_TOKEN: token, _ENDED: True})


def cookie() -> str:
    """The cookie that ties the visit to the browser, as a page's script sets it."""
    # A frame on another site keeps only such a cookie, and so needs HTTPS.
    is_embedded = st.get_option("server.xsrfCookiePartitioned")
    reach = "SameSite=None; Secure; Partitioned" if is_embedded else "SameSite=Lax"
    path = "/" + st.get_option("server.baseUrlPath").strip("/")
    return f"{_cookie_name()}={_token()}; Path={path}; Max-Age={_COOKIE_SECONDS}; {reach}"


def _token() -> str:
    if _TOKEN not in st.session_state:
        st.session_state[_TOKEN] = _sent_token() or secrets.token_hex(16)
    return st.session_state[_TOKEN]


def _sent_token() -> str:
    sent = str(st.context.cookies.get(_cookie_name(), ""))
    return sent if re.fullmatch("[0-9a-f]{32}", sent) else ""


def _cookie_name() -> str:
    """With the port, since a browser sends a host's cookies to every server on it."""
    return f"semlens-visit-{st.get_option('server.port')}"


@cache
def _visits(private: bool, home: Path) -> Visits:
    """Without private visits, all browsers share one workspace, and see each other's runs."""
    return Visits(MemoryWorkspace if private else cache(Workspace.local))
