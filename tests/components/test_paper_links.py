"""A row of “The paper, checked” links to a page that shows its figure, or to none."""

import html
import re

import pytest

from components.results.paper_tables import checks_sheet
from semlens.base import profile
from semlens.datasets import load_dataset
from semlens.metrics import METRICS
from semlens.reports.paper_checks import NEEDED, check_paper
from semlens.studies.running import open_study
from tests.components.test_pages import own_main, run  # noqa: F401

pytestmark = pytest.mark.corpus


@pytest.fixture
def study():
    return open_study(load_dataset("sts16"), [METRICS[name] for name in NEEDED])


def linked(study):
    rows = checks_sheet(check_paper(study), study).rows
    return [(what, ours.cell) for _, what, _, ours, _ in rows if what.link]


def test_a_linked_page_shows_the_rows_figures(study):
    pages, checked = {}, 0
    for what, ours in linked(study):
        if not re.fullmatch(r"[\d., ]+", ours):  # a claim
            continue
        params = {name: value for name, value in what.link.params.items() if value}
        if (key := str(what.link)) not in pages:
            markup = run(what.link.page or "Overview", params)
            pages[key] = html.unescape(re.sub("<[^>]*>", " ", markup))
        if what.text.startswith("Rank"):
            assert f"{ours} of " in pages[key], what.text
        numbers = re.findall(r"\d[\d,]*(?:\.\d+)?", pages[key])
        shown = [float(each.replace(",", "")) for each in numbers]
        for figure in (float(each.replace(",", "")) for each in ours.split(", ")):
            assert any(abs(figure - each) < 0.0056 for each in shown), what.text
        checked += 1
    assert checked > 20


def test_with_small_models_no_row_on_a_large_one_has_a_link(study, adopt):
    adopt(profile.Profile(small_models=True))
    texts = [what.text for what, _ in linked(study)]
    assert "Mean of Smatch" in texts
    assert not [text for text in texts if re.search("BERT|Rank|disagree", text)]
