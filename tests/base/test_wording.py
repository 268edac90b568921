import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.base.wording import p_value, typeset


@given(st.floats(-2, 2), st.sampled_from([".2f", "+.2f", "+.0%", ",.0f", ".3g"]))
def test_a_sign_stands_only_before_what_is_not_zero(value, form):
    text = typeset(value, form)
    assert "-" not in text
    assert text[0] not in "+−" or float(text.replace("−", "-").rstrip("%")) != 0


@pytest.mark.parametrize(("p", "said"), [(0.0011, "p ≤ 0.002"), (0.002, "p ≤ 0.002")])
def test_a_bound_is_rounded_up(p, said):
    assert p_value(p, at_floor=True) == said
