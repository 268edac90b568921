"""The paper's four metrics on sts16, beside the plain libraries: `python -m benchmarks.scoring`.

Both sides use the same models on one thread, and nothing stored. The times are CPU seconds,
with loading, and on our side with saving each batch.
S²match has no package, so the plain side runs smatch's search in its place.
"""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import bert_score
import numpy as np
import smatch
import torch
from sentence_transformers import SentenceTransformer

from benchmarks.timing import timed
from semlens.amr.graph import split_sense
from semlens.datasets import load_dataset
from semlens.metrics import get_metric
from semlens.metrics.encoders import models
from semlens.metrics.scoring import score_pairs, stored_scores
from semlens.pairs import Pair
from semlens.studies.workspace import Workspace


def plain_smatch(pairs: Sequence[Pair]) -> list[float]:
    scores = []
    for pair in pairs:
        smatch.match_triple_dict.clear()
        a, b = (" ".join(str(text).split()) for text in (pair.amr_a, pair.amr_b))
        scores.append(smatch.compute_f(*smatch.get_amr_match(a, b))[2])
    return scores


def plain_s2match(pairs: Sequence[Pair]) -> None:
    graphs = [graph for pair in pairs for graph in pair.graphs]
    lemmas = {split_sense(concept)[0] for graph in graphs for concept in graph.concepts.values()}
    SentenceTransformer(models.MINILM).encode(sorted(lemmas))
    plain_smatch(pairs)


def plain_sbert(pairs: Sequence[Pair]) -> list[float]:
    model = SentenceTransformer(models.MPNET)
    a, b = (model.encode([pair.sentences[side] for pair in pairs]) for side in (0, 1))
    return model.similarity_pairwise(a, b).tolist()


def plain_bertscore(pairs: Sequence[Pair]) -> list[float]:
    a, b = ([pair.sentences[side] for pair in pairs] for side in (0, 1))
    return bert_score.score(a, b, model_type=models.ROBERTA_LARGE, num_layers=17)[2].tolist()


PLAIN: dict[str, Callable[[Sequence[Pair]], list[float] | None]] = {
    "smatch": plain_smatch,
    "s2match": plain_s2match,
    "sbert": plain_sbert,
    "bertscore": plain_bertscore,
}


@contextmanager
def nothing_stored() -> Iterator[None]:
    with (
        tempfile.TemporaryDirectory() as empty,
        mock.patch.dict(os.environ, SEMLENS_HOME=empty),
        mock.patch("semlens.runtime.shipped.folder", lambda: Path(empty)),
    ):
        yield


def largest_gap(found: Sequence[float | None], expected: object) -> float:
    return float(np.abs(np.array(found, float) - np.array(expected, float)).max())


def main() -> None:
    torch.set_num_threads(1)
    pairs, totals = load_dataset("sts16").pairs, np.zeros(2)
    for name, plain in PLAIN.items():
        metric = get_metric(name)
        theirs, plain_scores = timed(plain, pairs)
        with nothing_stored():
            ours, scores = timed(score_pairs, pairs, metric, Workspace.local().cache)
        totals += ours, theirs
        # Of the plain libraries only one is right by default: smatch misses optima, and
        # bert-score loses the prefix space. The tests hold our stored scores to the right values.
        reference = (
            plain_scores if name == "sbert" else [s.value for s in stored_scores(pairs, metric)]
        )
        gap = largest_gap([score.value for score in scores], reference)
        print(
            f"{name:10} ours {ours:6.1f} s  plain {theirs:6.1f} s  largest gap {gap:.6f}",
            flush=True,
        )
    print(
        f"All four: {totals[0]:.0f} s against {totals[1]:.0f} s, "
        f"{totals[1] / totals[0]:.2f} times as fast"
    )


if __name__ == "__main__":
    main()
