"""The registry of parsers."""

import os.path
from pathlib import Path

from semlens.base.lookup import look_up
from semlens.errors import InputError
from semlens.parsers.amrlib_models import BART_BASE, BART_LARGE, AmrlibFolder
from semlens.parsers.base import Parser
from semlens.parsers.builtin import BuiltinParser

__all__ = ["DEFAULT_PARSER", "PARSERS", "Parser", "get_parser"]

DEFAULT_PARSER = "builtin"
PARSERS: dict[str, Parser] = {
    "builtin": BuiltinParser(),
    "bart-base": BART_BASE,
    "bart-large": BART_LARGE,
}


def get_parser(name_or_folder: str = DEFAULT_PARSER) -> Parser:
    """A registered parser, or the amrlib model in a folder."""
    if name_or_folder not in PARSERS:
        folder = os.path.expanduser(name_or_folder)
        if os.path.isdir(folder):
            return AmrlibFolder(Path(folder).resolve())
        if os.path.dirname(folder):
            raise InputError("there is no such folder, so no amrlib model", source=name_or_folder)
    return look_up("parser", name_or_folder, PARSERS)
