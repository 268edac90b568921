"""A study's figures as plain data: what the Overview, `semlens report` and a manifest hold."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from semlens.analysis.contrasts import preferences
from semlens.analysis.statistics import correlation, significance
from semlens.analysis.statistics.correlation import METHODS, Column
from semlens.analysis.statistics.intervals import intervals
from semlens.studies.study import Study

Summary = dict[str, Any]
SIGNIFICANT = 0.05


def summarise(study: Study, rows: pd.Index | None = None) -> Summary:
    """The figures for all pairs, or for some. One that can't be had is None, never 0."""
    frame = study.frame if rows is None else study.frame.loc[rows]
    # A batch holds pairs that are alike, so the finished part of one is no fair sample.
    unfinished = [name for name in study.metrics if study.waiting(name)]
    frame = frame.assign(**dict.fromkeys(unfinished, float("nan")))
    names, gold = list(study.metrics), frame["gold"]
    lowest, highest = gold.min(), gold.max()
    bounds = intervals(frame[names], gold, frame["group"])
    sources = frame.groupby("source", sort=False).indices
    summary = {
        "dataset": study.dataset.about.name,
        "n": len(frame),
        "resampled_by": "set" if frame["group"].any() else "pair",
        "ratings": {
            "n": int(gold.count()),
            "mean": gold.mean(),
            "lowest": lowest,
            "highest": highest,
            "n_lowest": int((gold == lowest).sum()),
            "n_highest": int((gold == highest).sum()),
        },
        "metrics": {
            name: _metric_figures(
                study,
                frame,
                name,
                {f"{m}_interval": bounds.get((name, m)) for m in METHODS},
                sources,
            )
            for name in names
        },
        "differences": _differences(frame, names),
        "between": {
            a: {b: _correlations(frame[a], frame[b]) for b in names if b != a} for a in names
        },
    }
    return plain_data(summary)


def plain_data(value: Any) -> Any:
    """A value as JSON holds it: six decimals, and None for NaN."""
    if isinstance(value, dict):
        return {key: plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_data(item) for item in value]
    if isinstance(value, float):
        return None if pd.isna(value) else round(float(value), 6)
    return value


def _metric_figures(
    study: Study, frame: pd.DataFrame, name: str, bounds: Summary, sources: dict[str, np.ndarray]
) -> Summary:
    scores, gold = frame[name], frame["gold"]
    absent = [study.score(name, id_) for id_ in scores.index[scores.isna()]]
    reasons = {score.problem for score in absent} - {""}
    trained_on = sum(score.trained_on for score in absent)
    x, y = scores.to_numpy(), gold.to_numpy()
    figures = {
        "title": study.metrics[name].label,
        "signature": study.metrics[name].signature,
        "n": int(scores.count()),
        "correlated": int((scores.notna() & gold.notna()).sum()),
        "missing": len(absent) - trained_on,
        "trained_on": trained_on,
        "problem": min(reasons) if reasons and not scores.count() else "",
        **_correlations(scores, gold),
        **bounds,
        "mean": scores.mean(),
        "mean_at_lowest": scores[gold == gold.min()].mean(),
        "mean_at_highest": scores[gold == gold.max()].mean(),
        "sources": {
            source: {"n": int(np.sum(~np.isnan(x[rows]))), **_correlations(x[rows], y[rows])}
            for source, rows in sources.items()
            if source
        },
    }
    figures["problem"] = figures["problem"] or correlation.obstacle(scores, gold)
    if frame["contrast"].any():
        figures["contrasts"] = {k: each._asdict() for k, each in preferences(frame, name).items()}
    return figures


def _correlations(x: Column, y: Column) -> dict[str, float | None]:
    return {method: correlation.correlate(x, y, method) for method in METHODS}


def _differences(frame: pd.DataFrame, names: list[str]) -> list[Summary]:
    """Each two metrics, the better first, with p adjusted among the tests of one method."""
    rows, found = [], significance.compare_all(frame[names], frame["gold"], frame["group"])
    for method in METHODS:
        tests = {
            (a, b): found[method, a, b]
            for a, b in combinations(names, 2)
            if (method, a, b) in found
        }
        adjusted = significance.holm([test.p for test in tests.values()])
        for (pair, test), p_holm in zip(tests.items(), adjusted, strict=True):
            higher, lower = pair if test.difference >= 0 else reversed(pair)
            rows.append(
                {
                    "method": method,
                    "higher": higher,
                    "lower": lower,
                    "difference": abs(test.difference),
                    "p": test.p,
                    "p_holm": p_holm,
                    "significant": p_holm < SIGNIFICANT,
                }
            )
    return rows
