import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from semlens.base.saving import replace_file
from semlens.studies.study_file import open_study_file

GRAPHS = "amr_a,amr_b\n" + "(o / owl),(b / bat)\n" * 200
# With -B, since the limit on file sizes would cut Python's own cached files short.
SCORE = [sys.executable, "-B", "-m", "semlens", "score", "in.csv", "--metrics", "smatch"]


def on_a_full_disk(folder, *flags, **options):
    (folder / "in.csv").write_text(GRAPHS)
    return subprocess.run(
        [*SCORE, *flags],
        cwd=folder,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
        **options,
    )


@pytest.mark.parametrize(
    "flags", [["--save", "in.csv"], ["-o", "link.csv"], ["-o", "x.out", "--save", "./x.out"]]
)
@pytest.mark.parametrize("command", ["score", "report"])
def test_no_output_overwrites_an_input_or_another_output(semlens, tmp_path, command, flags):
    (tmp_path / "in.csv").write_text(GRAPHS)
    (tmp_path / "link.csv").symlink_to("in.csv")
    ran = semlens(command, "in.csv", "--metrics", "smatch", *flags)
    assert (ran.code, "choose another name" in ran.err) == (1, True)
    assert (tmp_path / "in.csv").read_text() == GRAPHS


@pytest.mark.parametrize("flag", ["-o", "--save"])
def test_a_full_disk_spares_the_earlier_file(tmp_path, flag):
    (tmp_path / "earlier").write_text("kept")
    ran = on_a_full_disk(tmp_path, flag, "earlier", stdout=subprocess.DEVNULL)
    assert (ran.returncode, "error: could not save earlier" in ran.stderr) == (1, True)
    assert (tmp_path / "earlier").read_text() == "kept"
    assert not list(tmp_path.glob("*.part"))


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_stdout_on_a_full_disk_is_an_error(tmp_path, unbuffered):
    with (tmp_path / "out").open("wb") as out:
        ran = on_a_full_disk(
            tmp_path, stdout=out, env=os.environ | {"PYTHONUNBUFFERED": unbuffered}
        )
    assert ran.returncode == 1
    assert ran.stderr.splitlines()[-1] == "error: could not write the output: File too large"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files without a name")
def test_a_killed_save_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (tmp_path / "study").write_text("kept")
    script = (
        "import os, pathlib; from semlens.base.saving import replace_file;"
        "os.fsync = lambda _: os.kill(os.getpid(), 9); replace_file(pathlib.Path('study'), b'new')"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -9
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"study": "kept"}


def test_a_replaced_file_keeps_its_link_and_its_mode(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    replace_file(tmp_path / "link", b"new")
    assert (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_a_study_saved_over_itself_keeps_its_scores_notes_and_corrections(semlens, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "studies/fixtures/format-2.semlens", "sts16.semlens")
    before = open_study_file(tmp_path / "sts16.semlens")
    flags = "--metrics", "overlap", "--save", "sts16.semlens", "--format", "json"
    assert "paper" not in json.loads(semlens("report", "sts16.semlens", *flags).out)
    after = open_study_file(tmp_path / "sts16.semlens")
    assert list(after.study.metrics) == [*before.study.metrics, "overlap"]
    assert after.notes == before.notes
    assert after.study.corrections.scores["smatch"] == before.study.corrections.scores["smatch"]
