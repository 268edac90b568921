import pytest

from semlens.amr.word_alignment import align_words
from semlens.datasets import load_dataset
from semlens.datasets.corpora import bamboo

pytestmark = pytest.mark.corpus


@pytest.mark.parametrize(("name", "size"), [("stsb", 1379), ("sick", 4927), ("para", 1725)])
def test_each_graph_belongs_to_its_sentence(name, size):
    dataset = load_dataset(name)
    ratings = [pair.gold for pair in dataset.pairs]
    assert (len(ratings), (min(ratings), max(ratings))) == (size, dataset.about.scale)
    for pair in dataset.pairs[0], dataset.pairs[-1]:
        for sentence, graph in zip(pair.sentences, pair.graphs, strict=True):
            assert len(align_words(sentence, graph).nodes) > 0.7 * len(graph.concepts)


def test_role_confusion_pairs_each_original_with_its_foil():
    contests = bamboo.role_confusion("stsb", "test")
    assert len(contests) == 79
    assert all(
        original.amr_a == foil.amr_a or original.amr_b == foil.amr_b for original, foil in contests
    )
