import pytest

from semlens.amr.word_alignment import split_words
from semlens.parsers.builtin.lexicon import Lexicon

LEXICON = Lexicon(
    frames={"give-01": ["012"], "give-up-07": ["01"], "sell-01": ["012"], "teach-01": ["012"]},
    cues={"surgeon": {"surgery-01": "verbalize person :ARG0-of"}},
    name_cues={"french": ["France"], "korean": ["Korea"]},
    nodes={"mouse": 3, "boy": 9},
    words={"lad": 4},
    usage={"lad": {"own": {"boy": 3, "<nothing>": 1}}},
)


def offered(sentence, kind):
    options = LEXICON.options(sentence, split_words(sentence))
    return {option.label for each in options for option in each if option.kind == kind}


@pytest.mark.parametrize(
    ("sentence", "concept"),
    [
        ("The mice gave the game up.", "give-up-07"),
        ("The mice left.", "mouse"),
        ("Two teachers", "teach-01"),
        ("A surgeon", "surgery-01"),
        ("A lad", "boy"),
        ("She zorped.", "zorp-01"),
        ("Two cafés", "café"),
        ("It ended eerily, terribly and fatally.", "terrible"),
    ],
)
def test_a_word_suggests_its_concept(sentence, concept):
    assert concept in offered(sentence, "concept")


def test_no_concept_is_offered_without_its_words():
    assert not {"give-up-07", "sell-01", "boy"} & offered("The mice gave in.", "concept")


def test_an_inflected_form_of_a_known_verb_takes_no_sense():
    assert "selling-01" not in offered("Selling", "concept")


def test_each_word_may_stand_for_nothing():
    sentence = "Ada paid $5, twice."
    options = LEXICON.options(sentence, split_words(sentence))
    assert [each[0].kind for each in options] == ["nothing"] * 7


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("Ada O'Neil's cat left.", "Ada O'Neil"),
        ("We flew to the U.S.", "U.S."),
        ("I like C++ a lot.", "C++"),
        ("The Bank of England agreed.", "Bank of England"),
        ("French wine sold well.", "France"),
        ("South Korean ships left.", "South Korea"),
        ("i live in oslo", "Oslo"),
    ],
)
def test_names_on_offer(sentence, name):
    assert name in offered(sentence, "name")


def test_the_final_stop_is_no_part_of_a_name():
    assert "Ada." not in offered("We met Ada.", "name")


@pytest.mark.parametrize(
    ("sentence", "number", "withheld"),
    [
        ("twenty-three goats", "23", "20"),
        ("$2.38 million", "2380000", "2.38"),
        ("3.14159 metres", "3.14159", "3.14"),
        ("12,500 bees", "12500", "500"),
        ("a 5 m pole", "5", "50"),
        ("from 1998-2003", "2003", "5"),
        ("on 9 March", "3", "4"),
        ("card 12345678901234567891", "12345678901234567891", "1234"),
    ],
)
def test_numbers_on_offer(sentence, number, withheld):
    assert number in offered(sentence, "value")
    assert withheld not in offered(sentence, "value")


@pytest.mark.parametrize(
    ("sentence", "string"),
    [
        ("at 7:45 pm", "19:45"),
        ("at half past six", "6:30"),
        ("at a quarter to six", "5:45"),
        ("at noon", "12:00"),
        ("See https://example.org/a?b=1.", "https://example.org/a?b=1"),
    ],
)
def test_strings_on_offer(sentence, string):
    assert string in offered(sentence, "string")
