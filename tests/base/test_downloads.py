import hashlib
import socket
import time

import pytest

from semlens.base import downloads
from semlens.base.downloads import download
from semlens.base.progress import Transfer
from semlens.errors import DownloadError
from tests.datasets.server import serving

CONTENT = bytes(range(256)) * 2_500
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server():
    with serving() as server:
        server.files["file"] = CONTENT
        yield server


@pytest.fixture
def target(tmp_path):
    return tmp_path / "new folder" / "file.bin"


@pytest.fixture
def deaf_socket(monkeypatch):
    """A port of our own on which nobody answers."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield deaf


def assert_fails_cleanly(url, target, message):
    with pytest.raises(DownloadError, match=message) as caught:
        download(url, target, SHA256)
    assert url in str(caught.value)
    assert list(target.parent.iterdir()) == []


@pytest.mark.parametrize("checksum", [SHA256, None])
def test_the_file_arrives_and_nothing_else(server, target, checksum):
    assert download(f"{server.url}/file", target, checksum).read_bytes() == CONTENT
    assert list(target.parent.iterdir()) == [target]


def test_progress_rises_in_steps_to_the_size_of_the_file(server, target):
    reports = []
    download(f"{server.url}/file", target, SHA256, lambda *report: reports.append(report))
    tasks, done, totals = zip(*reports, strict=True)
    assert (set(tasks), set(totals)) == ({"Downloading file.bin"}, {len(CONTENT)})
    assert all(isinstance(task, Transfer) for task in tasks)
    assert list(done) == sorted(done)
    assert 0 < done[0] < done[-1] == len(CONTENT)


def test_a_file_of_unknown_size_arrives_with_a_total_of_zero(server, target):
    server.lengths["file"], totals = None, set()
    download(f"{server.url}/file", target, SHA256, lambda task, done, total: totals.add(total))
    assert (target.read_bytes(), totals) == (CONTENT, {0})


def test_a_file_is_fetched_once(server, target):
    for _ in range(2):
        download(f"{server.url}/file", target, SHA256)
    assert server.requests == ["file"]


def test_a_busy_server_is_asked_again(server, target, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    server.refusals["file"] = [429, 503]
    assert download(f"{server.url}/file", target, SHA256).read_bytes() == CONTENT
    assert server.requests == ["file"] * 3


def test_a_server_that_stays_busy_is_given_up_on(server, target, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    server.refusals["file"] = [429] * 99
    assert_fails_cleanly(f"{server.url}/file", target, "answered 429 Too Many Requests")
    assert len(server.requests) == 6


def test_a_wrong_checksum_leaves_nothing(server, target):
    server.files["file"] = b"<html>Please sign in to the hotel network</html>"
    assert_fails_cleanly(f"{server.url}/file", target, "does not match its checksum")


def test_a_missing_file_leaves_nothing(server, target):
    assert_fails_cleanly(f"{server.url}/other", target, "the server answered 404 Not Found")
    assert server.requests == ["other"]


def test_a_download_that_breaks_off_leaves_nothing(server, target):
    server.lengths["file"] = len(CONTENT) + 1
    assert_fails_cleanly(f"{server.url}/file", target, "the connection broke off")


def test_no_connection_leaves_nothing(deaf_socket, target, monkeypatch):
    monkeypatch.setattr(downloads, "_TIMEOUT_SECONDS", 3)  # macOS waits where Linux refuses
    url = f"http://127.0.0.1:{deaf_socket.getsockname()[1]}/file"
    assert_fails_cleanly(url, target, "no connection to the server")


def test_a_silent_server_is_given_up_on(deaf_socket, target, monkeypatch):
    monkeypatch.setattr(downloads, "_TIMEOUT_SECONDS", 0.2)
    deaf_socket.listen()
    url = f"http://127.0.0.1:{deaf_socket.getsockname()[1]}/file"
    assert_fails_cleanly(url, target, "did not answer within")


def test_an_address_without_a_host_is_named(target):
    assert_fails_cleanly("http:///file", target, "no valid address")


def test_an_interrupted_download_leaves_nothing(server, target):
    def interrupt(task, done, total):
        raise KeyboardInterrupt

    server.files["file"] = b"small enough to be sent before the interruption"
    with pytest.raises(KeyboardInterrupt):
        download(f"{server.url}/file", target, None, interrupt)
    assert list(target.parent.iterdir()) == []


def test_a_folder_that_cannot_be_made_is_named(server, target):
    target.parent.write_text("a file")
    with pytest.raises(DownloadError, match=r"could not save .*file\.bin: \w"):
        download(f"{server.url}/file", target, SHA256)
