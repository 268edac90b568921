import json
import re
import shutil

import pytest
from huggingface_hub import constants, hf_hub_download
from sentence_transformers import SentenceTransformer

from semlens.datasets import load_dataset
from semlens.errors import ModelError
from semlens.metrics import get_metric
from semlens.metrics.cross_encoder import CrossEncoder
from semlens.metrics.encoders import commits, concept_vectors, models
from semlens.metrics.encoders.commits import model_commits
from semlens.metrics.nli import Nli
from semlens.metrics.sbert import Sbert
from semlens.metrics.scoring import score_pairs
from semlens.pairs import Pair
from semlens.runtime import shipped
from tests.hub import COMMIT, files_of, own_hub, tiny_bert, tiny_embedder

PAIR = Pair("1", "The cat sleeps.", "A dog does not sleep.")
KINDS = {
    "sbert": (Sbert, ()),
    "cross-encoder": (CrossEncoder, ["LABEL_0"]),
    "nli": (Nli, ["entailment", "neutral", "contradiction"]),
}


@pytest.fixture(scope="module")
def embedder(tmp_path_factory):
    return tiny_embedder(tmp_path_factory.mktemp("embedder"))


@pytest.fixture(scope="module")
def right_cosine(embedder):
    a, b = SentenceTransformer(str(embedder)).encode(list(PAIR.sentences))
    return pytest.approx(a @ b, abs=1e-5)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with own_hub(monkeypatch, tmp_path / "hub") as hub:
        yield hub


@pytest.fixture
def model(hub, embedder, tmp_path):
    """A name on the hub that no other test has loaded."""
    name = f"maker/{tmp_path.name}"
    hub.models[name] = files_of(embedder)
    return name


def fetch_all_but_its_steps(hub, model):
    for name in hub.models[model]:
        if name != "modules.json" and "Pooling" not in name:
            hf_hub_download(model, name)


def test_a_model_that_bertscore_fetched_pools_rightly_offline(model, right_cosine, monkeypatch):
    score_pairs([PAIR], get_metric("bertscore", model=model, layer=1))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert models.on_disk(model)
    assert score_pairs([PAIR], Sbert(model))[0].value == right_cosine


@pytest.mark.parametrize("also", [[], ["modules.json"]])
def test_a_model_in_the_cache_without_its_pooling_gets_it(
    hub, model, right_cosine, also, monkeypatch
):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    fetch_all_but_its_steps(hub, model)
    for name in also:
        hf_hub_download(model, name)
    assert not models.on_disk(model)
    assert score_pairs([PAIR], Sbert(model))[0].value == right_cosine


def test_offline_its_pooling_is_not_guessed_and_bertscore_still_runs(hub, model, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    fetch_all_but_its_steps(hub, model)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match=r"could not load .* the network"):
        score_pairs([PAIR], Sbert(model))
    assert score_pairs([PAIR], get_metric("bertscore", model=model, layer=1))[0].value


def test_mean_pooling_would_give_another_cosine(embedder, right_cosine, tmp_path):
    bare = shutil.copytree(embedder, tmp_path / "bare", ignore=lambda *_: ["modules.json"])
    assert Sbert(str(bare)).score([PAIR])[0].value != right_cosine


def test_a_model_that_the_hub_lacks_is_named(hub):
    with pytest.raises(ModelError, match=r"could not load maker/absent: .*Check its name"):
        score_pairs([PAIR], Sbert("maker/absent"))


@pytest.mark.parametrize(("right", "wrong"), [(a, b) for a in KINDS for b in KINDS if a != b])
def test_a_model_of_the_wrong_kind_is_refused_with_the_right_metric(right, wrong, tmp_path):
    folder = str(tiny_bert(tmp_path / "model", KINDS[right][1]))
    with pytest.raises(ModelError, match=re.escape(f"Use the metric {right}:{folder}")):
        KINDS[wrong][0](folder).score([PAIR])


@pytest.mark.parametrize("kind", KINDS)
def test_a_classifier_of_other_labels_is_refused_with_them(kind, tmp_path):
    folder = str(tiny_bert(tmp_path / "model", ["NEGATIVE", "POSITIVE"]))
    with pytest.raises(ModelError, match="a classifier with the labels negative, positive, not a"):
        KINDS[kind][0](folder).score([PAIR])


def test_a_sparse_encoder_is_not_run_as_a_dense_one(embedder, tmp_path):
    folder = shutil.copytree(embedder, tmp_path / "sparse")
    (folder / "config_sentence_transformers.json").write_text('{"model_type": "SparseEncoder"}')
    with pytest.raises(ModelError, match="is a SparseEncoder, not an embedding model"):
        Sbert(str(folder)).score([PAIR])


def test_more_concepts_than_are_kept_all_get_their_vectors(tmp_path, monkeypatch):
    monkeypatch.setattr(concept_vectors, "MOST_KEPT", 2)
    file = tmp_path / "vectors.txt"
    file.write_text("owl 1 0\nhen 0 1\nfox 0 -2\n")
    for _ in range(2):
        found = concept_vectors.concept_vectors(str(file), ["owl", "hen", "fox"])
        assert [vector.tolist() for vector in found.values()] == [[1, 0], [0, 1], [0, -1]]
    assert len(concept_vectors._known(models.identity(str(file)))) == 2


def test_the_commit_of_a_model_that_ran_here_is_the_hubs(model, embedder):
    score_pairs([PAIR], Sbert(model))
    assert model_commits(Sbert(model), [PAIR]) == {model: COMMIT}
    assert model_commits(Sbert(str(embedder)), [PAIR]) == {}


def test_shipped_scores_keep_their_commit_whatever_is_on_disk(hub, embedder):
    probes = load_dataset("probes").pairs
    ours = json.loads(shipped.results(commits.SIGNATURE)[commits.commit_key(models.MPNET)])
    assert model_commits(Sbert(), probes) == {models.MPNET: ours}
    hub.models[models.MPNET] = files_of(embedder)
    models.fetch_weights(models.MPNET)
    assert model_commits(Sbert(), probes) == {models.MPNET: ours} != {models.MPNET: COMMIT}
    assert model_commits(Sbert(), [*probes, PAIR]) == {}
