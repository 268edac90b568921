from dataclasses import replace

import pytest

from semlens.datasets import load_dataset
from semlens.metrics import METRICS
from semlens.reports.paper_checks import NEEDED, check_paper
from semlens.studies.running import open_study

pytestmark = pytest.mark.corpus


@pytest.fixture
def study():
    return open_study(load_dataset("sts16"), [METRICS[name] for name in NEEDED])


def by_what(study):
    return {check.what: check for check in check_paper(study)}


def test_every_table_and_figure_is_checked(study):
    places = {check.place for check in check_paper(study)}
    assert places >= {*(f"Table {n}" for n in range(1, 6)), *(f"Figure {n}" for n in range(1, 5))}


def test_known_figures_get_their_verdicts(study):
    checks = by_what(study)
    assert checks["Smatch with the ratings: Pearson, Spearman"][2:5] == (
        "0.54, 0.52",
        "0.54, 0.52",
        "reproduced",
    )
    assert checks["Mean rating, from 0 to 5"][2:5] == ("3.20", "2.40", "differs")
    assert checks["Pairs rated 0"][3:5] == ("198", "reproduced")


def test_a_verdict_follows_the_scores(study):
    claim = "S²match is never below Smatch"
    swapped = study.scores | {"smatch": study.scores["s2match"], "s2match": study.scores["smatch"]}
    assert by_what(study)[claim].verdict == "reproduced"
    assert by_what(replace(study, scores=swapped))[claim].verdict == "differs"
