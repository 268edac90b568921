"""Timing this checkout of semlens side by side with another, such as the last release."""

import argparse
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from semlens.datasets import load_dataset

HERE = Path(__file__).parents[1]
ONE_THREAD = {"OMP_NUM_THREADS": "1"}
_THREAD_VARIABLES = ("OMP_", "GOMP_", "KMP_", "OPENBLAS_", "MKL_")


def option_parser(doc: str | None, rows: Sequence[str], rounds: int) -> argparse.ArgumentParser:
    """The options that every side-by-side benchmark has."""
    parser = argparse.ArgumentParser(
        description=doc, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows, help="what to measure")
    parser.add_argument("--rounds", type=int, default=rounds, help="the median of these is given")
    parser.add_argument(
        "--against",
        type=lambda folder: Path(folder).resolve(strict=True),
        metavar="CHECKOUT",
        help="another checkout, which takes turns with this one",
    )
    return parser


def python_in(checkout: Path, **variables: object) -> list[str]:
    """The start of a command that runs a checkout's code, with no thread variable but these."""
    unset = [f"-u{name}" for name in os.environ if name.startswith(_THREAD_VARIABLES)]
    given = [f"{name}={value}" for name, value in {"PYTHONPATH": checkout, **variables}.items()]
    return ["env", "-uPYTHONDONTWRITEBYTECODE", *unset, *given, sys.executable, "-P"]


def news_pairs(count: int) -> list[tuple[str, str]]:
    """Pairs of `para`, turned round so that no score of theirs is shipped."""
    return [(b, a) for a, b in (pair.sentences for pair in load_dataset("para").pairs[:count])]


@contextmanager
def busy_cores() -> Iterator[None]:
    """A process that never rests for each core."""
    loop = [sys.executable, "-c", "while True: pass"]
    processes = [subprocess.Popen(loop) for _ in range(os.cpu_count() or 1)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


class Timings:
    """Measurements by what was measured, in this checkout and in the one it runs `against`."""

    def __init__(self, against: Path | None) -> None:
        self.checkouts = [HERE, against] if against and against != HERE else [HERE]
        self._taken: dict[str, dict[Path, list[float]]] = defaultdict(lambda: defaultdict(list))

    def add(self, checkout: Path, what: str, value: float) -> None:
        """Note a measurement, and say it at once, for a run that is cut short."""
        self._taken[what][checkout].append(value)
        print(f"{checkout.name}: {what}: {value:,.3f}", file=sys.stderr, flush=True)

    def show(self) -> None:
        """Print each median, with the other checkout's and their ratio."""
        width = max(map(len, self._taken), default=0)
        print(f"{'':{width}}{'here':>10}{'other':>10}{'ratio':>8}")
        for what, taken in self._taken.items():
            medians = [median(taken[each]) if taken[each] else None for each in self.checkouts]
            line = "".join(f"{'' if each is None else f'{each:,.3f}':>10}" for each in medians)
            if len(medians) == 2 and medians[0] and medians[1]:
                line += f"{medians[0] / medians[1]:8.3f}"
            print(f"{what:{width}}{line}", flush=True)
