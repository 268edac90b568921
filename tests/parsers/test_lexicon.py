import pytest

from semlens.parsers.builtin.lexicon import Lexicon, strings, values

LEXICON = Lexicon(
    senses={"give": ["01"], "give-up": ["07"], "mouse": [], "person": [], "sell": ["01"]},
    implied=["person"],
    concept_cues={"give": ["give-up"]},
    name_cues={"french": ["France"]},
)


def test_words_suggest_their_lemmas_and_no_others():
    concepts = LEXICON.concepts("The mice gave up.")
    assert (concepts["give-up"], concepts["mouse"]) == (["07"], [])
    assert "sell" not in concepts


def test_an_inflected_form_takes_no_sense():
    assert not LEXICON.concepts("Selling")["selling"]


def test_a_new_verb_takes_the_first_sense():
    assert LEXICON.concepts("She zorped.")["zorp"] == ("01",)


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("Ada O'Neil's cat left.", "Ada O'Neil"),
        ("We flew to the U.S.", "U.S."),
        ("I like C++ a lot.", "C++"),
        ("French wine sold well.", "France"),
        ("i live in oslo", "Oslo"),
    ],
)
def test_names_on_offer(sentence, name):
    assert name in LEXICON.names(sentence)


def test_the_final_stop_is_no_part_of_a_name():
    assert "Ada." not in LEXICON.names("We met Ada.")


@pytest.mark.parametrize(
    ("sentence", "offered", "withheld"),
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
def test_numbers_on_offer(sentence, offered, withheld):
    assert offered in values(sentence)
    assert withheld not in values(sentence)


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
    assert string in strings(sentence)
