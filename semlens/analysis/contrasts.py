"""On contrast sets: how often a variant that keeps the meaning outscores one that changes it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from semlens.analysis.statistics import resampling
from semlens.analysis.statistics.correlation import FEWEST_UNITS
from semlens.datasets.corpora.probes import CHANGING, PRESERVING


class Preference(NamedTuple):
    """Of `n` comparisons within a set, the share won outright. A tie is no win."""

    n: int
    rate: float
    ties: int
    interval: tuple[float, float] | None


def preference(
    frame: pd.DataFrame,
    metric: str,
    preserving: Sequence[str] = PRESERVING,
    changing: Sequence[str] = CHANGING,
) -> Preference | None:
    """Compare each preserving variant with each changing one of its set, and resample by set."""
    scores = _by_set(frame, metric)
    return _preference(
        *(scores.reindex(columns=list(k)).to_numpy() for k in (preserving, changing))
    )


def preferences(frame: pd.DataFrame, metric: str) -> dict[str, Preference]:
    """Over "all" comparisons, and over those of each kind of variant that has any."""
    scores = _by_set(frame, metric)
    kept, changed = (scores.reindex(columns=list(k)).to_numpy() for k in (PRESERVING, CHANGING))
    found = {"all": _preference(kept, changed)}
    found |= {kind: _preference(kept, changed[:, [at]]) for at, kind in enumerate(CHANGING)}
    found |= {kind: _preference(kept[:, [at]], changed) for at, kind in enumerate(PRESERVING)}
    return {kind: each for kind, each in found.items() if each}


def _by_set(frame: pd.DataFrame, metric: str) -> pd.DataFrame:
    return frame.pivot(index="group", columns="contrast", values=metric)


def _preference(kept: np.ndarray, changed: np.ndarray) -> Preference | None:
    leads = (kept[:, :, None] - changed[:, None, :]).reshape(len(kept), -1)
    leads = leads[np.isfinite(leads).any(axis=1)]
    if not len(leads):
        return None
    wins, counts = (leads > 0).sum(axis=1), np.isfinite(leads).sum(axis=1)
    rates = [drawn @ wins / (drawn @ counts) for drawn in resampling.bootstrap_counts(len(leads))]
    interval = resampling.percentile_interval(np.concatenate(rates))
    return Preference(
        n=int(counts.sum()),
        rate=float(wins.sum() / counts.sum()),
        ties=int((leads == 0).sum()),
        interval=interval if len(leads) >= FEWEST_UNITS else None,
    )
