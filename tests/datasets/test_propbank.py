import pytest

from semlens.datasets.corpora.propbank import FRAME_LIST, load_frames, read_frames
from semlens.datasets.sources import CorpusFile
from semlens.errors import DownloadError


def test_a_gloss_may_mention_another_argument():
    frames = read_frames("zorp-01  ARG0: zorper, if not ARG1: rare  ARGM-LOC: place\n")
    assert frames == {"zorp-01": {":ARG0": "zorper, if not ARG1: rare", ":ARGM-LOC": "place"}}


def test_blank_lines_and_empty_glosses_are_left_out():
    frames = read_frames("\nzorp-01  ARG0:  ARG1: thing zorped\r\n \nblick-02\n")
    assert frames == {"zorp-01": {":ARG1": "thing zorped"}, "blick-02": {}}


def test_a_mirror_without_the_list_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMLENS_MIRROR", str(tmp_path))
    with pytest.raises(DownloadError, match="SEMLENS_MIRROR"):
        load_frames()


def test_the_list_is_read_again_only_once_it_has_changed(home, monkeypatch):
    file, read = home / "corpora" / FRAME_LIST.address, []
    file.parent.mkdir(parents=True)
    monkeypatch.setattr(CorpusFile, "read", lambda *_: read.append(file) or file.read_text())
    for frame in "zorp-01", "blick-02":
        file.write_text(frame)
        assert load_frames() == load_frames(print) == {frame: {}}
    assert len(read) == 2


@pytest.mark.corpus
def test_the_published_list_is_read_whole():
    frames = load_frames()
    assert len(frames) > 8000 and not any(" " in frame for frame in frames)
    assert frames["give-01"][":ARG0"] == "giver"
