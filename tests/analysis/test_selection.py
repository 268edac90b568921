import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semlens.analysis.hit_marks import HitMarker
from semlens.analysis.raters import DISPUTED
from semlens.analysis.search import SIDES, graph_hits
from semlens.analysis.selection import Selection
from semlens.analysis.tagging import Slices
from semlens.datasets import open_dataset
from semlens.errors import InputError
from semlens.notebook import Note
from semlens.pairs import About, Dataset, Pair

GO, STAY = "(g / go-02 :ARG0 (c / cat))", "(c / cat :ARG0-of (g / go-02 :polarity -))"
PAIRS = Dataset(
    About("cats", "Cats", scale=(0, 5)),
    (
        Pair("neither", "Cats go.", "A cat notes it.", 5, GO, GO, "news"),
        Pair("a", "Cats do not go.", "Cats go.", 1, STAY, GO, "news", ratings=(("x", 0), ("y", 5))),
        Pair("b", "Cats go.", "Cats do NOT go.", 2, GO, STAY, "forum"),
        Pair("both", "Cats do not go.", "Cats will not go.", None, STAY, STAY, "forum"),
        Pair("half", "Cats do not go.", None, 3, STAY, "(g / go-02"),
    ),
)


def ids(**conditions):
    return list(Slices(PAIRS).select(Selection(**conditions)))


@pytest.mark.parametrize("search", [{"words": "not"}, {"graph": "(* :polarity -)"}], ids=str)
@pytest.mark.parametrize(
    ("side", "found"),
    [
        ("either", ["a", "b", "both", "half"]),
        ("both", ["both"]),
        ("one", ["a", "b"]),
        ("a", ["a", "both", "half"]),
        ("b", ["b", "both"]),
    ],
)
def test_a_side_says_where_the_hit_is_and_an_unknown_side_is_no_miss(search, side, found):
    assert ids(**search, side=side) == found


def test_a_broken_graph_beside_a_hit_is_counted_as_not_searched():
    assert graph_hits(PAIRS, "(* :polarity -)").incomplete == 1


def test_text_is_found_inside_words_and_is_no_expression():
    assert ids(text="NOTE") == ["neither"]
    assert ids(text="not|go") == []


def test_every_condition_must_hold_and_an_unrated_pair_is_in_no_span():
    assert ids(sources=("forum",), ratings=(0, 5)) == ["b"]
    assert ids(tags=("negation differs",), words="not", side="b") == ["b"]


@pytest.mark.corpus
def test_the_word_no_is_in_fewer_pairs_than_its_letters():
    slices = Slices(open_dataset("sts16"))
    assert len(slices.select(Selection(words="no"))) == 33
    assert len(slices.select(Selection(text="no"))) == 261


NAMES = st.lists(st.sampled_from(["a b", "x&y=z", "é"]), unique=True).map(tuple)


@given(
    st.builds(
        Selection,
        NAMES,
        st.sampled_from([None, (0.0, 0.0), (-1.5, 1234567.25)]),
        NAMES,
        st.sampled_from(["", "a ("]),
        st.sampled_from(["", "a|b"]),
        st.just("(* :mod *)"),
        st.sampled_from(list(SIDES)),
    )
)
@settings(derandomize=True, max_examples=50, deadline=None)
def test_a_selection_survives_its_url_and_loses_one_condition_at_a_time(selection):
    assert Selection.from_params(selection.params) == selection
    for said, without in selection.conditions:
        assert {c.said for c in selection.conditions} - {c.said for c in without.conditions} == {
            said
        }


def test_only_a_filter_gets_a_sentence():
    assert Selection(side="one").sentence(5, 5) == ""
    assert Selection(sources=("news", "forum"), ratings=(5, 5)).sentence(1, 1138) == (
        "Filtered to 1 of 1,138 pairs: from news or forum; rated 5."
    )


@pytest.mark.parametrize(
    ("conditions", "message"),
    [({"words": "a", "side": "left"}, "no side 'left'"), ({"graph": "(cat"}, "character 1")],
)
def test_a_faulty_selection_is_refused_before_it_meets_any_pairs(conditions, message):
    with pytest.raises(InputError, match=message):
        Selection(**conditions)


def test_saved_searches_are_slices_that_may_rest_on_tags_and_on_each_other():
    saved = {
        "negated": {"words": ["not"]},
        "mine": {"tag": ["my search: negated", "my tag: odd"]},
        "loop": {"tag": ["my search: loop"]},
        "broken": {"graph": ["(cat"]},
    }
    notes = {id_: Note("cats", id_, tags=("odd",)) for id_ in ("neither", "b")}
    members = Slices(PAIRS, notes, saved).members
    inside = {name: list(members.index[members[f"my search: {name}"]]) for name in saved}
    assert inside == {
        "negated": ["a", "b", "both", "half"],
        "mine": ["b"],
        "loop": [],
        "broken": [],
    }


def test_a_pair_alone_is_in_the_slices_that_it_is_in_among_the_others():
    calm = Pair("calm", "A.", "B.", 2.5, ratings=(("x", 2), ("y", 3)))
    unscaled = Dataset(About("cats", "Cats"), (*PAIRS.pairs, calm))
    slices = Slices(unscaled, saved={"disputed": {"tag": [DISPUTED]}})
    assert list(slices.select(Selection(tags=(DISPUTED,)))) == ["a"]
    for pair in unscaled.pairs:
        assert slices.of(pair) == [
            name for name, is_in in slices.members.loc[pair.id].items() if is_in
        ]


def test_a_graph_hit_marks_the_words_of_its_nodes_and_is_written_from_its_root():
    marker = HitMarker(Selection(graph="(go-* :polarity - :ARG0 *)", side="b"))
    sentence, spans, fragments = marker.marks(PAIRS.pairs[3], "b")
    assert [sentence[start:end] for start, end in spans] == ["Cats", "not", "go"]
    assert fragments == ["(go-02 :polarity - :ARG0 (cat))"]
    assert marker.marks(PAIRS.pairs[3], "a")[1:] == ([], [])
