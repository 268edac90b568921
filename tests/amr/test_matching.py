import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.amr.alignment import Alignment
from semlens.amr.alignment.matching import UNMAPPED, Matching
from tests.amr.strategies import graphs, similarities


@given(graphs(), graphs(), st.sampled_from(["constant", "concept"]), similarities(), st.data())
def test_any_mapping_earns_by_number_what_it_earns_by_triple(a, b, top, similarity, data):
    a, b = sorted((a, b), key=lambda graph: len(graph.concepts))
    matching = Matching(a, b, top, similarity)
    shuffled = data.draw(st.permutations([*range(matching.width), UNMAPPED]))
    partners = shuffled[: matching.height]
    by_triple = Alignment(a, b, dict(matching.earning_pairs(partners)), None, top, similarity)
    assert matching.earned(partners) == pytest.approx(by_triple.matched)
