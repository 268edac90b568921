import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.amr.word_alignment import split_words


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("She didn't go.", "She did n't go ."),
        ("She did n't go .", "She did n't go ."),
        ("They’ve O’Neil’s key", "They ’ve O’Neil ’s key"),
        ("I cannot", "I can not"),
        ("the U.S. at 10:30", "the U.S. at 10:30"),
        ("$1,200.50 for 3km", "$ 1,200.50 for 3 km"),
        ("a well-known 2nd try", "a well - known 2nd try"),
        ("'quoted'", "' quoted '"),
        ("¿Dónde está?", "¿ Dónde está ?"),
        ("cafe\u0301 noir", "cafe\u0301 noir"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("我爱Ada", "我 爱 Ada"),
        ("👩\u200d🚀!", "👩\u200d🚀 !"),
        (" \n", ""),
    ],
)
def test_words(sentence, words):
    assert [word.text for word in split_words(sentence)] == words.split()


@given(st.text() | st.text("an't.1, ’\u0301"))
def test_words_hold_every_character_but_white_space_once(sentence):
    words = split_words(sentence)
    assert all(sentence[start:end] == text for text, start, end in words)
    assert "".join(word.text for word in words) == "".join(sentence.split())
