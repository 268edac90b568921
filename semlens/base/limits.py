"""The largest inputs that semlens accepts."""

from semlens.base import hosting
from semlens.errors import InputError

SENTENCE_CHARACTERS = 5_000
EXPLAINED_WORDS = 120
GRAPH_NODES = 500
GRAPH_EDGES = 2_000
GRAPH_DEPTH = 100
FILE_BYTES = 200 * 1024 * 1024
PUBLIC_CHARACTERS, PUBLIC_NODES, PUBLIC_BYTES, PUBLIC_PAIRS = 500, 100, 2 * 1024 * 1024, 500
_PUBLIC_UNPACKED = 10 * PUBLIC_BYTES


def graph_nodes() -> int:
    return PUBLIC_NODES if hosting.is_public() else GRAPH_NODES


def file_bytes() -> int:
    return PUBLIC_BYTES if hosting.is_public() else FILE_BYTES


def unpacked_bytes(local: int) -> int:
    """The most that a compressed upload may hold."""
    return _PUBLIC_UNPACKED if hosting.is_public() else local


def check_pairs(count: int, source: str) -> None:
    """Refuse an upload of more pairs than a public server takes."""
    if hosting.is_public() and count > PUBLIC_PAIRS:
        cause = f"it has {count:,} pairs; the limit on this server is {PUBLIC_PAIRS}"
        raise InputError(cause, source=source)


def check_sentence(sentence: str | None, label: str = "the sentence") -> str:
    """Return a sentence that can be scored, or say why it can't."""
    if sentence is None:
        raise InputError(f"{label} is missing")
    if not sentence.strip():
        raise InputError(f"{label} is empty")
    most = PUBLIC_CHARACTERS if hosting.is_public() else SENTENCE_CHARACTERS
    if len(sentence) > most:
        raise InputError(f"{label} has {len(sentence):,} characters; the limit is {most:,}")
    return sentence


def check_explainable(length: int, unit: str) -> None:
    """Refuse a word-by-word explanation that would take minutes and be unreadable."""
    if length > EXPLAINED_WORDS:
        raise InputError(
            f"a sentence has {length} {unit}; explanations are drawn for up to {EXPLAINED_WORDS}"
        )
