"""Importing what every page needs, which a server can start on before its first visitor."""

import importlib
import threading

# Two threads that import the same packages in different orders can deadlock.
_IMPORTING = threading.Lock()


def import_core() -> None:
    with _IMPORTING:
        for module in "pandas", "semlens.server.start_up", "semlens.export.tables.report_sheets":
            importlib.import_module(module)
