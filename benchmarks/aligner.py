"""The exact aligner beside its peers, from PENMAN text to scores on one thread.

python -m benchmarks.aligner               needs `pip install smatchpp mip`
python -m benchmarks.aligner --no-peers    ours alone
"""

import argparse
import gc
import statistics
import tracemalloc
from collections.abc import Callable
from itertools import pairwise, starmap

import smatch

from benchmarks.hard_graphs import hard_pairs
from benchmarks.timing import timed
from semlens.amr.alignment.aligner import align
from semlens.amr.alignment.hill_climbing import hill_climb
from semlens.amr.reading import read_graph, split_blocks
from semlens.datasets import load_dataset
from semlens.datasets.sources import CorpusFile

BIO = CorpusFile("amr-world", "data/reference_amrs/amr-release-dev-bio.txt")
BIO_SAMPLE_STRIDE = 10  # the peers would take minutes on all pairs

Texts = list[tuple[str, str]]
# A pair's F score, and whether it is proven optimal.
Scorer = Callable[[str, str], tuple[float, bool]]


def ours(a: str, b: str) -> tuple[float, bool]:
    found = align(read_graph(a), read_graph(b))
    return found.f1, found.optimal


def smatch_package(a: str, b: str) -> tuple[float, bool]:
    smatch.match_triple_dict.clear()
    return smatch.compute_f(*smatch.get_amr_match(a, b))[2], False


def smatchpp_ilp() -> Scorer:
    from smatchpp import Smatchpp, solvers
    from smatchpp.formalism.generic.tools import GenericStandardizer

    measure = Smatchpp(alignmentsolver=solvers.ILP(), graph_standardizer=GenericStandardizer())

    def score(a: str, b: str) -> tuple[float, bool]:
        match, (lower, upper), _ = measure.process_pair(a, b)
        matched_a, matched_b, total_a, total_b = match["main"]
        return (matched_a + matched_b) / (total_a + total_b), lower >= upper - 1e-6

    return score


def one_line(text: str | None) -> str:
    """A graph in the only form that the smatch package reads."""
    lines = (line.strip() for line in (text or "").splitlines())
    return " ".join(line for line in lines if not line.startswith("#"))


def compare(title: str, texts: Texts, scorers: dict[str, Scorer]) -> None:
    """Time the scorers in turns of 50 pairs, so that a busy machine slows them all alike."""
    seconds = dict.fromkeys(scorers, 0.0)
    results: dict[str, list[tuple[float, bool]]] = {name: [] for name in scorers}
    for score in scorers.values():
        score(*texts[0])  # loads what it needs
    for start in range(0, len(texts), 50):
        for name, score in scorers.items():
            gc.collect()  # nobody pays for another's garbage
            turn = starmap(score, texts[start : start + 50])  # scored as it is consumed
            seconds[name] += timed(results[name].extend, turn).seconds
    sizes = [len(read_graph(text).concepts) for pair in texts for text in pair]
    print(f"\n{title}: {len(texts)} pairs; nodes: median {statistics.median(sizes):g}", end="")
    print(f", most {max(sizes)}\n{'':16}{'CPU s':>8}{'x ours':>8}{'proven':>8}{'mean F':>8}")
    for name, found in results.items():
        ratio = seconds[name] / seconds["semlens"]
        proven, mean = sum(sure for _, sure in found), statistics.fmean(f for f, _ in found)
        print(f"{name:16}{seconds[name]:8.2f}{ratio:8.1f}{proven:8}{mean:8.4f}")


def report_hill_climbing(texts: Texts) -> None:
    """Both searches on our own triples, so that the search is all that differs."""
    graphs = [(read_graph(a), read_graph(b)) for a, b in texts]
    missed = sum(hill_climb(a, b).matched < align(a, b).matched for a, b in graphs)
    print(f"Our seeded hill climbing misses the optimum on {missed} of these pairs.")


def report_limits(trace_memory: bool) -> None:
    print(f"\nAt the limits\n{'':16}{'CPU s':>8}{'found':>8}{'bound':>8}")
    for name, (a, b) in hard_pairs().items():
        seconds, found = timed(align, a, b)
        row = f"{name:16}{seconds:8.2f}{found.matched:8.0f}{found.upper_bound:8.0f}"
        if trace_memory:
            tracemalloc.start()
            align(a, b)
            row += f"{tracemalloc.get_traced_memory()[1] / 1e6:8.0f} MB"
            tracemalloc.stop()
        print(row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peers", action="store_true", help="time our aligner alone")
    parser.add_argument("--memory", action="store_true", help="also trace peak memory (slow)")
    options = parser.parse_args()
    alone: dict[str, Scorer] = {"semlens": ours}
    peers = {} if options.no_peers else {"smatch": smatch_package, "Smatch++ ILP": smatchpp_ilp()}

    sts16 = [(one_line(pair.amr_a), one_line(pair.amr_b)) for pair in load_dataset("sts16").pairs]
    bio = list(pairwise(one_line(block.text) for block in split_blocks(BIO.read())))
    gc.freeze()
    compare("sts16", sts16, alone | peers)
    if peers:
        report_hill_climbing(sts16)
        compare("Bio, sample", bio[::BIO_SAMPLE_STRIDE], alone | peers)
    compare("Bio, each graph against the next", bio, alone)
    report_limits(options.memory)


if __name__ == "__main__":
    main()
