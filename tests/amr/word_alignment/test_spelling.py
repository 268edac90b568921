import pytest

from semlens.amr.word_alignment import lemmas
from semlens.amr.word_alignment.spelling import stems


@pytest.mark.parametrize(
    "forms",
    [
        "stopped:stop",
        "baking:bake",
        "cities:city",
        "wolves:wolf",
        "women:woman",
        "went:go",
        "undertook:undertake",
        "Them:they",
        "better:good",
        "colours:color",
        "realised:realize",
        "centres:center",
    ],
)
def test_inflected_form_reaches_its_lemma(forms):
    word, lemma = forms.split(":")
    assert lemma in lemmas(word)


@pytest.mark.parametrize(
    "forms",
    [
        "bigger:big",
        "happily:happy",
        "explosion:explode",
        "application:apply",
        "carelessness:care",
        "strength:strong",
        "km:kilometer",
    ],
)
def test_derived_form_reaches_its_stem(forms):
    word, stem = forms.split(":")
    assert stem in stems(word)


def test_derivation_is_not_inflection():
    assert "employ" not in lemmas("employer")


def test_function_word_loses_no_ending():
    assert lemmas("his") == {"his", "he"}
