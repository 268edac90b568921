"""Taking the notebook away as one file, and bringing one in."""

import streamlit as st

from components.html.markup import notice, sentence, show, table, tag
from components.shell.public import upload_megabytes
from components.state.session import workspace
from components.your_work.note_editor import summary
from semlens import notebook
from semlens.errors import SemlensError
from semlens.notebook import Note, OnConflict

_CHOICES: dict[OnConflict, str] = {
    "keep": "Keep mine",
    "merge": "Merge: join the texts and tags, and keep my graphs",
    "replace": "Replace mine with the file's",
}
_DONE, _IMPORTS = "outcome of import", "imports so far"
_CONFLICTS_SHOWN = 50


def offer_export(count: int) -> None:
    st.download_button(
        f"Export all {count:,} notes" if count > 1 else "Export the notebook",
        workspace().export_notebook,
        "semlens-notes.json",
        "application/json",
        on_click="ignore",
        icon=":material/download:",
        disabled=not count,
    )


def offer_import() -> None:
    """Show what a file would change, and change it only on a click."""
    if done := st.session_state.pop(_DONE, None):
        notice(*done)
    # A new key empties the uploader once its file is in.
    upload = st.file_uploader(
        "Import notes",
        key=f"import-{st.session_state.get(_IMPORTS, 0)}",
        max_upload_size=upload_megabytes(),
    )
    if upload is None:
        return
    try:
        notes = notebook.read_export(upload.getvalue(), upload.name).notes
        added, unchanged, conflicts = notebook.preview_import(workspace().notebook, notes)
    except SemlensError as error:
        notice("error", str(error))
        return
    notice(
        "caution" if conflicts else "info",
        f"Notes in this file: {len(added):,} new, {len(unchanged):,} that you already have, "
        f"{len(conflicts):,} in conflict with yours.",
    )
    choice: OnConflict = "keep"
    if conflicts:
        rows = (
            [mine.place, tag("td.written", summary(mine)), tag("td.written", summary(theirs))]
            for mine, theirs in conflicts[:_CONFLICTS_SHOWN]
        )
        show(table(["Conflict", "Mine", "The file's"], rows))
        choice = st.radio("Where they differ", list(_CHOICES), format_func=_CHOICES.__getitem__)
    st.button(
        "Import",
        type="primary",
        on_click=_import,
        args=(notes, choice),
        disabled=not (added or conflicts),
    )


def _import(notes: list[Note], choice: OnConflict) -> None:
    try:
        result = notebook.import_notes(workspace().notebook, notes, choice)
    except SemlensError as error:
        st.session_state[_DONE] = "error", f"{sentence(error)} Nothing was imported."
        return
    settled = f" Conflicts: {len(result.conflicts):,} ({_CHOICES[choice].lower()})." * bool(
        result.conflicts
    )
    st.session_state[_DONE] = "info", f"Imported. New notes: {len(result.added):,}.{settled}"
    st.session_state[_IMPORTS] = st.session_state.get(_IMPORTS, 0) + 1
