"""How a host has set the dashboard up.

These are environment variables, since some hosts run `streamlit run app.py` with no flags.
"""

import os

from semlens.base.languages import ENGLISH, LANGUAGES

PUBLIC, LIGHT, DATASETS = "SEMLENS_PUBLIC", "SEMLENS_LIGHT", "SEMLENS_DATASETS"
_PUBLIC_DATASETS = "sts16,probes"


def is_public() -> bool:
    """Whether the visitors are strangers to the host and to each other."""
    return _is_on(PUBLIC)


def is_light() -> bool:
    """Whether only small models are used."""
    return _is_on(LIGHT)


def dataset_names() -> list[str]:
    """Those that the host chose. None named means all."""
    named = os.environ.get(DATASETS, "").strip() or _PUBLIC_DATASETS * is_public()
    return named.replace(",", " ").split()


def languages() -> list[str]:
    """Those in which pairs can be scored. Spanish needs two large models more."""
    spanish = not is_light() and (not is_public() or "semrel-esp" in dataset_names())
    return list(LANGUAGES) if spanish else [ENGLISH]


def _is_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() not in ("", "0", "no", "false", "off")
