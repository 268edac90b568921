"""The Python of the worked guide, run as it is written. A browser test follows its other half."""

import doctest
from pathlib import Path

import pytest

import semlens

GUIDE = Path(__file__).parents[1] / "docs" / "modality.md"


@pytest.mark.corpus
def test_the_guide_goes_from_a_search_to_a_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(
        str(GUIDE),
        module_relative=False,
        encoding="utf-8",
        optionflags=doctest.NORMALIZE_WHITESPACE,
    )
    assert (outcome.failed, bool(outcome.attempted)) == (0, True)
    assert Path("modality.pdf").read_bytes().startswith(b"%PDF")
    assert semlens.load_study("modality.semlens").contrasts().loc[("smatch", "all"), "n"] == 38
