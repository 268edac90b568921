"""The plugin of `make check`: only the tests that need no browser, model, corpus or subprocess.

A test is left out as soon as it asks for one, so no list of them has to be kept.
"""

import subprocess
import sys
from multiprocessing.process import BaseProcess

import pytest

from semlens.base import hub
from semlens.parsers.builtin import BuiltinParser

# A test can't be left out from another thread or a doctest, so files with these go whole.
OUT_OF_REACH = ("AppTest", "tests.components.test_pages", "hub.fetch", "doctest")


def leave_out(*_, **__):
    pytest.skip("it needs a model or a subprocess", allow_module_level=True)


class NoTorch:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name in ("torch", "transformers", "sentence_transformers"):
            leave_out()


def pytest_ignore_collect(collection_path):
    is_test = collection_path.name.startswith("test_")
    if collection_path.name == "browser" or (
        is_test and any(name in collection_path.read_text("utf-8") for name in OUT_OF_REACH)
    ):
        return True
    return None


def pytest_sessionstart():
    sys.meta_path.insert(0, NoTorch)


def pytest_runtest_setup(item):
    if item.get_closest_marker("corpus"):
        pytest.skip("it needs a corpus")


def pytest_collection_finish():
    subprocess.Popen.__init__ = BaseProcess.start = BuiltinParser.parse = leave_out
    hub.fetch = leave_out
