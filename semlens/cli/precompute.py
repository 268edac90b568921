"""`semlens precompute`."""

from pathlib import Path
from typing import Annotated

import typer

from semlens.cli.scoring import workspace
from semlens.cli.terminal import progress_bar, say


def precompute(
    datasets: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="By default, the shipped folder.")
    ] = None,
) -> None:
    """Write the scores that the dashboard opens with. Valid stored ones are reused."""
    from semlens.base.lookup import look_up
    from semlens.datasets import DATASETS
    from semlens.reports import precompute
    from semlens.runtime import shipped

    folder, cache = out or shipped.folder(), workspace().cache
    for corpus in [look_up("dataset", name, DATASETS) for name in datasets or DATASETS]:
        with progress_bar() as progress:
            precompute.precompute(corpus.load(progress, cache), folder, cache, progress)
        say(f"wrote {folder / corpus.about.name}")
