import pytest
from hypothesis import given
from hypothesis import strategies as st

from semlens.base import limits
from semlens.base.text_files import decode, read_text
from semlens.errors import InputError

TEXTS = [
    "a,b\nOwls hunt.,Owls eat.\n",
    "café\tné\n",
    "🦉🦉,👍🏽\n",
    "البومة تصطاد,ינשוף צד\n",
    "猫头鹰,猫\n",
]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_unicode_however_it_is_saved(text, encoding):
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("text", ["né", "café", "“Sí”, dijo él… 5 €\n", "a;b\nMüller;Größe\n"])
def test_short_windows_files(text):
    assert decode(text.encode("cp1252"), "f") == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_is_never_read_as_anything_else(text):
    assert decode(text.encode(), "f") == text


def test_every_line_ending_becomes_one():
    assert decode(b"a\r\nb\rc\n", "f") == "a\nb\nc\n"


def test_a_picture_is_no_text():
    with pytest.raises(InputError, match=r"owl\.png: it is not text"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "owl.png")


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 200 MB"):
        read_text(tmp_path / "big.csv")


def test_a_stray_zero_byte_does_not_cost_the_file():
    assert decode(b"Owls hunt.\n" * 20 + b"Bats\0", "f") == "Owls hunt.\n" * 20 + "Bats"


def test_marked_utf16_needs_no_zero_bytes():
    assert decode("猫头鹰".encode("utf-16"), "f") == "猫头鹰"
