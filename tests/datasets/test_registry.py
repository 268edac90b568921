import pytest

from semlens.datasets import DATASETS, load_dataset
from semlens.errors import InputError

NAMES = [
    pytest.param(name, marks=[pytest.mark.corpus] if corpus.files else [])
    for name, corpus in DATASETS.items()
]


@pytest.mark.parametrize("name", DATASETS)
def test_a_dataset_states_its_provenance_before_it_is_downloaded(name):
    about = DATASETS[name].about
    assert about.name == name
    assert all([about.title, about.summary, about.licence, about.citation])
    assert bool(about.rated_by) == bool(about.scale)


@pytest.mark.parametrize("name", NAMES)
def test_every_pair_can_be_scored(name):
    dataset = load_dataset(name)
    scale = dataset.about.scale
    assert DATASETS[name].has_sets == any(pair.meaning for pair in dataset.pairs)
    assert len({pair.id for pair in dataset.pairs}) == len(dataset.pairs) > 0
    for pair in dataset.pairs:
        assert all(sentence == sentence.strip() for sentence in pair.sentences), pair.id
        assert scale[0] <= pair.gold <= scale[1] if scale else pair.meaning, pair.id
        assert pair.graph_problem or not any(graph.metadata for graph in pair.graphs), pair.id


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'sts16'"):
        load_dataset("STS-16")
