"""The pages on a study of 100,000 pairs, beside one of 1,000: `python -m benchmarks.pages`.

It times each page's script in CPU seconds, on the first visit and on the next. The browser's
share is left out: a page sends it at most 3,000 points a plot, however large the study.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from streamlit.testing.v1 import AppTest

from benchmarks.scale import make_pairs
from benchmarks.timing import timed
from components.shell.frame import SCRIPTS
from semlens.metrics import get_metric
from semlens.metrics.given import column_metric
from semlens.pairs import About, Dataset
from semlens.studies.running import run_study
from semlens.studies.workspace import Workspace

SIZES = (1_000, 100_000)
VISITED = ("Overview", "Disagreement", "Pair", "Phenomena", "Export")


def make_study(size: int) -> str:
    """Smatch, and two columns of noisy ratings in place of metrics that would take hours."""
    pairs, rng = make_pairs(size), np.random.default_rng(0)
    columns = [
        column_metric(f"noise {spread}", {p.id: rng.normal(p.gold or 0, spread) for p in pairs}, "")
        for spread in (1, 2)
    ]
    dataset = Dataset(About("made", "Made", scale=(0, 5)), tuple(pairs))
    return Workspace.local().add_study(run_study(dataset, [get_metric("smatch"), *columns]))


def visit(page: str, dataset: str) -> float:
    app = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=3600)
    app.query_params["dataset"] = dataset
    seconds = timed(app.switch_page(SCRIPTS[page]).run).seconds
    if app.exception:
        raise RuntimeError(app.exception[0].message)
    return seconds


def measure(dataset: str) -> None:
    """In a process of its own, so that its memory is the pages' alone."""
    for page in VISITED:
        visit(page, "probes")  # imports
    for page in VISITED:
        print(f"  {page:<13} first {visit(page, dataset):6.2f}  next {visit(page, dataset):5.2f}")
    print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["make", size]:
            print(make_study(int(size)))
        case ["measure", name]:
            measure(name)
        case _:
            for count in SIZES:
                with tempfile.TemporaryDirectory() as home:
                    os.environ["SEMLENS_HOME"] = home
                    again = [sys.executable, "-m", "benchmarks.pages"]
                    made = subprocess.check_output([*again, "make", str(count)], text=True)
                    print(f"{count:,} pairs", flush=True)
                    subprocess.run([*again, "measure", made.strip()], check=True)
