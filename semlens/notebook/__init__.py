"""The analyst's notebook: notes, tags and corrected graphs, kept between runs."""

from semlens.notebook.exchange import export_notes, read_export
from semlens.notebook.importing import ImportResult, OnConflict, import_notes, preview_import
from semlens.notebook.notes import Note, corrected
from semlens.notebook.store import FileNotebook, MemoryNotebook, Notebook, NoteConflict

__all__ = [
    "FileNotebook",
    "ImportResult",
    "MemoryNotebook",
    "Note",
    "NoteConflict",
    "Notebook",
    "OnConflict",
    "corrected",
    "export_notes",
    "import_notes",
    "preview_import",
    "read_export",
]
