"""lensmatch on the test data, its ablations and its speed: `python -m benchmarks.lensmatch`.

An ablation leaves something out of the trained metric, and does not train it again. To compare
a candidate trained with other penalties, name its file.
"""

import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from scipy.stats import spearmanr

from benchmarks.bamboo import twelve
from benchmarks.timing import timed
from semlens.amr.parts import parts_of
from semlens.datasets import load_dataset
from semlens.metrics import get_metric
from semlens.metrics.lens.account import Account
from semlens.metrics.lens.metric import Scorer, shipped_scorer
from semlens.metrics.lens.model import Model
from semlens.pairs import Pair
from semlens.parsers import get_parser
from semlens.parsers.parsing import with_graphs
from semlens.studies.workspace import Workspace
from training.lens.measures import Scoring, paraphrase_contests, win_rate

REPEATS = 5


class Ablations:
    """Each pair's account is worked out once, and penalties are then struck from it."""

    def __init__(self, scorer: Scorer, edges: bool = True) -> None:
        self._scorer, self._edges = scorer, edges
        self._accounts: dict[Pair, Account] = {}

    def scores(self, without: Collection[str], pairs: Sequence[Pair]) -> list[float]:
        new = [pair for pair in pairs if pair not in self._accounts]
        parts = [(parts_of(a), parts_of(b)) for a, b in (pair.graphs for pair in new)]
        if not self._edges:
            parts = [(a._replace(links=()), b._replace(links=())) for a, b in parts]
        self._accounts.update(zip(new, self._scorer.of_parts(parts), strict=True))
        return [
            Account(rows, [each for each in penalties if each[0] not in without]).score
            for rows, penalties in map(self._accounts.__getitem__, pairs)
        ]


def report(title: str, score: Scoring) -> None:
    sts16, figures = load_dataset("sts16").pairs, twelve(score)
    typed = [replace(pair, amr_a=None, amr_b=None) for pair in load_dataset("probes").pairs]
    contests = paraphrase_contests(with_graphs(typed, get_parser(), Workspace.local().cache))
    wins = ", ".join(f"{kind} {win_rate(score, each):.0%}" for kind, each in contests.items())
    print(
        f"{title:26}sts16 {spearmanr(score(sts16), [pair.gold for pair in sts16])[0]:.3f}  "
        f"BAMBOO {fmean(figures):.1f}, roles {fmean(figures[9:]):.1f}%  paraphrase above {wins}",
        flush=True,
    )


def time_beside_s2match() -> None:
    """In turns, with the concept vectors cached by a first run. Reading the graphs is included."""
    pairs = load_dataset("sts16").pairs
    seconds: dict[str, list[float]] = {"lensmatch": [], "s2match": []}
    for _ in range(REPEATS + 1):
        for name, taken in seconds.items():
            taken.append(timed(get_metric(name).measure_all, pairs).seconds)
    for name, taken in seconds.items():
        print(f"{name}: {1000 * min(taken[1:]) / len(pairs):.2f} ms a pair")


if __name__ == "__main__":
    whole = Ablations(shipped_scorer())
    report("lensmatch", partial(whole.scores, ()))
    names = list(shipped_scorer().model.penalties)
    for name in names:
        report(f"without {name}", partial(whole.scores, [name]))
    report("without any penalty", partial(whole.scores, names))
    report("without edges", partial(Ablations(shipped_scorer(), edges=False).scores, ()))
    for path in map(Path, sys.argv[1:]):
        report(path.stem, partial(Ablations(Scorer(Model.read(path))).scores, ()))
    time_beside_s2match()
