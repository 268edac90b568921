import pytest

from semlens.amr.word_alignment import split_words
from semlens.amr.word_alignment.numerals import clock_times, numbers, value_of


@pytest.mark.parametrize(
    ("text", "constant"),
    [
        ("two hundred and forty-one", "241"),
        ("three million five thousand", "3005000"),
        ("2.4 million", "2400000"),
        ("5bn", "5000000000"),
        ("1,250", "1250"),
        ("twenty-first", "21"),
        ("fortieth", "40"),
        ("3rd", "3"),
        ("two dozen", "24"),
        ("two and a half", "2.5"),
        ("two thirds", "2/3"),
        ("minus four", "-4"),
        ("twice", "2"),
    ],
)
def test_whole_text_reads_as_the_constant(text, constant):
    words = [word.text for word in split_words(text)]
    assert (value_of(constant), tuple(range(len(words)))) in set(numbers(words))


def test_two_numbers_in_a_row_are_not_added():
    assert [value for value, _ in numbers(["two", "three"])] == [2, 3]


@pytest.mark.parametrize("constant", ["", "-", "1/0", "3g", "9" * 400])
def test_other_constants_have_no_value(constant):
    assert value_of(constant) is None


def test_time_is_found_on_the_twelve_hour_dial():
    assert list(clock_times(["from", "3", "to", "4", "pm"], "16:00")) == [(3, 4)]
