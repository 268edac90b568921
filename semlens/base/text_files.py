"""A user's file as bytes and as text."""

import gzip
import io
import math
import zlib
from pathlib import Path

import charset_normalizer

from semlens.base import limits
from semlens.errors import InputError

_GZIP = b"\x1f\x8b"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# For files full of zero bytes only: without a byte-order mark, any bytes can pass for Chinese.
_WIDE_ENCODINGS = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]


def read_text(path: Path) -> str:
    """The text of a file, with "\\n" for every line ending."""
    return decode(unpacked(read_bytes(path), str(path)), str(path))


def read_bytes(path: Path) -> bytes:
    """The content of a file. One over the limit is refused unread, and a pipe at the limit."""
    try:
        check_size(path.stat().st_size, str(path))
        with path.open("rb") as file:
            content = file.read(limits.file_bytes() + 1)
    except OSError as error:
        raise InputError(f"could not read it: {error.strerror}", source=str(path)) from error
    check_size(len(content), str(path))
    return content


def check_size(size: int, source: str) -> None:
    """Refuse a file of so many bytes, if that is over the limit."""
    if size > limits.file_bytes():
        cause = f"it is larger than the limit of {limits.file_bytes() >> 20} MB"
        raise InputError(cause, source=source)


def unpacked(content: bytes, source: str) -> bytes:
    """What a gzipped file holds, within the limit of any file. Another file is as it is."""
    check_size(len(content), source)
    if not content.startswith(_GZIP):
        return content
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            held = file.read(limits.file_bytes() + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("it is gzipped, but cut short or damaged", source=source) from error
    if len(held) > limits.file_bytes():
        cause = f"it unpacks to more than the limit of {limits.file_bytes() >> 20} MB"
        raise InputError(cause, source=source)
    return held


def decode(content: bytes, source: str) -> str:
    """Bytes as text, with "\\n" for every line ending."""
    wide = content.count(0) > len(content) / 100
    readings = charset_normalizer.from_bytes(
        content,
        cp_isolation=_WIDE_ENCODINGS if wide else _ENCODINGS,
        threshold=math.inf,  # graphs, emoji and tables of numbers all look like noise to it
        preemptive_behaviour=False,  # a sentence may well say "encoding: latin-1"
    )
    # The best comes first, but valid UTF-8 is never an accident.
    best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if best is None or (wide and "\0" in str(best)):
        cause = "it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8 text"
        raise InputError(cause, source=source)
    text = str(best).removeprefix("\ufeff").replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n")
