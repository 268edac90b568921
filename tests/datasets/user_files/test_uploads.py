import pytest

from semlens.base import limits
from semlens.datasets.user_files import from_disk, read_upload, sheet_names
from semlens.errors import InputError
from tests.datasets.user_files.reading import table_of, upload


def test_the_size_limit_holds_for_every_upload(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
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
    with pytest.raises(InputError, match="it is a workbook"):
        read_upload(upload("a\n"), upload(b"PK\x03\x04"))
