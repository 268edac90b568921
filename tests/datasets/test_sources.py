import hashlib
import re
from pathlib import Path

import pytest

from semlens.base import downloads
from semlens.datasets import sources
from semlens.datasets.corpus import Corpus
from semlens.datasets.sources import CorpusFile
from semlens.errors import DownloadError
from semlens.pairs import About, Pair
from tests.datasets.server import serving

CONTENT = "\ufeffZoë naps.".encode()
FILE = CorpusFile("toy", "data/set #1.txt")
ADDRESS = "someone/toy/abc123/data/set #1.txt"
TOY = Corpus(About("toy", "Toy"), [FILE], lambda text: [Pair("1", text, text)])


@pytest.fixture(autouse=True)
def toy_source(monkeypatch):
    checksums = {FILE.path: hashlib.sha256(CONTENT).hexdigest()}
    entry = {"repository": "someone/toy", "commit": "abc123", "sha256": checksums}
    monkeypatch.setitem(sources._SOURCES, "toy", entry)


@pytest.fixture
def server(monkeypatch):
    with serving() as server:
        server.files[ADDRESS] = CONTENT
        monkeypatch.setenv("SEMLENS_MIRROR", server.url + "/")
        yield server


@pytest.fixture
def mirrored(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMLENS_MIRROR", str(tmp_path / "mirror"))
    path = tmp_path / "mirror" / ADDRESS
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    return path


def test_every_source_is_pinned_to_a_commit_and_checksums():
    for entry in (entry for name, entry in sources._SOURCES.items() if name != "toy"):
        assert re.fullmatch("[0-9a-f]{40}", entry["commit"])
        assert all(re.fullmatch("[0-9a-f]{64}", digest) for digest in entry["sha256"].values())


def test_a_mirror_folder_is_read_in_place(mirrored, home):
    assert FILE.on_disk()
    assert FILE.read() == "Zoë naps."
    assert not home.exists()


def test_a_changed_file_in_a_mirror_folder_is_refused(mirrored):
    mirrored.write_text("Zoe naps.")
    with pytest.raises(DownloadError, match="does not match its checksum; check SEMLENS_MIRROR"):
        FILE.read()


def test_a_file_missing_from_a_mirror_folder_is_named(mirrored):
    mirrored.unlink()
    assert not FILE.on_disk()
    with pytest.raises(DownloadError, match=r"set #1\.txt does not exist; check SEMLENS_MIRROR"):
        FILE.read()


def test_a_file_that_may_not_be_read_is_named(mirrored, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "read_bytes", refuse)  # permissions would not stop root
    with pytest.raises(DownloadError, match=r"set #1\.txt: Permission denied"):
        FILE.read()


def test_a_file_is_downloaded_once_into_the_home_folder(server, home):
    assert not FILE.on_disk()
    assert FILE.read() == FILE.read() == "Zoë naps."
    assert FILE.on_disk()
    assert server.requests == [ADDRESS]
    assert (home / "corpora" / ADDRESS).read_bytes() == CONTENT


def test_a_damaged_copy_is_downloaded_again(server, home):
    FILE.read()
    (home / "corpora" / ADDRESS).write_bytes(CONTENT[:5])
    assert FILE.read() == "Zoë naps."


def test_without_a_mirror_the_address_is_the_authors(monkeypatch):
    def refuse(url, *arguments):
        raise DownloadError(url)

    monkeypatch.delenv("SEMLENS_MIRROR", raising=False)
    monkeypatch.setattr(downloads, "download", refuse)
    with pytest.raises(DownloadError) as caught:
        FILE.read()
    assert str(caught.value) == (
        "https://raw.githubusercontent.com/someone/toy/abc123/data/set%20%231.txt"
    )


def test_a_corpus_reports_progress_only_while_it_downloads(server):
    reports = []
    for _ in range(2):
        dataset = TOY.load(lambda *report: reports.append(report))
    assert reports == [("Fetching toy", 0, 1), ("Fetching toy", 1, 1)]
    assert dataset.pairs == (Pair("1", "Zoë naps.", "Zoë naps."),)


def test_a_corpus_that_failed_to_download_is_not_on_disk(server):
    server.files[ADDRESS] = b"something else"
    with pytest.raises(DownloadError):
        TOY.load()
    assert not TOY.on_disk()
