"""A study's figures as plain data: what the Overview, `semlens report` and a manifest hold."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from semlens.analysis import raters
from semlens.analysis.contrasts import Contrasts
from semlens.analysis.disagreement import finished_scores
from semlens.analysis.schema import (
    Correlations,
    Lead,
    MetricSummary,
    SliceSummary,
    Summary,
    plain_data,
)
from semlens.analysis.statistics import correlation, significance
from semlens.analysis.statistics.correlation import METHODS, Column, Method
from semlens.analysis.statistics.intervals import Interval, intervals
from semlens.analysis.statistics.significance import SIGNIFICANT
from semlens.base.progress import Progress, silent
from semlens.pairs import Dataset
from semlens.runtime import threads
from semlens.runtime.memo import once
from semlens.runtime.queueing import turn
from semlens.studies.study import Study


def summarise(study: Study, rows: pd.Index | None = None, progress: Progress = silent) -> Summary:
    """The figures for all pairs, or for some."""
    frame = study.frame.assign(**finished_scores(study))
    frame = frame if rows is None else frame.loc[rows]
    names, gold = list(study.metrics), frame["gold"]
    units = resampling_units(study.dataset).loc[frame.index]
    with turn(progress):
        bounds, differences = threads.together(
            partial(intervals, frame[names], gold, units),
            partial(_differences, frame[names], gold, units),
        )
        agreement = raters.agreement(map(study.pair, frame.index))
    lowest, highest = gold.min(), gold.max()
    sources = frame.groupby("source", sort=False).indices
    summary: Summary = {
        "dataset": study.dataset.about.name,
        "n": len(frame),
        "total": len(study.frame),
        "selection": "",
        "corrected": 0,
        "resampled_by": "set" if frame["group"].any() else "pair",
        "repeats": int(units[frame["group"] == ""].duplicated().sum()),
        "ratings": {
            "n": int(gold.count()),
            "mean": gold.mean(),
            "lowest": lowest,
            "highest": highest,
            "n_lowest": int((gold == lowest).sum()),
            "n_highest": int((gold == highest).sum()),
        },
        "metrics": {name: _metric_figures(study, frame, name, bounds, sources) for name in names},
        "differences": differences,
        "between": _between(frame[names]),
    }
    if agreement:
        summary["raters"] = plain_data(asdict(agreement))
    if contrasts := Contrasts(study.dataset, frame[names]):
        with turn(progress):
            summary["contrasts"] = contrasts.summary()
            for name, found in contrasts.preferences.items():
                rates = {variant: each._asdict() for variant, each in found.items()}
                summary["metrics"][name]["contrasts"] = plain_data(rates)
    return plain_data(summary)


def summarise_slices(
    study: Study, members: pd.DataFrame, progress: Progress = silent
) -> dict[str, SliceSummary]:
    """Each metric's error on each slice that has pairs. `members` has the rows to look at."""
    from semlens.analysis.slices import slice_table  # scipy.stats would slow every first page

    members = members.loc[:, members.any()]
    scores, units = finished_scores(study), resampling_units(study.dataset)
    with turn(progress):
        table = slice_table(scores, study.frame["gold"], members, units)
    found: dict[str, SliceSummary] = {
        name: {"n": int(members[name].sum()), "metrics": {}} for name in members
    }
    for row in table.to_dict("records"):
        found[row["slice"]]["metrics"][row["metric"]] = {
            "n": row["n"],
            "rated": row["rated"],
            "mean": row["mean"],
            "error": row["error"],
            "interval": None if pd.isna(row["low"]) else [row["low"], row["high"]],
        }
    return plain_data(found)


def resampling_units(dataset: Dataset) -> pd.Series:
    """By id, what each pair is resampled with: its contrast set, or else the pairs that repeat it.

    A pair repeats another if it has the same two sentences or, without any, the same graphs.
    """

    def work() -> pd.Series:
        first: dict[tuple[str | None, str | None], str] = {}
        units = {}
        for pair in dataset.pairs:
            sentences = pair.sentence_a, pair.sentence_b
            content = sentences if any(sentences) else (pair.amr_a, pair.amr_b)
            original = first.setdefault(content, pair.id) if any(content) else pair.id
            units[pair.id] = f"set {pair.group}" if pair.group else f"pair {original}"
        return pd.Series(units, dtype=str)

    return once(dataset, "units", work)


def _metric_figures(
    study: Study,
    frame: pd.DataFrame,
    name: str,
    bounds: Mapping[tuple[str, Method], Interval | None],
    sources: Mapping[str, np.ndarray],
) -> MetricSummary:
    scores, gold = frame[name], frame["gold"]
    absent = [study.score(name, id_) for id_ in scores.index[scores.isna()]]
    reasons = {score.problem for score in absent} - {""}
    trained_on = sum(score.trained_on for score in absent)
    x, y = scores.to_numpy(), gold.to_numpy()
    figures: MetricSummary = {
        "title": study.metrics[name].label,
        "signature": study.metrics[name].signature,
        "n": int(scores.count()),
        "correlated": int((scores.notna() & gold.notna()).sum()),
        "missing": len(absent) - trained_on,
        "trained_on": trained_on,
        "problem": min(reasons) if reasons and not scores.count() else "",
        **_correlations(scores, gold),
        "pearson_interval": plain_data(bounds.get((name, "pearson"))),
        "spearman_interval": plain_data(bounds.get((name, "spearman"))),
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
    if caveat := study.metrics[name].caveat(study.dataset.about):
        figures["caveat"] = caveat
    return figures


def _correlations(x: Column, y: Column) -> Correlations:
    return {
        "pearson": correlation.correlate(x, y, "pearson"),
        "spearman": correlation.correlate(x, y, "spearman"),
    }


def _between(scores: pd.DataFrame) -> dict[str, dict[str, Correlations]]:
    found: dict[str, dict[str, Correlations]] = {name: {} for name in scores}
    for a, b in combinations(scores, 2):
        found[a][b] = found[b][a] = _correlations(scores[a], scores[b])
    return found


def _differences(scores: pd.DataFrame, gold: pd.Series, units: pd.Series) -> list[Lead]:
    """Each two metrics, the better first, with p adjusted among the tests of one method."""
    rows: list[Lead] = []
    found = significance.compare_all(scores, gold, units)
    for method in METHODS:
        tests = {
            (a, b): found[method, a, b]
            for a, b in combinations(scores, 2)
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
