"""Models of the Hugging Face Hub: which of their files are here, and fetching the rest.

A model is fetched whole, whichever metric asks for it. The libraries would each fetch only what
they read, and sentence-transformers guesses how to pool when that file is not there.
"""

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, Self

from semlens.base.progress import Progress, Transfer, silent

MODULES = "modules.json"  # the steps of a sentence-transformers model, such as its pooling
_TOKENISERS = ("tokenizer.json", "vocab.*", "*.model")
_WEIGHTS = ("*model*.safetensors", "pytorch_model*.bin")  # the better first
_SMALL = (".json", ".txt", ".model", ".codes", ".jinja")
_STEP_FOLDER = re.compile(r"\.|(\w+_)?\d+_\w+")  # the top, or such as 1_Pooling, but not onnx
_FETCHING = threading.Lock()


def folder(model: str) -> Path | None:
    """The folder in the hub's cache that has a model's files, if any are here."""
    found = (_cached(model, name) for name in ("config.json", MODULES))
    return next((Path(file).parent for file in found if isinstance(file, str)), None)


def commit(model: str) -> str:
    """The commit of a model's files, or nothing if there are none or those of several."""
    here = folder(model)
    only = here and [each for each in here.parent.iterdir() if _has(each, _WEIGHTS)] == [here]
    return here.name if here and only else ""


def has_tokeniser(model: str) -> bool:
    """Whether a model's tokeniser is here."""
    here = folder(model)
    return bool(here and _has(here, _TOKENISERS))


def has_network(model: str) -> bool:
    """Whether a model's tokeniser and all its weights are here."""
    here = folder(model)
    if not (here and has_tokeniser(model) and _has(here, _WEIGHTS)):
        return False
    shards = (_read(index)["weight_map"].values() for index in here.glob("*.index.json"))
    whole = [all((here / name).is_file() for name in names) for names in shards]
    return any(whole) or not any(here.glob("*-of-*"))


def has_steps(model: str) -> bool:
    """Whether the steps that follow a model's network are all here, or known to be none."""
    listed = _cached(model, MODULES)
    if not isinstance(listed, str):
        return listed is not None
    steps = (step for step in _read(Path(listed)) if not step["type"].endswith("Normalize"))
    return all(Path(listed).parent.joinpath(step["path"]).is_dir() for step in steps)


def fetch(model: str, progress: Progress = silent, *, weights: bool = True) -> None:
    """Download what a model lacks. An exception from `progress` stops it cleanly."""
    from huggingface_hub import HfApi, hf_hub_download

    task = Transfer(f"Downloading {PurePosixPath(model).name}")
    with _alone(progress), _without_xet():
        progress(task, 0, 0)
        listing = HfApi().list_repo_tree(model, recursive=True)
        sizes = {each.path: each.size for each in listing if hasattr(each, "size")}
        # The files that say that a model is here come last.
        names = sorted(_needed(sizes, weights), key=lambda name: (name == MODULES, sizes[name]))
        done, total = 0, sum(sizes[name] for name in names)

        def report(arrived: int) -> None:
            progress(task, done + arrived, total)

        for name in names:
            hf_hub_download(model, name, tqdm_class=partial(_Meter, report))  # type: ignore[call-overload]
            done += sizes[name]
            report(0)
        if MODULES not in sizes and (here := folder(model)):
            # The cache's own mark for a file that doesn't exist, so that nobody asks again.
            absent = here.parents[1] / ".no_exist" / here.name
            absent.mkdir(parents=True, exist_ok=True)
            (absent / MODULES).touch()


class _Meter:
    """What the hub takes for a progress bar. tqdm's own keeps its lock if a report raises."""

    def __init__(self, report: Callable[[int], None], initial: int = 0, **_: Any) -> None:
        self._report, self._arrived = report, initial

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """There is nothing to release."""

    def update(self, amount: int) -> None:
        self._arrived += amount
        self._report(self._arrived)


@contextmanager
def _alone(progress: Progress) -> Iterator[None]:
    """Take turns here, since a wait for the hub's own lock can't be cancelled."""
    while not _FETCHING.acquire(timeout=0.5):
        progress("Waiting for another download", 0, 0)
    try:
        yield
    finally:
        _FETCHING.release()


@contextmanager
def _without_xet() -> Iterator[None]:
    """Xet reports from threads of its own, which swallow the exception that should stop it."""
    from huggingface_hub import constants

    before, constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_XET, True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = before


def _needed(names: Iterable[str], weights: bool) -> Iterator[str]:
    """Of a repository's files, the settings, the tokeniser, and the weights in one format."""
    by_folder: dict[str, list[PurePosixPath]] = {}
    for path in map(PurePosixPath, names):
        by_folder.setdefault(str(path.parent), []).append(path)
    for name, paths in by_folder.items():
        if _STEP_FOLDER.fullmatch(name):
            yield from (str(path) for path in paths if path.suffix in _SMALL)
            formats = ([str(path) for path in paths if path.match(kind)] for kind in _WEIGHTS)
            yield from next(filter(None, formats), []) if weights else ()


def _cached(model: str, name: str) -> object:
    """A file's path, None if that is unknown, or the hub's token for a file that doesn't exist."""
    from huggingface_hub import try_to_load_from_cache

    try:
        return try_to_load_from_cache(model, name)
    except ValueError:  # no name that the hub would accept
        return None


def _has(here: Path, patterns: Iterable[str]) -> bool:
    return any(any(here.glob(place + each)) for each in patterns for place in ("", "*0_*/"))


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
