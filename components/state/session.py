"""Whose page is being drawn: the workspace that every component reads and writes."""

from functools import cache
from pathlib import Path

import streamlit as st

from semlens.base import paths, profile
from semlens.studies.workspace import Workspace


def workspace() -> Workspace:
    """The visitor's own workspace on a public server, and otherwise the local one."""
    if not profile.current().private_visits:
        return _local(paths.home())
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace.in_memory()
    return st.session_state["workspace"]


@cache
def _local(home: Path) -> Workspace:
    """One for all tabs, so that each sees the others' runs."""
    return Workspace.local()
