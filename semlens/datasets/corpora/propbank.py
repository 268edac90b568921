"""PropBank's frames, and what each numbered argument of a frame stands for."""

import re
import threading

from cachetools import LRUCache, cached

from semlens.base.progress import Progress, silent
from semlens.datasets.sources import CorpusFile

FRAME_LIST = CorpusFile("amr-world", "data/dictionaries/propbank-amr-frames-arg-descr.txt")

# Glosses by frame and role: {"bake-01": {":ARG0": ...}}.
Frames = dict[str, dict[str, str]]

_ARGUMENT = re.compile(r"  (ARG[\w-]+):")


# Every view of a graph asks, so the file is read and checked again only once it has changed.
@cached(LRUCache(1), key=lambda *_, **__: FRAME_LIST.stamp(), lock=threading.Lock())
def load_frames(progress: Progress = silent) -> Frames:
    """Every frame, downloaded on first use. The result is shared: don't change it."""
    return read_frames(FRAME_LIST.read(progress))


def read_frames(text: str) -> Frames:
    """Read a list with one frame per line.

    >>> read_frames("zorp-01  ARG0: zorper  ARG1: thing zorped")
    {'zorp-01': {':ARG0': 'zorper', ':ARG1': 'thing zorped'}}
    """
    frames = {}
    for line in filter(str.strip, text.splitlines()):
        frame, *parts = map(str.strip, _ARGUMENT.split(line))
        frames[frame] = {
            f":{role}": gloss for role, gloss in zip(parts[::2], parts[1::2], strict=True) if gloss
        }
    return frames
