"""A methods paragraph for a study, and BibTeX for just the works that it cites."""

import unicodedata
from collections.abc import Iterable

from semlens.analysis.statistics import resampling
from semlens.analysis.summary import SIGNIFICANT, Summary
from semlens.export.references import WORKS, Work
from semlens.export.text import one_line
from semlens.metrics.base import Metric
from semlens.metrics.bertscore import BertScore
from semlens.metrics.encoders import models
from semlens.metrics.lens.metric import Lensmatch
from semlens.metrics.s2match import S2match
from semlens.metrics.s2match_context import S2matchContext
from semlens.metrics.sand.metric import Sand
from semlens.metrics.sand.regressors import TITLES
from semlens.metrics.sbert import Sbert
from semlens.metrics.smatch import Smatch
from semlens.pairs import About
from semlens.reports.report import provenance, raters

__all__ = ["bibtex", "cited_works", "methods_paragraph"]

_SEMREL = "ousidhoum-etal-2024-semrel"
_LEUNG = "leung-etal-2022-semantic"
_BAMBOO = "opitz-etal-2021-weisfeiler"
_DATASET_WORKS = {
    "sts16": ("agirre-etal-2016-semeval", _LEUNG),
    "stsb": ("cer-etal-2017-semeval", _BAMBOO),
    "sick": ("marelli-etal-2014-sick", _BAMBOO),
    "para": ("dolan-brockett-2005-automatically", _BAMBOO),
    "semrel-eng": (_SEMREL,),
    "semrel-esp": (_SEMREL,),
}
_MEASURES = {"f1": "F1", "precision": "precision", "recall": "recall"}
_TEX_ACCENTS = {"\u0301": "'", "\u0303": "~"}


def methods_paragraph(
    metrics: Iterable[Metric],
    about: About,
    resampled_by: str = "pair",
    report: Summary | None = None,
) -> str:
    """Plain text. With the `report`, it names just the statistics that the study allowed."""
    return _Paragraph(list(metrics), about, resampled_by, report).text


def cited_works(
    metrics: Iterable[Metric], about: About, report: Summary | None = None
) -> dict[str, Work]:
    """What the methods paragraph cites, by BibTeX key in alphabetical order."""
    return {key: WORKS[key] for key in sorted(_Paragraph(list(metrics), about, "", report).keys)}


def bibtex(metrics: Iterable[Metric], about: About, report: Summary | None = None) -> str:
    """An entry for each work that the methods paragraph cites. No user's text enters it."""
    return "\n".join(_entry(*each) for each in cited_works(metrics, about, report).items())


class _Paragraph:
    """The text, and the keys of the works cited in writing it."""

    def __init__(
        self, metrics: list[Metric], about: About, resampled_by: str, report: Summary | None
    ) -> None:
        self.keys: set[str] = set()
        sentences = [self._data(about, report), provenance(about)]
        if any(metric.family == "graph" for metric in metrics):
            amr = self._cite("banarescu-etal-2013-abstract")
            sentences.append(f"Graph metrics compare Abstract Meaning Representations {amr}.")
        sentences += map(self._metric, metrics)
        if report["ratings"]["n"] if report else about.scale or about.rated_by:
            tested = bool(report["differences"]) if report else len(metrics) > 1
            sentences += self._statistics(about, resampled_by, tested)
            if report and report["n"] > resampling.MOST_UNITS:
                sentences.append(
                    f"Where they numbered over {resampling.MOST_UNITS:,}, the {resampled_by}s were "
                    f"dealt at random into {resampling.BUNDLES:,} bundles, drawn in their place."
                )
        if signatures := "; ".join(filter(None, (metric.signature for metric in metrics))):
            sentences.append(f"Signatures: {signatures}.")
        self.text = one_line(" ".join(sentences))

    def _cite(self, *keys: str) -> str:
        self.keys.update(keys)
        return f"({'; '.join(WORKS[key].cited for key in keys)})"

    def _data(self, about: About, report: Summary | None) -> str:
        pairs = f"{report['n']:,} pairs" if report else "the pairs"
        # A user's file may be named as a corpus is, but has no citation.
        works = _DATASET_WORKS.get(about.name, ()) if about.citation else ()
        source = f" {self._cite(*works)}" if works else ""
        return f"We used semlens to compare scores on {pairs} of “{about.title}”{source}."

    def _metric(self, metric: Metric) -> str:
        match metric:
            case Smatch():
                search = "an exact search" if metric.search == "exact" else "hill-climbing"
                return (
                    f"Smatch {self._cite('cai-knight-2013-smatch')} is the "
                    f"{_MEASURES[metric.measure]} of the graphs' triples, aligned by {search}."
                )
            case S2match():
                return (
                    f"S²match {self._cite('opitz-etal-2020-amr')} gives partial credit to "
                    f"different concepts whose vectors, from {models.short_name(metric.vectors)}, "
                    f"have a cosine above {metric.threshold:g}."
                )
            case S2matchContext():
                return (
                    f"S²match in context, a proposal {self._cite(_LEUNG)} for S²match "
                    f"{self._cite('opitz-etal-2020-amr')}, compares different concepts by the "
                    f"vectors of their words in {models.short_name(metric.model)}, with credit "
                    f"above a cosine of {metric.threshold:g}."
                )
            case Lensmatch():
                return (
                    "lensmatch, a metric of semlens, sums learned credits on aligned nodes and "
                    "edges, less penalties for polarity, swapped roles and quantity. It was "
                    "trained on ratings from the train splits of STS-B, SICK, MSRP and SemRel."
                )
            case Sbert():
                return (
                    f"Sentence-BERT {self._cite('reimers-gurevych-2019-sentence')} with "
                    f"{models.short_name(metric.model)} gives the cosine of the sentences' vectors."
                )
            case BertScore():
                return (
                    f"BERTScore {self._cite('zhang-etal-2020-bertscore')} is the "
                    f"{_MEASURES[metric.measure]} of token matches in "
                    f"{models.short_name(metric.model)}, "
                    f"{'with' if metric.idf else 'without'} idf weights and "
                    f"{'with' if metric.rescale else 'without'} baseline rescaling."
                )
            case Sand():
                return self._sand(metric)
        if metric.family == "given":
            return f"The scores of “{metric.title}” were taken as given."
        return f"{metric.title}: {metric.summary}"

    def _sand(self, metric: Sand) -> str:
        features = "its paper's features" + " and further ones" * metric.extractor.extended
        stand_ins = "".join(
            f"; {models.short_name(ours)} stands in for {models.short_name(theirs)}"
            for ours, theirs in metric.stand_ins.items()
        )
        return (
            f"SAND {self._cite('lopez-ponce-etal-2024-gil')} is a regression "
            f"({TITLES[metric.regressor]}) on {features}, refitted on SemRel's train split "
            f"{self._cite(_SEMREL)}{stand_ins}."
        )

    def _statistics(self, about: About, resampled_by: str, tested: bool) -> list[str]:
        sentences = [
            f"We report pooled Pearson and Spearman correlations with {raters(about)}, with 95% "
            f"percentile intervals from {resampling.BOOTSTRAPS:,} bootstrap resamples of the "
            f"{resampled_by}s."
        ]
        if tested:
            sentences.append(
                "Differences between metrics were tested with the two-sided paired permutation "
                f"test PERM-BOTH {self._cite('deutsch-etal-2021-statistical')}, on "
                f"{resampling.PERMUTATIONS:,} permutations by {resampled_by}, at a level of "
                f"{SIGNIFICANT} after adjusting each correlation's tests for their number "
                f"{self._cite('holm-1979-simple')}."
            )
        return sentences


def _entry(key: str, work: Work) -> str:
    fields = {
        "author": " and ".join(work.authors),
        "title": f"{{{work.title}}}",  # the braces keep its capitals
        "year": str(work.year),
        **work.fields,
    }
    lines = "".join(f"  {name} = {{{_ascii(value)}}},\n" for name, value in fields.items())
    return f"@{work.kind}{{{key},\n{lines}}}\n"


def _ascii(text: str) -> str:
    """BibTeX reads bytes, and would split an accented initial."""
    letters = (unicodedata.normalize("NFD", letter) for letter in text.replace("–", "--"))
    return "".join(f"{{\\{_TEX_ACCENTS[e[1]]}{e[0]}}}" if e[1:] else e for e in letters)
