import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.metrics.sand import lexical

sentences = st.one_of(
    st.text(), st.lists(st.sampled_from(["owl", "the", "Owl", ",", "é", "İ"])).map(" ".join)
)


def test_the_papers_formulas():
    found = lexical.paper_features("The red owl hunts mice.", "A red owl hunts.", "eng")
    expected = {
        "1-grams": 3 / 5,
        "2-grams": 2 / 4,
        "3-grams": 1 / 3,
        "length": 1 / 9,
        "content length": 1 / 7,
    }
    assert found == pytest.approx(expected)


def test_the_order_of_a_pair_matters():
    assert (
        lexical.paper_features("A red owl hunts.", "The red owl hunts mice.", "eng")["1-grams"]
        == 3 / 4
    )


def test_spanish_has_its_own_stop_words():
    assert lexical.paper_features("el búho de la torre", "búho torre", "esp")["content length"] == 0


def test_a_loose_accent_is_the_same_word():
    assert lexical.paper_features("búho", "bu\u0301ho", "esp")["1-grams"] == 1


@given(sentences, sentences)
def test_every_feature_is_a_share(a, b):
    found = lexical.paper_features(a, b, "eng") | lexical.symmetric_features(a, b)
    assert all(0 <= value <= 1 for value in found.values())
    assert lexical.symmetric_features(a, b) == lexical.symmetric_features(b, a)


@given(sentences, sentences)
def test_the_highlighted_words_are_the_shared_ones(a, b):
    marked = " ".join(piece.text for piece in lexical.shared_pieces(a, b) if piece.depth)
    assert set(lexical.tokens(marked)) == set(lexical.tokens(a)) & set(lexical.tokens(b))
