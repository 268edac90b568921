"""How a host has set the dashboard up.

These are environment variables, since some hosts run `streamlit run app.py` with no flags.
"""

import os
from functools import cache

from semlens.base import profile
from semlens.base.profile import Profile

PUBLIC, LIGHT, DATASETS = "SEMLENS_PUBLIC", "SEMLENS_LIGHT", "SEMLENS_DATASETS"


@cache
def adopt_profile() -> Profile:
    """Read the host's settings, once, and make them this process's profile."""
    names = tuple(os.environ.get(DATASETS, "").replace(",", " ").split())
    profile.adopt(Profile.for_server(public=_is_on(PUBLIC), light=_is_on(LIGHT), datasets=names))
    return profile.current()


def _is_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() not in ("", "0", "no", "false", "off")
