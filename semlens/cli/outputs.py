"""What a command writes: its data, a saved study, and what is missing from it."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from semlens.base.saving import replace_file
from semlens.base.wording import counted
from semlens.cli.terminal import say
from semlens.errors import InputError, StorageError

if TYPE_CHECKING:
    from semlens.notebook import Note
    from semlens.studies.study import Study


def check_destinations(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Refuse, before a long run, a path that can't be written or would overwrite another."""
    taken = [(path, "an input of this command") for path in inputs if path]
    for path in filter(None, outputs):
        if path.is_dir() or not path.parent.is_dir():
            cause = "it is a folder, or lies in a folder that does not exist"
            raise InputError(cause, source=str(path))
        for other, use in taken:
            if _same_file(path, other):
                raise InputError(f"it is also {use}; choose another name", source=str(path))
        taken.append((path, "another of its outputs"))


def write_out(text: str, path: Path | None = None) -> None:
    """Write a command's data to a file, or else to stdout. A failure is an error."""
    content = text.encode(errors="replace")
    if path:
        replace_file(path, content)
        return
    try:
        rest = memoryview(content)
        while rest:  # an unbuffered stream may take only a part, and says nothing
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # the reader has had enough, which typer takes quietly
        raise
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting tries again
        raise StorageError(f"could not write the output: {error.strerror}") from error


def as_json(data: object) -> str:
    """Data as the commands print it."""
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def finish(study: "Study", save: Path | None = None, notes: "Iterable[Note]" = ()) -> None:
    """Save if asked, and say what is missing. A model that could not load fails the command."""
    from semlens.studies.study_file import save_study

    about = study.dataset.about
    if about.parsed_here:
        say(f"The graphs are {about.graphs_by}.")
    for caveat in study.caveats:
        say(f"warning: {caveat}")
    if save:
        save_study(save, study, notes)
    for name, scores in study.scores.items():
        if problems := [score.problem for score in scores if score.value is None]:
            count = f"{len(problems):,} of {counted(len(scores), 'pair')}"
            say(f"warning: {name} is missing for {count}; the first: {problems[0]}")
    if study.failed:
        raise typer.Exit(1)


def _same_file(a: Path, b: Path) -> bool:
    if a.exists() and b.exists():
        return a.is_file() and a.samefile(b)
    return a.resolve() == b.resolve()
