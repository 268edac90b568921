"""The examples of the guide to a user's own metric, run as they are written."""

import doctest
import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from semlens.cli import main

GUIDE = (Path(__file__).parents[1] / "docs" / "your-metric.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def saved_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    files = re.findall(r"as `(\w+)\.py`:\n\n```python\n(.*?)```", GUIDE, re.DOTALL)
    assert [name for name, _ in files] == ["mine", "judge"]
    for name, code in files:
        Path(f"{name}.py").write_text(code, encoding="utf-8")
    yield
    for name, _ in files:
        sys.modules.pop(name, None)


def test_both_examples_give_what_the_guide_shows():
    examples = doctest.DocTestParser().get_doctest(GUIDE, {}, "your-metric.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried) == (0, GUIDE.count(">>> "))


def test_the_report_finds_the_blind_spot_that_the_guide_names(monkeypatch, capsys):
    command = re.search(r"^semlens report .*", GUIDE, re.MULTILINE)[0]
    monkeypatch.setattr(sys, "argv", [*shlex.split(command), "--format", "json"])
    with pytest.raises(SystemExit) as ended:
        main()
    assert not ended.value.code
    figures = json.loads(capsys.readouterr().out)["metrics"]["content_words"]
    assert figures["n"] == 300
    assert figures["contrasts"]["role-swap"]["rate"] < 0.05
