from dataclasses import replace

import pytest
import sentence_transformers

from semlens.datasets import DATASETS
from semlens.metrics import cross_encoder
from semlens.metrics.cross_encoder import CrossEncoder
from semlens.metrics.encoders import models
from semlens.metrics.scoring import score_pairs
from semlens.pairs import About, Pair
from tests.hub import tiny_bert

SENTENCES = [
    ("The owl caught a mouse.", "A mouse was caught by the owl."),
    ("A mouse was caught by the owl.", "The owl caught a mouse."),
    ("The shop is open.", "The shop is not open on Sundays, nor on any public holiday."),
    ("Rain.", "Our ferry leaves at six."),
]
PAIRS = [Pair(str(n), *two) for n, two in enumerate(SENTENCES)]


def test_scores_are_those_of_the_library():
    expected = sentence_transformers.CrossEncoder(models.STSB_ROBERTA).predict(SENTENCES)
    ours = [score.value for score in score_pairs(PAIRS, CrossEncoder())]
    assert ours == pytest.approx(expected.tolist(), abs=1e-5)
    assert ours[0] > 0.9 > 0.1 > ours[3]


def test_a_model_whose_default_is_a_logit_also_scores_from_0_to_1(tmp_path):
    folder = tiny_bert(tmp_path / "ranker", ["LABEL_0"])
    squashed = sentence_transformers.CrossEncoder(str(folder)).predict(SENTENCES).tolist()
    config = folder / "config.json"
    raw = '{"sbert_ce_default_activation_function": "torch.nn.modules.linear.Identity",'
    config.write_text(config.read_text().replace("{", raw, 1))
    scores = CrossEncoder(str(folder)).score(PAIRS)
    assert [score.value for score in scores] == pytest.approx(squashed, abs=1e-5)


def test_sentences_that_fit_only_one_at_a_time_are_flagged(tmp_path):
    metric = CrossEncoder(str(tiny_bert(tmp_path / "short", ["LABEL_0"])))
    fitting, cut = metric.score([Pair(str(n), "owl " * n, "cat " * 15) for n in (14, 15)])
    assert (fitting.caution, cut.value is None) == ("", False)
    assert cut.caution.endswith("truncated at the model's limit of 32 tokens")


@pytest.mark.parametrize("name", cross_encoder._OVERLAPS)
def test_the_overlap_with_stsb_is_said_on_a_dataset_and_on_a_saved_study_of_it(name):
    about = DATASETS[name].about
    assert "learned from STS-B" in CrossEncoder().caveat(about)
    assert "learned from STS-B" in CrossEncoder().caveat(replace(about, name="mine", corpus=name))
    assert not CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2").caveat(about)


def test_no_overlap_is_claimed_for_other_pairs():
    assert not CrossEncoder().caveat(DATASETS["probes"].about)


def test_another_language_is_told_that_the_model_is_english():
    caveat = CrossEncoder().caveat(About("mine", "Mine", language="de"))
    assert caveat == "stsb-roberta-base learned from English alone, not from German."
