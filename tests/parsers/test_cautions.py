import pytest

from semlens.parsers.cautions import cautions


@pytest.mark.parametrize(
    "sentence",
    [
        "The heron did not see the eel.",
        "Storm closes ferry port",
        "Ducks swim",
        "Dr. José García moved from Los Angeles to St. Louis.",
        "Ludwig van der Berg ate a crème brûlée at the café.",
        "王伟 sold the goat.",
        '"Stop!" Ada shouted.',
        "",
    ],
)
def test_one_english_sentence_needs_no_caution(sentence):
    assert cautions(sentence) == []


@pytest.mark.parametrize(
    "sentence",
    [
        "El perro persigue a la gata.",
        "Der Hund jagt die Katze nicht.",
        "Le chien court dans le jardin.",
        "Il cane non mangia la mela.",
        "Собака гонится за кошкой.",
        "狗在追猫。",
        "¿Vienes mañana?",
    ],
)
def test_another_language_is_flagged(sentence):
    assert cautions(sentence) == [
        "it does not look like English, and the parser knows only English"
    ]


def test_several_sentences_are_counted():
    (caution,) = cautions("It rained. Did you mind? We left!")
    assert "3 sentences" in caution


def test_a_long_text_is_said_to_be_cut():
    (caution,) = cautions("the dog " * 60)
    assert caution.endswith("only the first 100 words")


def test_one_endless_word_is_said_to_be_cut():
    (caution,) = cautions("a" * 5000)
    assert caution.endswith("only the first 800 characters")
