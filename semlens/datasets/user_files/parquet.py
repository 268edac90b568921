"""Rows from a Parquet file."""

import io
from typing import Any

from semlens.datasets.tables import Row, Table
from semlens.datasets.user_files.headers import name_columns
from semlens.datasets.user_files.json_lines import as_cell
from semlens.datasets.user_files.sizes import Unpacked, check_cells, check_shape, check_unpacked
from semlens.errors import InputError

_BATCH_ROWS = 1024


def is_parquet(content: bytes) -> bool:
    return content.startswith(b"PAR1") and b"\0" in content  # a heading may start so too


def read_parquet(content: bytes, source: str) -> Table:
    """A column for each field. A row's number stands in for its line."""
    import pyarrow as pa  # slow to import, and most files are text
    from pyarrow import parquet

    try:
        declared = parquet.read_metadata(io.BytesIO(content))
        chunks = _chunks(declared, source)
        # Strings that cells share stay shared in a dictionary, until each is counted.
        swelling = {c.path_in_schema for c in chunks if _swells_unseen(c)}
        shared = {c.path_in_schema for c in chunks if c.physical_type == "BYTE_ARRAY"} - swelling
        file = parquet.ParquetFile(io.BytesIO(content), read_dictionary=shared)
        unpacked, rows = Unpacked(source), list[Row]()
        for batch in file.iter_batches(1 if swelling else _BATCH_ROWS, use_threads=False):
            for scalars in zip(*batch.columns, strict=True):
                cells = [as_cell(_value(scalar, unpacked)) for scalar in scalars]
                rows.append(Row(cells, len(rows) + 1))
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = f"it is not a Parquet file, or is damaged ({str(error)[:100]}); fetch it again"
        raise InputError(cause, source=source) from error
    if not rows:
        raise InputError("it is empty", source=source)
    names = file.schema_arrow.names
    return Table(source, name_columns(names, len(names)), rows)


def _chunks(declared: Any, source: str) -> list[Any]:
    """What a file says of each column of each group of rows, unless that is already too much."""
    check_shape(declared.num_rows, declared.num_columns, source)
    groups = map(declared.row_group, range(declared.num_row_groups))
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    check_cells(sum(chunk.num_values for chunk in chunks), source)
    check_unpacked(sum(chunk.total_uncompressed_size for chunk in chunks), source)
    return chunks


def _swells_unseen(chunk: Any) -> bool:
    """Whether pyarrow writes out each value in full, however little of the file it takes."""
    return "DELTA_BYTE_ARRAY" in chunk.encodings or chunk.physical_type == "FIXED_LEN_BYTE_ARRAY"


def _value(scalar: Any, unpacked: Unpacked) -> object:
    import pyarrow as pa

    if not scalar.is_valid:
        return None
    if isinstance(scalar, pa.ListScalar):
        return [_value(item, unpacked) for item in scalar.values]
    if isinstance(scalar, pa.StructScalar):
        return {key: _value(item, unpacked) for key, item in scalar.items()}
    value = scalar.as_py()
    if isinstance(scalar, pa.FloatScalar):
        return float(f"{value:.7g}")  # as it was typed: in 32 bits, 3.8 is 3.799999952
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return value if isinstance(value, int | float) else unpacked.counted(str(value))
