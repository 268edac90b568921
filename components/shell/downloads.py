"""Tables and figures, with the files that they can be taken away as."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from components.html.markup import show
from components.shell.table_reading import read_sheet
from components.shell.tables import drawn
from semlens.export.tables.sheets import FORMATS, Sheet, render

_TABLE_FORMATS = ("csv", "markdown", "latex")
Make = Callable[[], str | bytes]


def show_sheet(sheet: Sheet, name: str = "", whole: Callable[[], Sheet] | None = None) -> None:
    """A table with its Download menu.

    Its files are called by `name`, or else its title, which no other table of the page may have.
    Where the page shows only some of the rows, `whole` gives all of them for the files.
    """
    show_table(name or sheet.title, drawn(sheet), whole or (lambda: sheet))


def show_table(title: str, table: Markup, sheet: Callable[[], Sheet] | None = None) -> None:
    """Without a `sheet` of its own, a table is saved as it reads on the page."""
    make = sheet or partial(read_sheet, title, table)

    def file(format_: str) -> str:
        # The mark makes Excel read the file as UTF-8.
        return "\ufeff" * (format_ == "csv") + render(make(), format_)

    with st.container(key=f"table-{_slug(title)}", gap=None):
        show(table)
        if "<table" in table:
            offer_files(
                title,
                {
                    FORMATS[f].title: (FORMATS[f].extension, partial(file, f))
                    for f in _TABLE_FORMATS
                },
            )


def offer_files(title: str, files: Mapping[str, tuple[str, Make]], label: str = "Download") -> None:
    """A menu of files by label, each with its ending. A file is made only when it is asked for."""
    slug = _slug(title)
    with st.popover(label, type="tertiary", icon=":material/download:", key=f"download-{slug}"):
        for name, (ending, make) in files.items():
            st.download_button(
                name,
                make,
                f"{slug}.{ending}",
                key=f"file-{slug}-{ending}",
                on_click="ignore",
                width="stretch",
            )


def file_buttons(stem: str, files: Sequence[tuple[str, str, Make]]) -> None:
    """A row of buttons, each with its label and ending."""
    with st.container(horizontal=True):
        for label, ending, make in files:
            st.download_button(
                label,
                make,
                f"{_slug(stem)}.{ending}",
                on_click="ignore",
                icon=":material/download:",
            )


def _slug(title: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:60] or "semlens"
