"""The parser's training, dev and test sentences, and what is kept out of training."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from semlens.amr.graph import Graph
from semlens.amr.reading import read_graph, read_graphs, split_blocks
from semlens.base import paths
from semlens.datasets import DATASETS
from semlens.datasets.sources import CorpusFile
from semlens.errors import PenmanError

WRITTEN = Path(__file__).with_name("written")
SILVER = ("sts", "sick", "para")
NEAR_COPY = 0.8  # the share of words in common from which two sentences count as one
LAST_PRINCE_DEV = 145  # the customary dev split of The Little Prince
ONE_IN_DEV = {"written": 20, "sts": 80}


class Example(NamedTuple):
    source: str
    sentence: str
    graph: Graph


def words(sentence: str) -> list[str]:
    return re.findall(r"[^\W_]+", sentence.lower())


def key(sentence: str) -> str:
    """A sentence without its case, punctuation and spacing."""
    return "".join(words(sentence))


class HeldOut:
    """Sentences that must not be learned, nor anything nearly the same."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self.keys: set[str] = set()
        self.by_word: dict[str, list[frozenset[str]]] = defaultdict(list)
        for sentence in sentences:
            self.keys.add(key(sentence))
            bag = frozenset(words(sentence))
            for word in bag:
                self.by_word[word].append(bag)

    def __contains__(self, sentence: str) -> bool:
        if key(sentence) in self.keys:
            return True
        bag = frozenset(words(sentence))
        # A near copy lacks at most a fifth of the words, so it has one of the rarest.
        rarest = sorted(bag, key=lambda word: len(self.by_word[word]))[: len(bag) // 5 + 1]
        return any(
            len(bag & other) >= NEAR_COPY * len(bag | other)
            for word in rarest
            for other in self.by_word[word]
        )


def _examples(source: str, text: str) -> Iterator[Example]:
    for block in split_blocks(text):
        with suppress(PenmanError):  # a few of the machine-made graphs are malformed
            graph = read_graph(block.text)
            if graph.metadata.get("snt"):
                yield Example(source, graph.metadata["snt"], graph)


def _prince(name: str) -> list[Example]:
    text = CorpusFile("amr-world", f"data/reference_amrs/amr-bank-struct-{name}.txt").read()
    return list(_examples("prince", text))


def prince_test() -> list[Example]:
    """The Little Prince test split, with the graphs of release 3.0."""
    ids = {example.graph.metadata["id"] for example in _prince("v1.6-test")}
    return [example for example in _prince("v3.0") if example.graph.metadata["id"] in ids]


def bio(split: str) -> list[Example]:
    """The Bio corpus's dev or test set. No choice may rest on either."""
    text = CorpusFile("amr-world", f"data/reference_amrs/amr-release-{split}-bio.txt").read()
    return list(_examples("bio", text))


def test_sentences() -> list[str]:
    """Every sentence that the parser, or a metric that reads its graphs, is scored on."""
    sentences = [example.sentence for example in (*prince_test(), *bio("dev"), *bio("test"))]
    for name in ("sts3k", "semantoneg", "demetr"):
        pairs = replace(DATASETS[name], parsed=False).load().pairs
        sentences += sorted({sentence for pair in pairs for sentence in pair.sentences})
    for name in ("texts1.txt", "texts2.txt"):
        sentences += CorpusFile("leung", name).read().splitlines()
    for path in (paths.PACKAGE / "datasets" / "corpora" / "probe_sets").glob("*.amr"):
        sentences += [graph.metadata["snt"] for graph in read_graphs(path.read_text("utf-8"))]
    return sentences


def _everything() -> Iterator[Example]:
    """The better graphs first, since a sentence keeps the first graph found."""
    yield from _prince("v3.0")
    yield from _examples("qald", CorpusFile("qald", "qald-9-amr/qald-9-amr-train.txt").read())
    for line in CorpusFile("massive", "data/massive_amr.jsonl").read().splitlines():
        row = json.loads(line)
        yield from _examples("massive", f"# ::snt {row['utt']}\n{row['raw_amr']}")
    for corpus in SILVER:
        for split in ("train", "dev", "test"):
            for side in ("src", "tgt"):
                text = CorpusFile("bamboo", f"{corpus}/main/{side}.{split}.amr").read()
                yield from _examples(corpus, text)
    for path in sorted(WRITTEN.glob("*.amr")):
        yield from _examples("written", path.read_text("utf-8"))


def _is_dev(example: Example) -> bool:
    if example.source == "prince":
        return int(example.graph.metadata["id"].rpartition(".")[2]) <= LAST_PRINCE_DEV
    one_in = ONE_IN_DEV.get(example.source)
    return one_in is not None and zlib.crc32(key(example.sentence).encode()) % one_in == 0


def load_splits() -> tuple[list[Example], list[Example]]:
    """Training and dev examples. Neither holds a test sentence or a near copy of one."""
    tested = HeldOut(test_sentences())
    distinct: dict[str, Example] = {}
    for example in _everything():
        distinct.setdefault(key(example.sentence), example)
    usable = [example for example in distinct.values() if example.sentence not in tested]
    dev = [example for example in usable if _is_dev(example)]
    in_dev = HeldOut(example.sentence for example in dev)
    return [example for example in usable if example.sentence not in in_dev], dev
