"""`semlens evaluate`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from semlens.cli.inputs import InputOptions, PairBy
from semlens.cli.options import PlainFormat, Save
from semlens.cli.outputs import as_json, check_destinations, finish, write_out
from semlens.cli.scoring import MetricOptions, Settings, WorkerOptions
from semlens.cli.terminal import say

if TYPE_CHECKING:
    from semlens.datasets.user_files import UserFile


def evaluate(
    system: Annotated[Path, typer.Argument(help="A parser's graphs, as PENMAN.")],
    gold: Annotated[Path, typer.Argument(help="The gold graphs.")],
    *,
    against: Annotated[
        Path | None,
        typer.Option(metavar="OTHER", help="A second parser's graphs, to compare with."),
    ] = None,
    pair_by: PairBy = None,
    format: PlainFormat = PlainFormat.text,
    settings: Settings = None,
    workers: WorkerOptions,
    save: Save = None,
) -> None:
    """A parser's Smatch against gold graphs: overall, by aspect, and its worst graphs."""
    from semlens.analysis.parser_comparison import compare_parsers
    from semlens.analysis.parser_scores import evaluate_parser, unlike_sentences
    from semlens.cli.sources import study_of_file
    from semlens.export.tables.comparison_sheets import comparison_text
    from semlens.export.tables.parser_sheets import parser_text

    check_destinations([save], [system, gold, against])
    asked = MetricOptions("smatch", settings).request()
    if against:
        source = _two_systems(system, against, gold, pair_by)
    else:
        source = InputOptions(amr=(system, gold), pair_by=pair_by).read(None)
    if unlike := unlike_sentences(source.dataset.pairs):
        say(f"warning: {unlike} If the files are in different orders, use --pair-by sentence.")
    dataset = replace(source.dataset, about=replace(source.dataset.about, gold_graphs=True))
    study = study_of_file(replace(source, dataset=dataset), asked, workers)
    work, as_text = (
        (compare_parsers, comparison_text) if against else (evaluate_parser, parser_text)
    )
    found = {**work(study), "paired": source.table.paired}
    write_out(as_json(found) if format is PlainFormat.json else as_text(found))
    finish(study, save)


def _two_systems(system: Path, other: Path, gold: Path, pair_by: PairBy) -> "UserFile":
    from semlens.datasets.user_files import from_disk, read_two_systems

    source = read_two_systems(from_disk(system), from_disk(other), from_disk(gold), pair_by)
    say(f"The graphs are paired {source.table.paired}.")
    for warning in source.warnings:
        say(f"warning: {warning}")
    return source
