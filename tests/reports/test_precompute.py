import json

import numpy as np
import pytest

from semlens.analysis.statistics.correlation import correlate
from semlens.datasets import DATASETS, load_dataset
from semlens.metrics import METRICS, scoring, small_metrics, usual_metrics, usual_names
from semlens.metrics.base import NOT_COMPUTED
from semlens.reports.precompute import precompute, shipped_metrics
from semlens.reports.report import shipped_report
from semlens.runtime import shipped
from semlens.studies import running


@pytest.mark.corpus
@pytest.mark.parametrize("name", DATASETS)
def test_every_promised_score_is_shipped(name):
    dataset = load_dataset(name)
    for metric in shipped_metrics(dataset.about):
        assert NOT_COMPUTED not in scoring.stored_scores(dataset.pairs, metric), metric.signature


@pytest.mark.parametrize("name", usual_names())
def test_shipped_scores_are_what_the_metric_gives_today(name):
    metric, pairs = small_metrics()[name], load_dataset("probes").pairs[::25]
    stored = [score.value for score in scoring.stored_scores(pairs, metric)]
    assert stored == pytest.approx([score.value for score in metric.score(pairs)], abs=1e-4)


def test_every_probe_has_explanations_that_add_up_to_its_scores():
    sbert, bertscore = METRICS["sbert"], METRICS["bertscore"]
    study = running.open_study(load_dataset("probes"), [sbert, bertscore])
    for pair in study.dataset.pairs:
        shares = np.sum(scoring.stored_explanation(pair, sbert).shares)
        marked = scoring.stored_explanation(pair, bertscore).measures["f1"]
        expected = study.frame.loc[pair.id, ["sbert", "bertscore"]].tolist()
        assert [shares, marked] == pytest.approx(expected, abs=1e-4)


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["sts16", "checklist"])
def test_every_shipped_alignment_adds_up_to_its_score(name):
    metrics = [metric for metric in METRICS.values() if metric.family == "graph"]
    study = running.open_study(load_dataset(name), metrics)
    for metric in metrics:
        both = zip(study.dataset.pairs, study.scores[metric.name], strict=True)
        rebuilt = [metric.explain(pair, score).f1 for pair, score in both]
        assert rebuilt == pytest.approx(study.frame[metric.name].tolist(), abs=1e-6)


def test_precomputing_again_writes_the_same_folder(tmp_path, cache):
    precompute(load_dataset("probes"), tmp_path, cache)
    written, ours = (
        {path.name: path.read_bytes() for path in (folder / "probes").iterdir()}
        for folder in (tmp_path, shipped.folder())
    )
    assert written == ours
    assert json.loads(written["manifest.json"])["format"] == 1


@pytest.mark.corpus
@pytest.mark.parametrize("name", DATASETS)
def test_the_shipped_report_is_of_the_shipped_scores(name):
    dataset = load_dataset(name)
    metrics = usual_metrics(dataset.about)
    frame, report = running.open_study(dataset, metrics).frame, shipped_report(name, metrics)
    for metric in metrics:
        expected = correlate(frame[metric.name], frame["gold"], "spearman")
        assert report["metrics"][metric.name]["spearman"] == pytest.approx(expected, abs=1e-6)
