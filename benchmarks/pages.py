"""The pages on a large study of made-up pairs: `python -m benchmarks.pages`.

It times each page's script by the clock, on the first visit and on the next, with the study
already open. The browser's share is left out: a page sends it at most 3,000 points a plot,
however large the study. The row `search` times the Pairs page with one new graph pattern after
another, of which the first is cold.
"""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.checkouts import Timings, option_parser, python_in
from benchmarks.scale import pairs_table

ROWS = ("Overview", "Disagreement", "Pair", "Phenomena", "Export", "search")
_STUDY = "study-made"


def make_home(home: Path, size: int, checkout: Path) -> None:
    """A home with a study of Smatch, and of two noisy ratings for metrics that would take hours."""
    table = pairs_table(size)
    rng, columns = np.random.default_rng(0), []
    for spread in 1, 2:
        table[f"noise{spread}"] = rng.normal(table["gold"], spread)
        columns += ["--metric-column", f"noise{spread}"]
    with tempfile.TemporaryDirectory() as scratch:
        file, made = Path(scratch, "made.csv"), Path(scratch, "home")
        table.to_csv(file, index=False)
        (made / "studies").mkdir(parents=True)
        command = [*python_in(checkout, SEMLENS_HOME=made), "-m", "semlens", "score", str(file)]
        command += ["--metrics", "smatch", *columns, "--scale", "0", "5"]
        command += ["--save", str(made / "studies" / f"{_STUDY}.semlens")]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        shutil.copytree(made, home)


def measure(home: Path, checkout: Path, rows: list[str]) -> dict[str, float]:
    """In a process of its own, on a copy of the home, so that nothing is left for the next."""
    with tempfile.TemporaryDirectory() as scratch:
        python = python_in(checkout, SEMLENS_HOME=shutil.copytree(home, Path(scratch, "home")))
        script = Path(__file__).with_name("page_visits.py")
        command = [*python, str(script), str(checkout), _STUDY, *rows]
        ran = subprocess.run(command, capture_output=True, text=True)
    if ran.returncode:
        raise RuntimeError(ran.stderr)
    return json.loads(ran.stdout)


def main() -> None:
    parser = option_parser(__doc__, ROWS, rounds=1)
    parser.add_argument("--pairs", nargs="+", type=int, default=[1_000, 100_000])
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the made-up studies")
    options = parser.parse_args()
    timings = Timings(options.against)
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.pairs:
            home = (options.keep or Path(scratch)) / str(size)
            if not home.exists():  # by the older checkout, whose files both can read
                make_home(home, size, timings.checkouts[-1])
            for checkout in timings.checkouts * options.rounds:
                for what, value in measure(home, checkout, options.rows).items():
                    timings.add(checkout, f"{size:,} pairs: {what}", value)
    timings.show()


if __name__ == "__main__":
    main()
