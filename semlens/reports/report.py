"""A study's whole report, and the sentences that sum it up."""

from collections.abc import Iterable

import pandas as pd

from semlens.analysis.disagreement import disagreement
from semlens.analysis.summary import Summary, summarise
from semlens.metrics import described
from semlens.metrics.base import Metric
from semlens.pairs import About
from semlens.reports import paper
from semlens.runtime import shipped
from semlens.runtime.cache import NO_CACHE, Cache
from semlens.studies.study import Study

_DISPUTED = 30  # as many as the paper reads


def build_report(study: Study, rows: pd.Index | None = None, cache: Cache = NO_CACHE) -> Summary:
    """The summary, with the paper's figures where it covers just the paper's pairs."""
    report = summarise(study, rows)
    if report["dataset"] == paper.DATASET and report["n"] == len(study.dataset.pairs):
        report["paper"] = paper.beside_the_paper(study, cache)
    return report


def shipped_report(dataset: str, metrics: Iterable[Metric]) -> Summary | None:
    """The stored report on all of a dataset's pairs, if there is one for just these metrics."""
    manifest, wanted = shipped.manifest(dataset) or {}, [metric.signature for metric in metrics]
    for report in filter(None, map(manifest.get, ("summary", "light summary"))):
        if [each["signature"] for each in report["metrics"].values()] == wanted:
            return report
    return None


def raters(about: About) -> str:
    """Whose judgement the ratings are, for use in a sentence."""
    if about.model_written:
        return "the model-labelled ratings"
    return "people's ratings" if about.rated_by else "the ratings"


def headline(report: Summary, about: About) -> str:
    """The main finding."""
    metrics = report["metrics"].values()
    rates = [
        (each["contrasts"]["all"]["rate"], each["title"])
        for each in metrics
        if "all" in each.get("contrasts", {})
    ]
    if rates:
        (high, best), (low, worst) = max(rates), min(rates)
        rest = f"; {worst} does in {low:.0%}" if len(rates) > 1 else ""
        return (
            f"{best} scores a sentence that keeps the meaning above one that changes it in "
            f"{high:.0%} of comparisons{rest}."
        )
    if not report["ratings"]["n"] and (between := _between_headline(report)):
        return between
    found = [(each["spearman"], each["title"]) for each in metrics if each["spearman"] is not None]
    if not found:
        reason = next((each["problem"] for each in metrics), "no metric is chosen")
        return f"There is no correlation with the ratings to show: {reason}."
    (high, best), (low, worst) = max(found), min(found)
    pairs = f"On these {report['n']:,} pairs"
    if len(found) == 1:
        return f"{pairs}, {best} has a Spearman correlation of {high:.2f} with {raters(about)}."
    return (
        f"{pairs}, {best} follows {raters(about)} most closely (Spearman {high:.2f}), "
        f"and {worst} least ({low:.2f})."
    )


def disagreement_headline(z: pd.DataFrame, about: About) -> str:
    """Which metric sides with the ratings where the metrics part most. `z` has the rating too."""
    scores = z.drop(columns="gold")
    disputed = disagreement(scores).nlargest(_DISPUTED).index
    gaps = scores.sub(z["gold"], axis=0).abs().loc[disputed].dropna()
    if len(gaps) < 2:
        top = scores.loc[disputed[0]]
        high, low = (described(str(name)).label for name in (top.idxmax(), top.idxmin()))
        return f"The metrics part most on pair {disputed[0]}: {high} is highest and {low} lowest."
    nearest = gaps.idxmin(axis=1).value_counts()
    return (
        f"On the {len(gaps)} pairs where the metrics disagree most, "
        f"{described(str(nearest.index[0])).label} is most often nearest to {raters(about)}: "
        f"on {nearest.iloc[0]} of them."
    )


def slice_headline(errors: pd.DataFrame, about: About) -> str:
    """The largest error that is surely not 0, in a table of errors by slice and metric."""
    least = pd.concat([errors["low"], -errors["high"]], axis=1).max(axis=1)
    if not (least > 0).any():
        return f"No metric clearly departs from {raters(about)} on any of these slices."
    worst = errors.loc[least.idxmax()]
    title = described(worst["metric"]).label
    verdict = "more" if worst["error"] > 0 else "less"
    return (
        f"The clearest failure is {title} on “{worst['slice']}”: it finds "
        f"those {worst['n']:,} pairs {verdict} alike than {raters(about)} do, by "
        f"{abs(worst['error']):.1f} standard deviations."
    )


def provenance(about: About) -> str:
    """Who made the ratings and the graphs."""
    if about.model_written:
        return "The sentences and graphs are model-written, and the ratings model-labelled."
    rated = f"Rated by {about.rated_by}." if about.rated_by else ""
    return f"{rated} The graphs are {about.graphs_by}.".strip() if about.graphs_by else rated


def _between_headline(report: Summary) -> str:
    """For pairs without ratings."""
    found = [
        (
            figures["spearman"],
            f"{report['metrics'][a]['title']} and {report['metrics'][b]['title']}",
        )
        for a, others in report["between"].items()
        for b, figures in others.items()
        if a < b and figures["spearman"] is not None
    ]
    if not found:
        return ""
    low, which = min(found)
    least = ", the lowest of any two metrics" * (len(found) > 1)
    return f"These {report['n']:,} pairs have no ratings. {which} correlate at {low:.2f}{least}."
