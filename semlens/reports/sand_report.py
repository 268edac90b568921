"""The experiments of López-Ponce et al. (2024), run again, beside the paper's figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from semlens.analysis.schema import Json, plain_data
from semlens.analysis.statistics import correlation
from semlens.analysis.statistics.intervals import interval
from semlens.analysis.statistics.significance import compare
from semlens.base.languages import LANGUAGES
from semlens.base.progress import Progress, silent
from semlens.base.wording import listed
from semlens.datasets.corpora.semrel import SPLITS, semrel
from semlens.metrics.sand import regressors, training
from semlens.metrics.sand.features import GROUPS, SEVEN
from semlens.metrics.sand.metric import Sand, extended_choice
from semlens.metrics.sand.regressors import PAPER_REGRESSORS
from semlens.runtime import shipped
from semlens.runtime.cache import NO_CACHE, Cache
from semlens.studies.study import Study

ALL = "all"
RATING_BINS = 20
# Spearman on dev, in the order of PAPER_REGRESSORS: Tables 1 and 2, and Table 3, which disagrees.
_ABLATION = {
    "eng": {
        "ST": (0.7891, 0.7865, 0.7847, 0.7891),
        "AnglE": (0.7789, 0.7772, 0.7737, 0.7789),
        "n-grams": (0.6634, 0.6620, 0.6496, 0.6584),
        "distance": (0.2343, 0.2839, 0.2090, 0.2888),
        ALL: (0.7986, 0.7992, 0.8197, 0.7921),
    },
    "esp": {
        "ST": (0.6397, 0.6310, 0.6058, 0.6397),
        "AnglE": (0.6140, 0.6038, 0.5976, 0.6212),
        "n-grams": (0.6425, 0.6419, 0.6232, 0.6431),
        "distance": (0.5595, 0.5586, 0.5584, 0.5594),
        ALL: (0.688, 0.6937, 0.6783, 0.7029),
    },
}
_TABLE_3 = {"eng": (0.8133, 0.7945, 0.8197, 0.8117), "esp": (0.6881, 0.6997, 0.6968, 0.7029)}
_SUBMITTED = {"eng": 0.83, "esp": 0.73}  # on the test splits


@dataclass(frozen=True)
class Refit(Sand):
    """SAND with some of the paper's features and any of its regressors. It is never stored."""

    chosen_features: tuple[str, ...] = SEVEN
    chosen_regressor: str = "ridge"

    @property
    def features(self) -> Sequence[str]:
        return self.chosen_features

    @property
    def regressor(self) -> str:
        return self.chosen_regressor

    @property
    def signature(self) -> str:
        own = "" if self.features == SEVEN else f"|features:{','.join(self.features)}"
        return super().signature + own

    @property
    def in_words(self) -> str:
        features = "all seven features" if self.features == SEVEN else listed(self.features)
        return f"{PAPER_REGRESSORS[self.regressor]}, with {features}"

    def fitted(self, cache: Cache = NO_CACHE, progress: Progress = silent) -> dict[str, Any]:
        return _model(self)

    def held_out(self) -> tuple[pd.DataFrame, pd.Series]:
        """The features of the last split, and its predictions."""
        table = _tables(self.language)[SPLITS[self.language][-1]]
        rows = table[list(self.features)].to_numpy()
        return table, pd.Series(regressors.predict(self.fitted()["regressor"], rows), table.index)

    def in_place_of_sand(self, study: Study) -> Study:
        """A study of SemRel with this fit's scores."""
        scores = study.scores | {self.name: self.score(study.dataset.pairs)}
        return replace(study, metrics=study.metrics | {self.name: self}, scores=scores)


@lru_cache(maxsize=len(LANGUAGES))
def _tables(language: str) -> dict[str, pd.DataFrame]:
    return feature_tables(Sand(language))


@lru_cache(maxsize=16)
def _model(fit: Refit) -> dict[str, Any]:
    train = _tables(fit.language)["train"]
    return training.model_from(train, fit.features, fit.regressor, fit.language)


def feature_tables(
    metric: Sand, cache: Cache = NO_CACHE, progress: Progress = silent
) -> dict[str, pd.DataFrame]:
    """Every labelled split of the metric's language."""
    splits = SPLITS[metric.language]
    return {
        split: training.feature_table(metric.extractor, split, cache, progress) for split in splits
    }


def refit(
    tables: dict[str, pd.DataFrame], features: Sequence[str], regressor: str, language: str
) -> dict[str, pd.Series]:
    """Fit on train, and predict each other split."""
    fitted = training.fit_on(tables["train"], features, regressor, language)
    return {
        split: pd.Series(regressors.predict(fitted, table[list(features)].to_numpy()), table.index)
        for split, table in tables.items()
        if split != "train"
    }


def figures(predicted: pd.Series, table: pd.DataFrame) -> Json:
    gold = table["gold"]
    return {
        "n": len(table),
        "spearman": correlation.correlate(predicted, gold, "spearman"),
        "spearman_interval": interval(predicted, gold, "spearman", _alone(gold)),
        "pearson": correlation.correlate(predicted, gold, "pearson"),
    }


def sand_report(metric: Sand, cache: Cache = NO_CACHE, progress: Progress = silent) -> Json:
    """Refit everything from the features."""
    metric, language = replace(metric, configuration="paper"), metric.language
    tables = feature_tables(metric, cache, progress)
    held_out = SPLITS[language][1:]
    fits = [(group, regressor) for group in (*GROUPS, ALL) for regressor in PAPER_REGRESSORS]
    predictions = {}
    for done, (group, regressor) in enumerate(fits):
        progress("Fitting", done, len(fits))
        predictions[group, regressor] = refit(tables, GROUPS.get(group, SEVEN), regressor, language)
    ablation: dict[str, dict[str, dict[str, float | None]]] = {
        split: {group: {} for group, _ in fits} for split in held_out
    }
    for (group, regressor), predicted in predictions.items():
        for split in held_out:
            spearman = correlation.correlate(predicted[split], tables[split]["gold"], "spearman")
            ablation[split][group][regressor] = spearman
    loaded = {split: semrel(language, split).load().pairs for split in SPLITS[language]}
    ratings = [pair.gold or 0 for pair in loaded["train"]]
    report = {
        "language": language,
        "signature": metric.signature,
        "regressor": metric.regressor,
        "stand_ins": metric.stand_ins,
        "trained_on": len(tables["train"]),
        "left_out": {split: len(loaded[split]) - len(tables[split]) for split in held_out},
        "splits": {
            split: {
                name: figures(predictions[ALL, name][split], tables[split])
                for name in PAPER_REGRESSORS
            }
            for split in held_out
        },
        "ablation": ablation,
        "paper": {
            "ablation": {group: _by_regressor(row) for group, row in _ABLATION[language].items()},
            "table_3": _by_regressor(_TABLE_3[language]),
            "test": _SUBMITTED[language],
        },
        "extended": _extended(metric, predictions[ALL, metric.regressor], cache, progress),
        "train_ratings": np.histogram(ratings, RATING_BINS, (0, 1))[0].tolist(),
    }
    return plain_data(report)


def stored_report(language: str) -> Json:
    """The report that `semlens precompute` wrote."""
    return (shipped.manifest(f"semrel-{language}") or {})["sand"]


def sand_headline(report: Json) -> str:
    split = SPLITS[report["language"]][-1]
    ours = report["splits"][split][report["regressor"]]
    paper = report["paper"]
    theirs = paper["test"] if split == "test" else paper["table_3"][report["regressor"]]
    return (
        f"On the {ours['n']:,} {LANGUAGES[report['language']]} {split} pairs, SAND reaches a "
        f"Spearman correlation of {ours['spearman']:.2f} with people's ratings of relatedness. "
        f"The paper reports {theirs:.2f}."
    )


def _extended(
    paper: Sand, baseline: dict[str, pd.Series], cache: Cache, progress: Progress
) -> Json:
    metric = replace(paper, configuration="extended")
    tables = feature_tables(metric, cache, progress)
    splits = {}
    for split, predicted in refit(
        tables, metric.features, metric.regressor, metric.language
    ).items():
        gold = tables[split]["gold"]
        lead = compare(predicted, baseline[split][gold.index], gold, "spearman", _alone(gold))
        splits[split] = {**figures(predicted, tables[split]), "lead": lead and lead._asdict()}
    return {"signature": metric.signature, **extended_choice(metric.language), "splits": splits}


def _by_regressor(row: Sequence[float]) -> dict[str, float]:
    return dict(zip(PAPER_REGRESSORS, row, strict=True))


def _alone(column: pd.Series) -> pd.Series:
    """Groups in which every pair stands alone."""
    return pd.Series("", column.index)
