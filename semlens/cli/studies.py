"""From a command's arguments to a scored study."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import typer

from semlens.analysis.summary import Summary
from semlens.base.languages import ENGLISH
from semlens.cli.terminal import progress_bar, say
from semlens.datasets import DATASETS
from semlens.datasets.tables import Table, column_name
from semlens.datasets.user_files import (
    Layout,
    UserFile,
    describe_guess,
    from_disk,
    guess_layout,
    read_upload,
    to_user_file,
)
from semlens.datasets.user_files.layout import ROLES
from semlens.errors import DownloadError, InputError
from semlens.metrics import usual_metrics
from semlens.metrics.given import column_metrics
from semlens.pairs import About
from semlens.parsers import DEFAULT_PARSER
from semlens.reports.report import build_report
from semlens.runtime import shipped
from semlens.studies import requesting
from semlens.studies.requesting import Request
from semlens.studies.study import Study
from semlens.studies.study_file import SUFFIX, open_study_file, save_study
from semlens.studies.workspace import Workspace

_PARALLEL: tuple[Literal["amr", "text"], ...] = ("amr", "text")
_LAYOUT_FLAGS = {
    **{name: name for name in (*ROLES, "scale")},
    "metric_column": "metrics",
    "slice_column": "slices",
}


def workspace() -> Workspace:
    """The local workspace, whose cache warns on stderr."""
    return Workspace.local(lambda problem: say(f"warning: {problem}"))


def read_input(file: Path | None, flags: Mapping[str, Any]) -> UserFile:
    """The file, or the two parallel ones, that a command names. Its flags override the guesses."""
    kinds = [kind for kind in _PARALLEL if flags.get(kind)]
    if len(kinds) + bool(file) != 1:
        raise InputError("give either one file of pairs, or --amr or --text with two files")
    table = read_upload(
        *(from_disk(Path(path)) for path in ([file] if file else flags[kinds[0]])),
        kind=kinds[0] if kinds else None,
        ratings=from_disk(Path(flags["ratings"])) if flags.get("ratings") else None,
        header=flags.get("header"),
        sheet=flags.get("sheet"),
    )
    given = {field: flags[flag] for flag, field in _LAYOUT_FLAGS.items() if flags.get(flag)}
    layout = _layout(table, given)
    if said := describe_guess(table, layout):
        say(said)
    source = to_user_file(table, layout, str(flags.get("language", ENGLISH)))
    for warning in source.warnings:
        say(f"warning: {warning}")
    return source


def request(
    metrics: str, settings: Sequence[str] | None, language: str, parser: str = DEFAULT_PARSER
) -> Request:
    changes = {}
    for setting in settings or ():
        path, equals, changes[path] = setting.partition("=")
        if not (equals and "." in path):
            raise InputError(
                f"--set takes METRIC.KEY=VALUE, as in smatch.top=concept, not '{setting}'"
            )
    return Request(
        [name.strip() for name in metrics.split(",") if name.strip()],
        changes,
        language,
        parser,
        workspace().cache,
    )


def of_file(source: UserFile, asked: Request) -> Study:
    with progress_bar() as progress:
        return requesting.of_pairs(
            source.dataset,
            asked,
            progress,
            has_sentences=source.has_sentences,
            has_graphs=source.has_graphs,
            columns=column_metrics(source.columns, source.table.source),
        )


def against_gold(system: Path, gold: Path, asked: Request) -> Study:
    source = read_input(None, {"amr": (system, gold)})
    dataset = replace(source.dataset, about=replace(source.dataset.about, gold_graphs=True))
    return of_file(replace(source, dataset=dataset), asked)


def summarised(
    name: str | None, flags: Mapping[str, Any], asked: Request
) -> tuple[Summary, About, Study | None]:
    """The report on a dataset, study or file. With no network, a stored one if it will do."""
    path, library = Path(name or ""), workspace().library
    try:
        if name and (name in library or path.suffix == SUFFIX):
            saved = library.load(name) if name in library else open_study_file(path).study
            with progress_bar() as progress:
                study = requesting.of_saved(saved, asked, progress)
        elif name and (name in DATASETS or not (path.exists() or path.suffix)):
            with progress_bar() as progress:
                study = requesting.of_dataset(name, asked, progress)
        else:
            study = of_file(read_input(path if name else None, flags), asked)
    except DownloadError as error:
        manifest = shipped.manifest(name) if name in DATASETS else None
        about = DATASETS[str(name)].about if manifest else None
        if not (manifest and about) or asked.for_corpus(about) != usual_metrics(about):
            raise
        say(f"warning: {error}. These are the stored figures.")
        return manifest["summary"], about, None
    return build_report(study, cache=asked.cache), study.dataset.about, study


def check_destinations(*paths: Path | None) -> None:
    """Before a long run, not after it."""
    for path in paths:
        if path and (path.is_dir() or not path.parent.is_dir()):
            raise InputError(
                "it is a folder, or lies in a folder that does not exist", source=str(path)
            )


def write_out(text: str, path: Path | None) -> None:
    if path is None:
        print(text, end="")
        return
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"could not write it: {error.strerror}", source=str(path)) from error


def finish(study: Study, save: Path | None = None) -> None:
    """Save if asked, and say what is missing. A model that could not load fails the command."""
    about = study.dataset.about
    if about.parsed_here:
        say(f"The graphs are {about.graphs_by}.")
    if save:
        save_study(save, study)
    for name, scores in study.scores.items():
        if problems := [score.problem for score in scores if score.value is None]:
            count = f"{len(problems):,} of {len(scores):,} pairs"
            say(f"warning: {name} is missing for {count}; the first: {problems[0]}")
    if study.failed:
        raise typer.Exit(1)


def _layout(table: Table, given: Mapping[str, Any]) -> Layout:
    """The guess, corrected by flags. A column that a flag names loses the role guessed for it."""
    guess = guess_layout(table)
    lists: dict[str, Any] = {
        key: tuple(given[key]) for key in ("metrics", "slices") if key in given
    }
    named = [
        *(given[role] for role in ROLES if role in given),
        *lists.get("metrics", ()),
        *lists.get("slices", ()),
    ]
    taken = set(map(column_name, named))
    freed: dict[str, Any] = {
        role: None for role in ROLES if column_name(getattr(guess, role) or "") in taken
    }
    slices = tuple(name for name in guess.slices if column_name(name) not in taken)
    layout = replace(guess, **{"slices": slices, **freed, **given, **lists})
    return layout if "scale" in given or layout.gold == guess.gold else replace(layout, scale=None)
