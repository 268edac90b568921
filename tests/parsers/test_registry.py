import subprocess
import sys

import pytest

from semlens.errors import InputError
from semlens.parsers import DEFAULT_PARSER, PARSERS, get_parser


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser_answers_to_its_own_name(name):
    assert get_parser(name).name == name


def test_signatures_differ():
    assert len({parser.signature for parser in PARSERS.values()}) == len(PARSERS)


def test_only_the_default_needs_no_download():
    assert [name for name, parser in PARSERS.items() if parser.on_disk()] == [DEFAULT_PARSER]


def test_a_wrong_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'bart-base'"):
        get_parser("bart_base")


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="gone: there is no such folder"):
        get_parser(str(tmp_path / "gone"))


def test_a_folder_is_an_amrlib_model(tmp_path):
    assert get_parser(str(tmp_path)).title == f"the amrlib model {tmp_path.name}"


def test_properties_load_no_weights_and_parsing_needs_no_torch():
    script = """
import sys
from semlens.parsers import PARSERS
for parser in PARSERS.values():
    parser.title, parser.signature, parser.download_mb, parser.on_disk()
assert "semlens.parsers.builtin.model" not in sys.modules
assert PARSERS["builtin"].parse(["Ducks swim."])[0].concepts
assert not {"torch", "transformers", "huggingface_hub"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
