"""Word alignment against a model-labelled sample, beside string matching; and its speed.

python -m benchmarks.word_alignment [--errors]
"""

import argparse
import csv
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import timed
from semlens.amr.graph import Edge, Graph, plain, split_sense
from semlens.amr.reading import read_graph
from semlens.amr.word_alignment import WordAlignment, align_words, split_words
from semlens.base import limits
from semlens.datasets import load_dataset

LABELS = Path(__file__).with_name("data") / "word-alignment.tsv"

Aligner = Callable[[str, Graph], WordAlignment]


class Labelled(NamedTuple):
    """A sentence and graph, with the offsets of each node's words."""

    place: str
    sentence: str
    graph: Graph
    offsets: dict[str | Edge, set[str]]


def read_sample(dataset: str) -> list[Labelled]:
    """The labelled sentences of one dataset. Every node must have a label."""
    lines = (line for line in LABELS.read_text("utf-8").splitlines() if line[0] != "#")
    labels: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(dict)
    for row in csv.DictReader(lines, delimiter="\t"):
        if row["dataset"] == dataset:
            labels[row["pair"], row["side"]][row["node"]] = set(row["words"].split()) - {"none"}
    pairs = {pair.id: pair for pair in load_dataset(dataset).pairs}
    sample = []
    for (pair, side), by_name in labels.items():
        which = "ab".index(side)
        sentence, graph = pairs[pair].sentences[which], pairs[pair].graphs[which]
        names = _node_names(graph)
        if set(names.values()) != set(by_name):
            raise SystemExit(f"{LABELS.name}: the labels of {dataset} {pair} are for another graph")
        offsets = {node: by_name[name] for node, name in names.items()}
        sample.append(Labelled(f"{dataset} {pair}{side}", sentence, graph, offsets))
    return sample


def match_strings(sentence: str, graph: Graph) -> WordAlignment:
    """The baseline: each node takes the first free word that equals its label, less the sense."""
    words = split_words(sentence)
    free = {at: word.text.lower() for at, word in enumerate(words)}
    nodes: dict[str | Edge, tuple[int, ...]] = {}
    for node in _node_names(graph):
        label = split_sense(plain(_label(node, graph)))[0]
        at = next((at for at, text in free.items() if text == label), None)
        if at is not None:
            nodes[node] = (at,)
            del free[at]
    return WordAlignment(words, nodes)


def judge(sample: list[Labelled], align: Aligner, show_errors: bool = False) -> Counter[str]:
    """Count nodes. One is right if it has a labelled word and no other, or rightly has none."""
    counts: Counter[str] = Counter()
    for place, sentence, graph, offsets in sample:
        alignment = align(sentence, graph)
        for node, wanted in offsets.items():
            words = [alignment.words[at] for at in alignment.nodes.get(node, ())]
            found = {f"{word.start}-{word.end}" for word in words}
            right = found <= wanted if found else not wanted
            counts.update(nodes=1, right=right, exact=found == wanted, wordless=not wanted)
            if show_errors and not right:
                print(f"  {place}: {_label(node, graph)} got {[word.text for word in words]}")
    return counts


def _node_names(graph: Graph) -> dict[str | Edge, str]:
    names: dict[str | Edge, str] = {variable: variable for variable in graph.concepts}
    ranks: Counter[tuple[str, str]] = Counter()
    for edge in dict.fromkeys(graph.edges):
        if edge.kind == "constant":
            ranks[edge.source, edge.role] += 1
            names[edge] = f"{edge.source} {edge.role} {ranks[edge.source, edge.role]}"
    return names


def _label(node: str | Edge, graph: Graph) -> str:
    return node.target if isinstance(node, Edge) else graph.concepts[node]


def _milliseconds(sentence: str, graph: Graph) -> float:
    return 1000 * timed(align_words, sentence, graph).seconds


def _report_speed() -> None:
    pairs = load_dataset("sts16").pairs
    inputs = [one for pair in pairs for one in zip(pair.sentences, pair.graphs, strict=True)]
    times = [_milliseconds(*one) for one in inputs]
    median, slowest = statistics.median(times), max(times)
    print(f"\n{len(times):,} sts16 sentences: median {median:.2f} ms, slowest {slowest:.1f} ms")
    branches = (
        f":op{n} (v{n} / no :polarity - :quant 1 :mod -)" for n in range(1, limits.GRAPH_NODES)
    )
    largest = read_graph(f"(a / and {' '.join(branches)})")
    repeated = ("no 1 " * limits.SENTENCE_CHARACTERS)[: limits.SENTENCE_CHARACTERS]
    print(f"At the limits, every word ambiguous: {_milliseconds(repeated, largest):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", action="store_true", help="list the nodes that are wrong")
    show_errors = parser.parse_args().errors
    samples = {dataset: read_sample(dataset) for dataset in ("sts16", "probes")}
    samples["both"] = samples["sts16"] + samples["probes"]
    for part, sample in samples.items():
        for name, align in (("semlens", align_words), ("string match", match_strings)):
            listed = show_errors and part == "both" and align is align_words
            counts = judge(sample, align, listed)
            nodes, right, exact = counts["nodes"], counts["right"], counts["exact"]
            print(
                f"{part:7}{name:13}{len(sample)} sentences, {nodes} nodes "
                f"({counts['wordless']} with no word): right {right} ({right / nodes:.1%}), "
                f"exact {exact} ({exact / nodes:.1%})"
            )
    _report_speed()


if __name__ == "__main__":
    main()
