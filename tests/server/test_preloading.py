import importlib
import importlib.util
import re
from pathlib import Path

from semlens.server import preloading

TESTS = Path(__file__).parents[1]
LOOKED_FOR = re.compile(r"""["']([\w.]+)["'] (?:not )?in sys\.modules""")


def test_preloading_names_modules_that_exist(monkeypatch):
    named = []
    monkeypatch.setattr(importlib, "import_module", named.append)
    preloading.import_core()
    assert "semlens.server.start_up" in named
    assert [name for name in named if not importlib.util.find_spec(name)] == []


def test_each_module_that_a_test_wants_unloaded_exists():
    """A test that names a module which has moved would pass whatever is imported."""
    texts = (path.read_text("utf-8") for path in TESTS.rglob("*.py"))
    named = {name for text in texts for name in LOOKED_FOR.findall(text)}
    assert "semlens.parsers.builtin.model" in named
    assert [name for name in named if not importlib.util.find_spec(name)] == []
