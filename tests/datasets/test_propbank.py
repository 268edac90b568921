import pytest

from semlens.datasets.corpora.propbank import load_frames, read_frames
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


@pytest.mark.corpus
def test_the_published_list_is_read_whole():
    frames = load_frames()
    assert len(frames) > 8000 and not any(" " in frame for frame in frames)
    assert frames["give-01"][":ARG0"] == "giver"
