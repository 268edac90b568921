import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import jaccard_score

from semlens.metrics import METRICS
from semlens.metrics.evidence import Marked, Table
from semlens.pairs import Pair
from semlens.runtime.cache import NO_CACHE

WORDS = st.lists(st.sampled_from(["Owls", "owls", "hunt", "niño", "the", "mice", "at"]), min_size=1)
SENTENCES = st.builds(lambda words, end: " ".join(words) + end, WORDS, st.sampled_from(["", "."]))
TEXTS = st.text(min_size=1, max_size=30).filter(str.strip)


def scored(name, a, b):
    pair = Pair("1", a, b)
    (score,) = METRICS[name].score([pair])
    return score, score.value is not None and METRICS[name].evidence(pair, score, NO_CACHE)


def only(kind, evidence):
    (found,) = (each for each in evidence if isinstance(each, kind))
    return found


@given(SENTENCES, SENTENCES)
def test_each_is_what_its_library_gives_with_a_as_the_hypothesis(a, b):
    bags = CountVectorizer(binary=True).fit_transform([a, b]).toarray()
    expected = {
        "overlap": jaccard_score(*bags),
        "bleu": sacrebleu.sentence_bleu(a, [b]).score / 100,
        "chrf": sacrebleu.sentence_chrf(a, [b]).score / 100,
    }
    found = {name: scored(name, a, b)[0].value for name in expected}
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", ["overlap", "bleu", "chrf"])
@given(TEXTS, TEXTS)
def test_any_text_gets_a_score_from_0_to_1_with_evidence_or_a_reason(name, a, b):
    score, evidence = scored(name, a, b)
    assert score.problem or (0 <= score.value <= 1 and only(Marked, evidence))


@given(SENTENCES, SENTENCES)
def test_chrf_follows_from_its_table(a, b):
    score, evidence = scored("chrf", a, b)
    precision, recall = (cell.value for cell in only(Table, evidence).rows[-1][2:])
    f = precision and 5 * precision * recall / (4 * precision + recall)
    assert f == pytest.approx(score.value, abs=1e-6)


def marks(pieces):
    return [(text, depth) for text, depth in pieces if depth]


def test_overlap_marks_the_shared_words_whatever_their_case():
    score, evidence = scored("overlap", "Owls hunt, owls!", "The OWLS sleep.")
    assert score.value == 0.25
    assert marks(only(Marked, evidence).a) == [("Owls", 1), ("owls", 1)]


def test_bleu_marks_a_repeated_word_only_as_often_as_it_counts():
    _, evidence = scored("bleu", "the owl the the", "see the owl")
    assert marks(only(Marked, evidence).a) == [("the", 2), ("owl", 2)]


def test_sentences_without_a_word_have_no_overlap_rather_than_none_shared():
    assert scored("overlap", "?", "!")[0].problem == "neither sentence has a word"
