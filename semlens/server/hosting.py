"""How a host has set the dashboard up.

These are environment variables, since some hosts run `streamlit run app.py` with no flags.
"""

import os
from functools import cache
from pathlib import Path

from semlens.base import profile
from semlens.base.profile import Profile
from semlens.runtime import threads

PUBLIC, LIGHT, DATASETS = "SEMLENS_PUBLIC", "SEMLENS_LIGHT", "SEMLENS_DATASETS"
METRICS, CLASSES = "SEMLENS_METRICS", "SEMLENS_CLASSES"


@cache
def adopt_profile() -> Profile:
    """Read the host's settings, once, and make them this process's profile."""
    threads.stop_spinning()  # which `streamlit run` has not done
    metrics = os.environ.get(METRICS, "").split(",")  # a path may hold spaces
    profile.adopt(
        Profile.for_server(
            public=_is_on(PUBLIC),
            light=_is_on(LIGHT),
            datasets=tuple(os.environ.get(DATASETS, "").replace(",", " ").split()),
            metrics=tuple(filter(None, map(str.strip, metrics))),
        )
    )
    return profile.current()


def classes_folder() -> Path | None:
    """Where classes are stored, unless they are kept in memory only."""
    named = os.environ.get(CLASSES, "").strip()
    return Path(named).expanduser().absolute() if named else None


def _is_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() not in ("", "0", "no", "false", "off")
