import pytest

from semlens.datasets import load_dataset
from semlens.errors import InputError
from semlens.metrics import get_metric
from semlens.pairs import Pair

VECTORS = "cat 1 0 0\nkitten 0.8 0.6 0\ndog 0.4 0 0.9165151\nrun 0 1 0\nsprint 0 0.8 0.6\n"


@pytest.fixture
def s2match(tmp_path):
    (tmp_path / "vectors.txt").write_text(VECTORS)
    return get_metric("s2match", vectors=tmp_path / "vectors.txt")


def credit(metric, a, b):
    pair = Pair("1", amr_a=f"(x / {a})", amr_b=f"(y / {b})")
    return metric.alignment(pair, metric.score([pair])[0]).matched - 1


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("cat", "kitten", 0.8),
        ("cat", "dog", 0),
        ("run-01", "run-02", 0.5),
        ("zorp-01", "zorp-02", 0.5),
        ("run-02", "sprint", 0.4),
        ("cat", "zorp", 0),
        ("cat-run", "kitten", 0.9899),
    ],
)
def test_credit_follows_the_reference_rules(s2match, a, b, expected):
    assert credit(s2match, a, b) == pytest.approx(expected, abs=1e-4)


def test_the_threshold_is_a_setting(s2match):
    assert credit(s2match.configured({"threshold": 0.3}), "cat", "dog") == pytest.approx(0.4)


def test_graded_concepts_and_near_misses(s2match):
    pair = Pair("1", amr_a="(r / run :ARG0 (c / cat))", amr_b="(s / sprint :ARG0 (d / dog))")
    earned, missed = s2match.graded(pair, s2match.score([pair])[0])
    assert earned == [("run", "sprint", 0.8, 0.8)]
    assert missed == [("cat", "dog", 0.4, 0)]


def test_a_faulty_vector_file_names_its_line(tmp_path):
    (tmp_path / "bad.txt").write_text("cat 1 0\ndog 1\n")
    with pytest.raises(InputError, match=r"bad\.txt, line 2"):
        credit(get_metric("s2match", vectors=tmp_path / "bad.txt"), "cat", "dog")


def test_with_the_real_model_it_is_never_below_smatch():
    pairs = load_dataset("probes").pairs[:20]
    plain, graded = (get_metric(name).score(pairs) for name in ("smatch", "s2match"))
    gains = [ours.value - theirs.value for ours, theirs in zip(graded, plain, strict=True)]
    assert min(gains) == 0
    assert max(gains) > 0.01
