import random

import pytest
import torch

from semlens.datasets import load_dataset
from semlens.datasets.corpora import bamboo
from semlens.metrics.encoders.concept_vectors import concept_vectors
from semlens.metrics.lens.metric import VECTORS, Scorer
from semlens.metrics.lens.model import Model
from semlens.pairs import Pair
from training.lens import corpus, train
from training.lens.foils import foil_of
from training.lens.network import Network

EXAMPLES = train.examples_of("stsb", load_dataset("probes").pairs[:70])
PENALTIES = train.penalties_of(train.CONTRAST_PENALTY)


def test_the_trained_sums_are_those_of_the_product(tmp_path):
    graphs = [parts for a, b, _ in EXAMPLES for parts in (a, b)]
    vectors = concept_vectors(VECTORS, {node.label for g in graphs for node in g.nodes})
    torch.manual_seed(0)
    network = Network(vectors, train.vocabulary_of(graphs)).eval()
    for weight in network.parameters():
        weight.data += 0.03 * torch.randn_like(weight)
    (tmp_path / "model").write_bytes(network.export(PENALTIES).to_bytes())
    pairs = [(a, b) for a, b, _ in EXAMPLES]
    shipped = [each.score for each in Scorer(Model.read(tmp_path / "model")).of_parts(pairs)]
    assert network(pairs, PENALTIES).tolist() == pytest.approx(shipped, abs=0.003)


def test_training_repeats():
    first, second = (train.fit({"stsb": EXAMPLES}, PENALTIES).to_bytes() for _ in range(2))
    assert first == second


def test_a_foil_keeps_the_labels_and_moves_edges():
    parts = EXAMPLES[0].a
    foil = foil_of(parts, random.Random(0))
    assert [node.label for node in foil.nodes] == [node.label for node in parts.nodes]
    assert {link[:3] for link in foil.links} != {link[:3] for link in parts.links}


@pytest.mark.corpus
def test_what_we_report_on_is_kept_out_however_it_is_written():
    a, b = load_dataset("sick").pairs[0].sentences
    assert corpus.is_reported(Pair("", f" {b.upper()}!", a))
    assert corpus.is_reported(Pair("", "Anything.", load_dataset("sts16").pairs[5].sentence_b))
    assert not corpus.is_reported(Pair("", a, "Anything."))
    assert len(corpus.rated("para", "dev")) < len(bamboo.corpus("para", "dev").load().pairs)
