"""A study's whole report, and the sentences that sum it up.

Each sentence holds with ties, missing scores and few pairs, and names a winner only after a test.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import pandas as pd

from semlens.analysis.labels import slice_labels
from semlens.analysis.phenomena import language_note
from semlens.analysis.schema import MetricSummary, SliceSummary, Summary
from semlens.analysis.summary import summarise, summarise_slices
from semlens.analysis.tagging import Slices
from semlens.base.progress import Progress, silent
from semlens.base.wording import counted, listed, typeset
from semlens.metrics.base import Metric
from semlens.pairs import About
from semlens.reports import paper
from semlens.reports.contrast_findings import contrast_headline
from semlens.runtime import shipped
from semlens.runtime.cache import NO_CACHE, Cache
from semlens.studies.study import Study

FEW_PAIRS = 20  # on fewer, only a very large difference can be significant
_EQUAL = 1e-9


def build_report(
    study: Study,
    rows: pd.Index | None = None,
    cache: Cache = NO_CACHE,
    *,
    selection: str = "",
    corrected: int = 0,
    members: pd.DataFrame | None = None,
) -> Summary:
    """The summary with the phenomena, or with the slices that are the columns of `members`."""
    report = build_summary(study, rows, cache, selection=selection, corrected=corrected)
    if members is None:
        members = Slices(study.dataset, cache=cache, study=study).members
    report["phenomena"] = summarise_slices(study, members if rows is None else members.loc[rows])
    return report


def build_summary(
    study: Study,
    rows: pd.Index | None = None,
    cache: Cache = NO_CACHE,
    *,
    selection: str = "",
    corrected: int = 0,
    progress: Progress = silent,
) -> Summary:
    """All of a report that needs no tags, with the paper's figures if it has the paper's pairs.

    `selection` says in words how the `rows` were chosen, and `corrected` how many of them have
    graphs from the user's notebook.
    """
    report = summarise(study, rows, progress)
    report["selection"], report["corrected"] = selection, corrected
    if note := language_note(study.dataset.about.language):
        report["phenomena_note"] = note
    is_whole = report["n"] == report["total"] and not corrected
    if report["dataset"] == paper.DATASET and is_whole:
        report["paper"] = paper.beside_the_paper(study, cache)
    return report


def shipped_report(dataset: str, metrics: Iterable[Metric]) -> Summary | None:
    """The stored report on all of a dataset's pairs, if there is one for just these metrics."""
    manifest, labels, wanted = shipped.manifest(dataset) or {}, {}, []
    for metric in metrics:
        labels[metric.name] = metric.label  # the user may have renamed it
        wanted.append((metric.name, metric.signature))
    for report in filter(
        None, map(manifest.get, ("summary", "dashboard summary", "light summary"))
    ):
        if [(name, each["signature"]) for name, each in report["metrics"].items()] == wanted:
            for name, each in report["metrics"].items():
                each["title"] = labels[name]
            return report
    return None


@lru_cache
def shipped_slices(dataset: str) -> Mapping[str, int]:
    """How many pairs each slice of a built-in dataset has, known without its pairs."""
    slices = (shipped.manifest(dataset) or {}).get("summary", {}).get("phenomena", {})
    return {name: each["n"] for name, each in slices.items()}


def raters(about: About) -> str:
    """Whose judgement the ratings are, for use in a sentence."""
    if about.model_written:
        return "the model-labelled ratings"
    return "people's ratings" if about.rated_by else "the ratings"


def provenance(about: About) -> str:
    """Who made the sentences, the ratings and the graphs."""
    if about.model_written:
        return "The sentences and graphs are model-written, and the ratings model-labelled."
    said = (
        "The second sentences are rule-made." if about.rule_made else "",
        f"Rated by {about.rated_by}." if about.rated_by else "",
        f"The graphs are {about.graphs_by}." if about.graphs_by else "",
    )
    return " ".join(filter(None, said))


def extent(report: Summary, about: About) -> str:
    """Which pairs a report is of, whether corrected graphs are in use, and who made the rest."""
    return f"{scope(report) or counted(report['n'], 'pair') + '.'} {provenance(about)}".strip()


def scope(report: Summary) -> str:
    """How a report's pairs were chosen, and how many have corrected graphs. Nothing, if neither."""
    count, mended = (counted(each, "pair") for each in (report["total"], report["corrected"]))
    if report["n"] != report["total"]:
        count = f"{report['n']:,} of {count}"
    elif not (report["selection"] or report["corrected"]):
        return ""
    said = f"{count}: {report['selection']}." if report["selection"] else f"{count}."
    mine = f" The user's corrected graphs are in use for {mended}." if report["corrected"] else ""
    return said + mine


def headline(report: Summary, about: About) -> str:
    """The main finding."""
    if said := contrast_headline(report):
        return said
    if not report["ratings"]["n"] and (said := _between_headline(report)):
        return said
    metrics = report["metrics"]
    found = {name: rho for name, each in metrics.items() if (rho := each["spearman"]) is not None}
    if not found:
        reason = next((each["problem"] for each in metrics.values()), "no metric is chosen")
        return f"There is no correlation with the ratings to show: {reason}."
    opening = _opening([metrics[name] for name in found], report["n"])
    finding, is_significant = _correlation_finding(report, found, raters(about))
    is_few = min(metrics[name]["correlated"] for name in found) < FEW_PAIRS
    doubt = " These are too few pairs to rely on." if is_few and not is_significant else ""
    caveat = metrics[max(found, key=found.__getitem__)].get("caveat", "")
    return f"{opening}, {finding}.{doubt} {caveat}".strip()


def disagreement_headline(
    z: pd.DataFrame, errors: pd.DataFrame, titles: Mapping[str, str], about: About
) -> str:
    """Which metrics side with the ratings on a list of pairs, from the most disputed down.

    `z` and `errors` have a row for each pair listed, and a column for each metric compared.
    """
    top = z.iloc[0]
    if top.max() - top.min() < _EQUAL:
        return "The metrics disagree on none of these pairs."
    gaps = errors.abs().dropna()
    if len(gaps) < 2:
        high, low = (
            listed([titles[name] for name in top.index[(top - end).abs() < _EQUAL]])
            for end in (top.max(), top.min())
        )
        return (
            f"No pair is more disputed than pair {z.index[0]}, which is put highest by {high} "
            f"and lowest by {low}."
        )
    nearest = gaps.le(gaps.min(axis=1) + _EQUAL, axis=0).sum()
    counts = [
        f"{listed([titles[name] for name in names.index])} on {count}"
        + (" each" if len(names) > 1 else "")
        for count, names in reversed(list(nearest[nearest > 0].groupby(nearest)))
    ]
    rated = "" if len(gaps) == len(z) else f"{len(gaps)} rated pairs among the "
    tied = " A tie counts for each metric in it." if nearest.sum() > len(gaps) else ""
    return (
        f"On the {rated}{len(z)} pairs where the metrics disagree most, the one nearest to "
        f"{raters(about)} is {listed(counts)}.{tied}"
    )


def slice_headline(
    slices: Mapping[str, SliceSummary], titles: Mapping[str, str], about: About
) -> str:
    """The error whose interval lies furthest from 0."""
    found = [
        (max(bounds[0], -bounds[1]), name, metric)
        for name, each in slices.items()
        for metric, figures in each["metrics"].items()
        if (bounds := figures["interval"])
    ]
    if not found:
        return "No slice has enough pairs with a score and a rating to say where a metric fails."
    least, name, metric = max(found, key=lambda each: each[0])
    if least <= 0:
        return f"No metric clearly departs from {raters(about)} on any of these slices."
    is_tied = sum(least - each[0] < _EQUAL for each in found) > 1
    worst = slices[name]["metrics"][metric]
    error = worst["error"] or 0
    return (
        f"{'One of the clearest failures' if is_tied else 'The clearest failure'} is "
        f"{titles[metric]} on “{slice_labels(slices)[name]}”: "
        f"it finds those {counted(worst['rated'], 'pair')} "
        f"{'more' if error > 0 else 'less'} alike than {raters(about)} do, by "
        f"{abs(error):.2f} standard deviations."
    )


def _opening(figures: Sequence[MetricSummary], total: int) -> str:
    """The pairs that the correlations rest on."""
    counts, pairs = sorted({each["correlated"] for each in figures}), counted(total, "pair")
    if counts == [total]:
        return f"On these {pairs}"
    if len(counts) == 1:
        return f"On the {counts[0]:,} of these {pairs} that have a score and a rating"
    return f"On {counts[0]:,} to {counts[-1]:,} of these {pairs}, depending on the metric"


def _correlation_finding(
    report: Summary, spearman: Mapping[str, float], ratings: str
) -> tuple[str, bool]:
    """What can be said of the metrics' correlations, and whether it names a winner."""
    metrics = report["metrics"]
    best, *others = sorted(spearman, key=lambda name: -spearman[name])
    title, high = metrics[best]["title"], _decimal(spearman[best])
    if not others:
        return f"{title} has a Spearman correlation of {high} with {ratings}", False
    everyone = _range(map(_decimal, sorted(spearman.values())))
    lows = [bounds[0] for name in spearman if (bounds := metrics[name]["spearman_interval"])]
    if not lows:
        return f"the metrics can't be compared (Spearman {everyone} with {ratings})", False
    if max(lows) <= 0:
        return f"no metric clearly follows {ratings} (Spearman {everyone})", False
    beaten = {
        test["lower"]
        for test in report["differences"]
        if test["method"] == "spearman" and test["higher"] == best and test["significant"]
    }
    if rivals := [name for name in others if name not in beaten]:
        rival = f"{metrics[rivals[0]]['title']} ({_decimal(spearman[rivals[0]])})"
        return (
            f"no one metric is closest to {ratings}: {title} (Spearman {high}) is not "
            f"significantly ahead of {rival}"
        ), False
    rest = metrics[others[0]]["title"] if len(others) == 1 else f"the other {len(others)}"
    theirs = _range(_decimal(spearman[name]) for name in reversed(others))
    return (
        f"{title} follows {ratings} most closely (Spearman {high}), significantly ahead of "
        f"{rest} ({theirs})"
    ), True


def _between_headline(report: Summary) -> str:
    """For pairs without ratings."""
    metrics = report["metrics"]
    found = [
        (rho, a, b)
        for a, others in report["between"].items()
        for b, figures in others.items()
        if a < b and (rho := figures["spearman"]) is not None
    ]
    if not found:
        return ""
    low, a, b = min(found)
    fewest = min(metrics[a]["n"], metrics[b]["n"])
    scored = f" on at most {fewest:,} of them" if fewest < report["n"] else ""
    least = ", and no two metrics correlate less" if len(found) > 1 else ""
    doubt = " These are too few pairs to rely on." if fewest < FEW_PAIRS else ""
    return (
        f"These {counted(report['n'], 'pair')} have no ratings. {metrics[a]['title']} and "
        f"{metrics[b]['title']} correlate at {_decimal(low)}{scored}{least}.{doubt}"
    )


def _decimal(value: float) -> str:
    return typeset(value, ".2f")


def _range(ordered: Iterable[str]) -> str:
    figures = list(ordered)
    return " to ".join(dict.fromkeys((figures[0], figures[-1])))
