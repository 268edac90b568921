import gzip

import pytest

from semlens.base.profile import Limits, Profile
from semlens.datasets.user_files import from_disk, read_upload, sheet_names
from semlens.errors import InputError
from tests.datasets.user_files.reading import table_of, triples, upload


def test_the_size_limit_holds_for_every_upload(adopt):
    adopt(Profile(Limits(file_bytes=10)))
    with pytest.raises(InputError, match=r"gs\.txt: it is larger than the limit"):
        table_of("a,b\n", ratings=upload("1\n" * 6, "gs.txt"))


def test_a_folder_is_no_file(tmp_path):
    with pytest.raises(InputError, match="could not read it"):
        from_disk(tmp_path)


def test_a_text_file_has_no_sheets():
    assert sheet_names(upload("a,b\n")) == []
    with pytest.raises(InputError, match="no sheets"):
        table_of("a,b\n", sheet="dev")


def test_a_workbook_is_no_parallel_file():
    with pytest.raises(InputError, match="it is a table"):
        read_upload(upload("a\n"), upload(b"PK\x03\x04"))


@pytest.mark.parametrize(
    "text",
    ["sentence_a,sentence_b\nx,y\n", '{"s1": "x", "s2": "y"}\n', "Owls hunt.;Bats fly.;3\n" * 2],
)
def test_a_table_and_its_repaired_copy_are_no_parallel_files(text):
    with pytest.raises(InputError, match=r"old\.csv and new\.csv are two tables"):
        read_upload(upload(text, "old.csv"), upload(text, "new.csv"))


def test_sentences_with_commas_are_no_table():
    text = "Well, owls hunt 1,000 mice.\nYes, bats fly; moles dig.\n"
    assert len(read_upload(upload(text), upload(text)).rows) == 2


def test_any_file_may_be_gzipped():
    packed = upload(gzip.compress(b"Owls hunt.\n"), "a.txt.gz")
    assert triples(read_upload(packed, packed)) == [("Owls hunt.", "Owls hunt.", None)]
    with pytest.raises(InputError, match="gzipped, but cut short"):
        table_of(packed.content[:-9])


def test_a_study_is_no_table():
    with pytest.raises(InputError, match="it is a saved study"):
        table_of(gzip.compress(b'{"format":"semlens-study","version":1}\n'))


def test_messages_name_the_controls_that_the_user_has():
    table = table_of("cat,dog\nowl,bat\n", controls=str.upper)
    assert table.warnings[0].endswith("use HEADER")
