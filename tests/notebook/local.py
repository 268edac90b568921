from semlens.base import paths
from semlens.notebook import FileNotebook


def notebook():
    """The notebook in the test's SEMLENS_HOME, opened afresh."""
    return FileNotebook(paths.home() / "notebook.sqlite")
