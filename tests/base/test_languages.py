import pytest

from semlens.base.languages import LANGUAGE_NAMES, language_code
from semlens.errors import InputError


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("eng", "eng en EN en-US English"),
        ("esp", "esp es spa es-419 spanish"),
        ("de", "de deu ger de_CH German"),
        ("zh", "zh cmn zh-Hant-TW"),
        ("arq", "arq ARQ arq-DZ"),
    ],
)
def test_every_spelling_of_a_language_gives_one_code(code, spellings):
    assert {language_code(spelling) for spelling in spellings.split()} == {code}


def test_each_language_of_the_menu_is_found_by_its_code_and_its_name():
    for code, name in LANGUAGE_NAMES.items():
        assert language_code(code) == language_code(name) == code


@pytest.mark.parametrize("given", ["", "d", "Deutsch", "de/../..", "de en", "**de**"])
def test_what_is_no_code_is_refused_with_examples(given):
    with pytest.raises(InputError, match=r"no language code: .* pt-BR"):
        language_code(given)
