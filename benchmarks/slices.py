"""How long the slice table and finder take, and how often the finder cries wolf.

python -m benchmarks.slices
"""

import numpy as np
import pandas as pd

from benchmarks.timing import timed
from semlens.amr.alignment.aligner import align
from semlens.analysis.slices import find_slices, slice_table
from semlens.analysis.tagging import phenomena
from semlens.datasets import load_dataset

SHUFFLES = 200


def tables(name: str) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """Scores, ratings, slices and groups. The scores are Smatch's, which needs no model."""
    dataset = load_dataset(name)
    pairs = dataset.pairs
    alignments = [align(*pair.graphs) for pair in pairs]
    scores = pd.DataFrame([{"f": a.f1, "p": a.precision, "r": a.recall} for a in alignments])
    sources = pd.get_dummies([pair.source for pair in pairs])
    members = pd.DataFrame(phenomena(dataset)).join(sources)
    gold, groups = pd.Series([p.gold for p in pairs]), pd.Series([p.group for p in pairs])
    return scores, gold, members, groups


def report(name: str) -> None:
    scores, gold, members, groups = tables(name)
    table = timed(slice_table, scores, gold, members, groups).seconds
    search, real = timed(lambda: find_slices(scores, gold, members, "f", groups=groups))
    print(f"{name}: {len(gold)} pairs, {members.shape[1]} slices, {scores.shape[1]} scores")
    print(f"  table {1000 * table:.0f} ms, search of {real.tested} slices {1000 * search:.0f} ms")
    print(f"  slices found for Smatch: {len(real.found)}")
    shuffled = (
        members.iloc[np.random.default_rng(seed).permutation(len(gold))].reset_index(drop=True)
        for seed in range(SHUFFLES)
    )
    alarms = sum(not find_slices(scores, gold, m, "f", groups=groups).found.empty for m in shuffled)
    print(f"  shuffles of the tags in which any was found: {alarms} of {SHUFFLES}")


if __name__ == "__main__":
    report("sts16")
    report("probes")
