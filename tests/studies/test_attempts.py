from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.amr.reading import read_graph
from semlens.amr.variations import negate
from semlens.errors import InputError
from semlens.studies.attempts import Attempt, edits

texts = st.one_of(
    st.text(), st.text(max_size=3).map("z:".__add__), st.text(min_size=5).map(lambda t: t * 300)
)
EDITED = Attempt("Owls hunt.", "Owls sleep.", amr_a="(e / edited)")
SHOWN = replace(EDITED, amr_b="(p / parsed)")


@given(st.builds(Attempt, texts, texts, texts, texts))
def test_a_link_restores_the_attempt(attempt):
    params = {name: text for name, text in attempt.params().items() if text is not None}
    assert Attempt.from_params(params) == attempt


def test_a_link_that_was_cut_short_says_so():
    packed = Attempt(amr_a=" ".join(map(str, range(900)))).params()["amr_a"]
    with pytest.raises(InputError, match="'amr_a' is cut short"):
        Attempt.from_params({"amr_a": packed[:400]})


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({}, {}),
        ({"b": "Bats sleep."}, {"b": "Bats sleep."}),
        ({"a": "Bats hunt."}, {"a": "Bats hunt.", "amr_a": ""}),
        ({"amr_a": " \n"}, {"amr_a": ""}),
        ({"b": "Bats.", "amr_b": "(b / bat"}, {"b": "Bats.", "amr_b": "(b / bat"}),
    ],
)
def test_what_a_form_means(typed, expected):
    assert EDITED.after_edit(SHOWN, replace(SHOWN, **typed)) == replace(EDITED, **expected)


def test_a_variation_shows_as_its_triple():
    before = "(r / rain-01)"
    after = Attempt().varied("b", before, negate).amr_b
    assert edits(read_graph(before), read_graph(after)) == ([], ["rain-01 :polarity -"])
