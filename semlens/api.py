"""The Python interface. `import semlens` offers these names, which stay in every release."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from semlens.analysis.contrasts import ALL, Contrasts
from semlens.analysis.diagnosis import findings
from semlens.analysis.phenomena import language_note
from semlens.analysis.schema import Summary, interval_of
from semlens.analysis.search import graph_hits
from semlens.analysis.selection import Selection
from semlens.analysis.statistics.correlation import METHODS
from semlens.analysis.tagging import Slices
from semlens.base.languages import ENGLISH
from semlens.base.lookup import look_up
from semlens.base.saving import replace_file
from semlens.base.wording import counted
from semlens.datasets import DATASETS
from semlens.datasets.rewriting import contrast_table
from semlens.datasets.user_files import read_frame
from semlens.errors import InputError
from semlens.export.figures.graphs import graph_figure
from semlens.export.figures.report_charts import report_chart
from semlens.export.text import tag
from semlens.metrics.functions import Function, forget_imports, metric
from semlens.parsers import DEFAULT_PARSER
from semlens.reports.report import build_report, build_summary
from semlens.runtime.cache import NO_CACHE, Cache
from semlens.runtime.threads import without_spinning
from semlens.studies import study
from semlens.studies.remarks import remarks
from semlens.studies.requesting import Request, of_dataset, of_pairs, of_saved, of_sentences
from semlens.studies.study_file import open_study_file, save_study
from semlens.studies.workspace import Workspace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Comparison", "Study", "compare", "contrast_sets", "load_study", "metric", "score"]

_UNKNOWN = [math.nan, math.nan]  # an interval


class Study:
    """Pairs with their scores. `score` and `load_study` make one."""

    def __init__(
        self,
        whole: study.Study,
        cache: Cache = NO_CACHE,
        rows: pd.Index | None = None,
        selection: str = "",
    ) -> None:
        # A part keeps its whole, on whose scale its errors are measured.
        self._whole, self._cache, self._rows, self._selection = whole, cache, rows, selection
        self._inner = whole if rows is None else whole.only(rows)
        self._slices = Slices(whole.dataset, cache=cache, study=whole)

    @property
    def scores(self) -> pd.DataFrame:
        """A row per pair, by id: its sentences and rating, each metric, `problem` and `caution`.

        A missing score is NaN, and `problem` says why.
        """
        inner = self._inner
        frame = inner.frame[["sentence_a", "sentence_b", "gold"]].copy()
        for name, scores in inner.scores.items():
            frame[name] = pd.Series([score.value for score in scores], frame.index, float)
        said = [remarks(inner, id_) for id_ in frame.index]
        return frame.join(pd.DataFrame(said, frame.index, ["problem", "caution"]))

    @property
    def graphs(self) -> pd.DataFrame:
        """A row per pair, with its graphs as PENMAN in `amr_a` and `amr_b`."""
        rows = [(pair.amr_a, pair.amr_b) for pair in self._inner.dataset.pairs]
        return pd.DataFrame(rows, self._inner.frame.index, ["amr_a", "amr_b"])

    @property
    def sources(self) -> pd.Series:
        """Each pair's source."""
        return self._inner.frame["source"].copy()

    @property
    def tags(self) -> pd.DataFrame:
        """A row per pair, and a column per phenomenon or slice that says whether it is in it."""
        if note := language_note(self._whole.dataset.about.language):
            warnings.warn(note, stacklevel=2)
        return self._slices.members.loc[self._inner.frame.index]

    def search(self, words: str = "", *, graph: str = "", side: str = "either") -> "Study":
        """The pairs with whole words that match a regular expression, or with a graph pattern."""
        selection = Selection(words=words, graph=graph, side=side)
        if graph and (lacking := graph_hits(self._inner.dataset, graph).incomplete):
            said = f"{counted(lacking, 'pair lacks', 'pairs lack')} a graph to search"
            warnings.warn(f"{said}; scoring with smatch parses English sentences", stacklevel=2)
        return self._part(selection)

    def slice(
        self, *tags: str, source: str | Sequence[str] = (), rating: Sequence[float] | None = None
    ) -> "Study":
        """The pairs that have all these tags, one of these sources and a rating in this span."""
        sources = (source,) if isinstance(source, str) else tuple(source)
        for name in sources:
            look_up("source", name, dict.fromkeys(filter(None, self._whole.frame["source"])))
        for name in tags:
            look_up("tag", name, dict.fromkeys(self._slices.names))
        span = None if rating is None else (float(min(rating)), float(max(rating)))
        return self._part(Selection(sources=sources, ratings=span, tags=tags))

    def _part(self, selection: Selection) -> "Study":
        rows = self._inner.frame.index.intersection(self._slices.select(selection), sort=False)
        said = "; ".join(filter(None, [self._selection, selection.said]))
        return Study(self._whole, self._cache, rows, said)

    @property
    def signatures(self) -> dict[str, str]:
        """Each metric's model and settings, to quote with its figures."""
        return {name: each.signature for name, each in self._inner.metrics.items()}

    def correlations(self) -> pd.DataFrame:
        """A row per metric: `n`, and Pearson and Spearman with the ends of their 95% intervals.

        >>> int(load_study("probes", metrics=["smatch"]).correlations().loc["smatch", "n"])
        300
        """
        rows: dict[str, dict[str, float | None]] = {}
        for name, figures in self._summary()["metrics"].items():
            rows[name] = {"n": figures["correlated"]}
            for method in METHODS:
                low, high = interval_of(figures, method) or (None, None)
                rows[name] |= {
                    method: figures[method],
                    f"{method}_low": low,
                    f"{method}_high": high,
                }
        return pd.DataFrame.from_dict(rows, "index", float).astype({"n": int})

    def contrasts(self) -> pd.DataFrame:
        """How often a kept meaning outscores a changed one, by metric and variant.

        >>> int(load_study("probes", metrics=["smatch"]).contrasts().loc[("smatch", "all"), "n"])
        630
        """
        rows = [
            (
                name,
                variant,
                each["n"],
                each["ties"],
                each["rate"],
                *(each["interval"] or _UNKNOWN),
            )
            for name, figures in self._summary()["metrics"].items()
            for variant, each in figures.get("contrasts", {}).items()
        ]
        if not rows:
            raise InputError("no set has a variant that keeps the meaning and one that changes it")
        frame = pd.DataFrame(
            rows, columns=["metric", "variant", "n", "ties", "rate", "low", "high"]
        )
        return frame.set_index(["metric", "variant"])

    @without_spinning()
    def contrast_tests(self, variant: str = ALL) -> pd.DataFrame:
        """For each two metrics, the lead of one's win rate, and its paired test."""
        inner = self._inner
        found = Contrasts(inner.dataset, inner.frame[list(inner.metrics)])
        look_up("variant", variant, dict.fromkeys(self.contrasts().index.unique("variant")))
        return pd.DataFrame(found.leads(variant))

    @without_spinning()
    def plot(
        self,
        kind: str | None = None,
        *,
        path: str | Path | None = None,
        rows: Sequence[str] = (),
        columns: int | None = None,
    ) -> "Figure":
        """The "profile", "correlations" or "phenomena" as dots and whiskers, for print.

        It is a matplotlib figure, which is also written to `path` as PDF, SVG or PNG.
        """
        from semlens.export.figures import printing

        report = build_report(self._whole, self._rows, self._cache, selection=self._selection)
        chart = report_chart(report, kind, [rows] if isinstance(rows, str) else rows)
        if path:
            ending = Path(path).suffix[1:].lower()
            replace_file(Path(path), printing.figure_file(chart, ending, columns))
        return printing.dot_figure(chart, columns)

    @without_spinning()
    def _summary(self) -> Summary:
        return build_summary(self._whole, self._rows, self._cache)

    def save(self, path: str | Path) -> None:
        """Write a `.semlens` file, which the dashboard and `load_study` open with no models."""
        if self._inner.frame.empty:
            raise InputError("a study with no pairs can't be saved")
        dataset = self._inner.dataset
        if self._selection:  # so that no report takes the part for the whole
            about = dataset.about
            corpus = about.corpus or (about.name if about.name in DATASETS else "")
            about = replace(about, title=f"{about.title} ({self._selection})", corpus=corpus)
            dataset = replace(dataset, about=about)
        save_study(Path(path), replace(self._inner, dataset=dataset))

    def __repr__(self) -> str:
        pairs = counted(len(self._inner.frame), "pair")
        return f"<Study of {pairs}: {', '.join(self._inner.metrics)}>"


class Comparison:
    """Two sentences, scored. In a Jupyter notebook it displays as their highlighted graphs."""

    def __init__(self, inner: study.Study) -> None:
        self._inner, (self._pair,) = inner, inner.dataset.pairs
        self._scores = {name: scores[0] for name, scores in inner.scores.items()}

    @property
    def scores(self) -> dict[str, float | None]:
        """By metric. A missing one is None, with its reason in `problems`."""
        return {name: score.value for name, score in self._scores.items()}

    @property
    def problems(self) -> dict[str, str]:
        return {name: score.problem for name, score in self._scores.items() if score.problem}

    @property
    def signatures(self) -> dict[str, str]:
        return Study(self._inner).signatures

    @property
    def graphs(self) -> tuple[str | None, str | None]:
        """As PENMAN."""
        return self._pair.amr_a, self._pair.amr_b

    def __repr__(self) -> str:
        return f"<Comparison {self.scores}>"

    def _repr_html_(self) -> str:
        about = self._inner.dataset.about
        lines = [
            f"{self._inner.metrics[name].label}: "
            + (score.problem or f"{score.value:.3f} {score.caution}")
            for name, score in self._scores.items()
        ]
        said = [
            " · ".join(lines),
            *findings(self._pair, self._inner.metrics, self._scores, language=about.language),
        ]
        if about.graphs_by:
            said.append(f"The graphs are {about.graphs_by}.")
        return self._figure() + "".join(tag("p", text) for text in said)

    def _figure(self) -> str:
        for name, each in self._inner.metrics.items():
            if each.aligns and self._scores[name].value is not None:
                alignment = each.alignment(self._pair, self._scores[name])
                svg = graph_figure(alignment, self._pair.sentences, each.title, "svg").decode()
                return svg[svg.index("<svg") :]
        return ""


def score(
    pairs: pd.DataFrame | Iterable[tuple[str, str]],
    *,
    metrics: Sequence[str | Function] | None = None,
    settings: Mapping[str, object] | None = None,
    language: str = ENGLISH,
    parser: str = DEFAULT_PARSER,
    rater_columns: Sequence[str] = (),
    scale: tuple[float, float] | None = None,
) -> Study:
    """Score pairs of sentences, or a DataFrame with the columns that `semlens score` reads.

    >>> graphs = {"amr_a": ["(o / owl)", "(o / owl"], "amr_b": ["(b / bat)", "(o / owl)"]}
    >>> found = score(pd.DataFrame(graphs), metrics=["smatch"]).scores
    >>> found["smatch"].tolist()
    [0.5, nan]
    >>> found["problem"].iloc[1]
    'smatch: graph a, line 1: 1 closing parenthesis is missing'
    """
    frame = pairs if isinstance(pairs, pd.DataFrame) else _frame_of(pairs)
    request = _request(metrics, settings, language, parser)
    read = read_frame(frame, tuple(rater_columns), scale)
    for warning in read.warnings:
        warnings.warn(warning, stacklevel=2)
    about = replace(read.dataset.about, rule_made=bool(frame.attrs.get("rule_made")))
    scored = of_pairs(
        replace(read.dataset, about=about),
        request,
        has_sentences=read.has_sentences,
        has_graphs=read.has_graphs,
    )
    return Study(_with_caveats(scored), request.cache)


def load_study(
    source: str | Path,
    *,
    metrics: Sequence[str | Function] | None = None,
    settings: Mapping[str, object] | None = None,
) -> Study:
    """A built-in dataset by name, or a `.semlens` file. Scores that are not stored are computed.

    >>> load_study("probes")
    <Study of 300 pairs: smatch, s2match, s2match-context, lensmatch, sbert, bertscore>
    """
    request = _request(metrics, settings, ENGLISH, DEFAULT_PARSER)
    if isinstance(source, str) and (source in DATASETS or not Path(source).suffix):
        return Study(_with_caveats(of_dataset(source, request)), request.cache)
    saved = open_study_file(Path(source)).study
    return Study(_with_caveats(of_saved(saved, request)), request.cache)


def compare(
    sentence_a: str,
    sentence_b: str,
    *,
    metrics: Sequence[str | Function] | None = None,
    settings: Mapping[str, object] | None = None,
    language: str = ENGLISH,
    parser: str = DEFAULT_PARSER,
) -> Comparison:
    """Score two sentences as `semlens compare` does: with small models, unless the large are here.

    >>> compare("Owls hunt.", "Owls hunt!", metrics=["smatch"]).scores
    {'smatch': 1.0}
    """
    request = _request(metrics, settings, language, parser)
    return Comparison(_with_caveats(of_sentences(sentence_a, sentence_b, request)))


def contrast_sets(sentences: Iterable[str], rules: str | Iterable[Sequence[str]]) -> pd.DataFrame:
    """Contrast sets made by rewrite rules, as a table for `score`.

    A rule is the old words, the new words, "kept" or "changed", and optionally the variant's name.
    Ready rules are named "modals", "quantifiers", "tense" and "number".

    >>> rules = [("should", "ought to", "kept"), ("should", "might", "changed")]
    >>> contrast_sets(["You should rest."], rules)["sentence_b"].tolist()
    ['You ought to rest.', 'You might rest.']
    """
    return contrast_table(sentences, rules)


def _with_caveats(scored: study.Study) -> study.Study:
    for caveat in scored.caveats:
        warnings.warn(caveat, stacklevel=3)
    return scored


def _request(
    metrics: Sequence[str | Function] | None,
    settings: Mapping[str, object] | None,
    language: str,
    parser: str,
) -> Request:
    forget_imports()
    names = [metrics] if isinstance(metrics, str) or callable(metrics) else list(metrics or ())
    return Request(names, settings or {}, language, parser, Workspace.local(warnings.warn).cache)


def _frame_of(pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    rows = list(pairs)
    for number, row in enumerate(rows):
        if isinstance(row, str) or not isinstance(row, Sized) or len(row) != 2:
            raise InputError(f"item {number} is not a pair of two sentences")
    return pd.DataFrame(rows, columns=["sentence_a", "sentence_b"])
