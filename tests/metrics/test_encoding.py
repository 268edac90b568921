import random
import sys
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

import cloudpickle
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.base.progress import silent
from semlens.metrics import get_metric
from semlens.metrics.base import Score
from semlens.metrics.encoders import encoding, models
from semlens.metrics.encoders.concept_vectors import _known, concept_vectors
from semlens.metrics.scoring import score_pairs
from semlens.pairs import Pair
from semlens.runtime import batching
from semlens.runtime.cache import NO_CACHE

SENTENCES = [f"{count} owls {verb}." for count in (2, 3, 40) for verb in ("hunt", "sleep by day")]
ALL_PAIRS = [Pair(str(n), *both) for n, both in enumerate(combinations(SENTENCES, 2))]


@dataclass(frozen=True)
class Numbers(encoding.EncodingMetric):
    """A sentence is a number, and a score spells out both of its pair's."""

    name = title = signature = "numbers"
    calls: list = field(default_factory=list)

    def encode(self, texts):
        self.calls.append(texts)
        return [int(text) for text in texts]

    def compare(self, a, b):
        return Score(1000 * a + b)

    def encoded_bytes(self, text):
        return 1

    def explain(self, pair):
        raise NotImplementedError


def measured(links, metric):
    pairs = [Pair(str(n), str(a), f" {b}") for n, (a, b) in enumerate(links)]
    found = {}
    metric.measure_in_batches(
        pairs, lambda some, scores: found.update(zip(some, scores, strict=True)), NO_CACHE, silent
    )
    assert [found[pair].value for pair in pairs] == [1000 * a + b for a, b in links]
    return Counter(text for call in metric.calls for text in call)


@pytest.fixture(autouse=True, scope="module")
def small_batches():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoding, "BATCH_CHARACTERS", 20)
        yield


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=80))
def test_each_sentence_is_encoded_once(links):
    assert set(measured(links, Numbers()).values()) <= {1}


def test_a_shuffled_chain_needs_little_memory(monkeypatch):
    monkeypatch.setattr(encoding, "KEPT_BYTES", 2)
    links = random.Random(0).sample([(n, n + 1) for n in range(300)], 300)
    assert set(measured(links, Numbers()).values()) == {1}


def test_what_does_not_fit_in_memory_is_encoded_again(monkeypatch):
    monkeypatch.setattr(encoding, "KEPT_BYTES", 3)
    assert max(measured(list(combinations(range(20), 2)), Numbers()).values()) > 1


def test_several_jobs_encode_each_sentence_once(tmp_path):
    class Logged(Numbers):
        def encode(self, texts):
            with (tmp_path / "log").open("a") as log:
                log.write("".join(f"{text} " for text in texts))
            return super().encode(texts)

    cloudpickle.register_pickle_by_value(sys.modules[__name__])  # workers can't import it
    with batching.using(2):
        measured(list(combinations(range(20), 2)), Logged())
    assert sorted(map(int, (tmp_path / "log").read_text().split())) == list(range(20))


def test_a_resumed_run_repeats_the_batches_that_were_left():
    links = [(n, n + 500) for n in range(100)]
    whole, resumed = Numbers(), Numbers()
    measured(links, whole)
    done = {int(text) for call in whole.calls[:5] for text in call}
    measured([link for link in links if link[0] not in done], resumed)
    assert sorted(resumed.calls) == sorted(whole.calls[5:])


@pytest.mark.parametrize(
    ("metric", "network"),
    [
        (get_metric("sbert", model=models.MINILM), lambda: models.sentence_encoder(models.MINILM)),
        (
            get_metric("bertscore", model=models.MINILM, layer=2, idf=True),
            lambda: models.token_encoder(models.MINILM, 2),
        ),
    ],
    ids=["sbert", "bertscore"],
)
def test_a_model_sees_each_sentence_once(metric, network):
    rows = []
    lookup = next(m for name, m in network().named_modules() if name.endswith("word_embeddings"))
    with lookup.register_forward_hook(lambda _, inputs, output: rows.append(len(output))):
        scores = score_pairs(ALL_PAIRS, metric)
    assert sum(rows) == len(SENTENCES)
    at_once = [score.value for score in metric.score(ALL_PAIRS)]
    assert [score.value for score in scores] == pytest.approx(at_once, abs=2e-6)


def test_a_concept_has_the_same_vector_in_any_batch():
    _known.cache_clear()
    alone = concept_vectors(models.MINILM, ["owl"])["owl"]
    _known.cache_clear()
    crowd = ["owl", "have-degree-of-resemblance", *map(str, range(40))]
    assert np.array_equal(concept_vectors(models.MINILM, crowd)["owl"], alone)
