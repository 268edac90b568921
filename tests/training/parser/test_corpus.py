import pytest

from semlens.amr.reading import read_graphs
from semlens.datasets import load_dataset
from training.parser import corpus

HELD_OUT = corpus.HeldOut(["The old heron didn't see the eel in the pond today."])


@pytest.mark.parametrize(
    "sentence",
    [
        "the old heron did n't see the eel in the pond today",
        "The heron didn't see the eel in the pond today!",
    ],
)
def test_a_copy_or_near_copy_is_held_out(sentence):
    assert sentence in HELD_OUT


def test_another_sentence_on_the_topic_is_not():
    assert "The eel saw the heron." not in HELD_OUT


def test_every_written_graph_reads():
    texts = (path.read_text("utf-8") for path in corpus.WRITTEN.glob("*.amr"))
    assert sum("snt" in graph.metadata for text in texts for graph in read_graphs(text)) == 3686


@pytest.mark.corpus
def test_every_sentence_of_the_probes_is_kept_from_training():
    probes = {sentence for pair in load_dataset("probes").pairs for sentence in pair.sentences}
    assert probes <= set(corpus.test_sentences())


@pytest.mark.corpus
def test_no_scored_sentence_is_learned():
    pairs = [*load_dataset("sts16").pairs, *load_dataset("probes").pairs]
    pairs += [
        pair for name in ("sts3k", "semantoneg", "demetr") for pair in load_dataset(name).pairs
    ]
    prince = [example.sentence for example in corpus.prince_test()]
    bio = [example.sentence for split in ("dev", "test") for example in corpus.bio(split)]
    scored = {corpus.key(s) for s in (*prince, *bio, *(s for p in pairs for s in p.sentences))}
    train, dev = ({corpus.key(each.sentence) for each in split} for split in corpus.load_splits())
    assert (len(prince), len(bio), len(train) > 30_000) == (143, 1000, True)
    assert not scored & (train | dev)
    assert not train & dev
