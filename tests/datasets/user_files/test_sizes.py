"""Small files that swell, read in a process whose memory is capped."""

import gzip
import json
import subprocess
import sys

import pyarrow as pa
import pytest

from tests.datasets.user_files.test_parquet import packed
from tests.datasets.user_files.test_workbooks import edited

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")

LONG = "ab " * 10_633
# Imports come first, so that what is measured is the file's doing.
READER = """
import json, resource, sys
import openpyxl, pandas, pyarrow.parquet
from semlens.base import profile
from semlens.datasets.user_files import from_disk, guess_layout, read_upload, to_user_file
from semlens.errors import InputError

profile.adopt(profile.Profile.for_server(public=sys.argv[1] == "public", light=False))
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
idle, causes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, {}
for path in sys.argv[2:]:
    try:
        table = read_upload(from_disk(path))
        to_user_file(table, guess_layout(table))
    except InputError as error:
        causes[path] = error.cause
print(json.dumps([causes, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - idle) >> 10]))
"""


def workbook_sharing_strings(rows):
    row = b'<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>'
    strings = f"<si><t>{LONG}</t></si><si><t>{LONG}x</t></si>".encode()
    space = b'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    sheet = b"<worksheet %s><sheetData>%s</sheetData></worksheet>" % (space, row * rows)
    return edited(lambda _: sheet, b"<sst %s>%s</sst>" % (space, strings))


def parquet_sharing_strings(rows, in_one_list=False):
    column = pa.DictionaryArray.from_arrays([0] * rows, [LONG])
    if in_one_list:
        column = pa.ListArray.from_arrays([0, rows], column)
    return packed({"s1": column, "s2": column}, store_schema=False)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    contents = {
        "many.xlsx": workbook_sharing_strings(80_000),
        "few.xlsx": workbook_sharing_strings(4_000),
        "shared.parquet": parquet_sharing_strings(4_000),
        "list.parquet": parquet_sharing_strings(50_000, in_one_list=True),
        "nulls.parquet": packed({f"c{n}": pa.nulls(5_000_000, pa.int8()) for n in range(5)}),
        "huge.csv.gz": gzip.compress(b"a,b\n" * (1 << 18)) * 1_500,
    }
    folder = tmp_path_factory.mktemp("swelling")
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize(("where", "megabytes"), [("public", 200), ("local", 800)])
def test_each_is_refused_before_it_fills_the_memory(files, where, megabytes):
    names = sorted(path.name for path in files.iterdir())
    paths = [str(files / name) for name in names]
    ran = subprocess.run([sys.executable, "-c", READER, where, *paths], capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
    causes, above_idle = json.loads(ran.stdout)
    assert [path for path, cause in causes.items() if "limit" in cause] == paths
    assert above_idle < megabytes
