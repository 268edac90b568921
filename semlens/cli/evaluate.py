"""`semlens evaluate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from semlens.cli.inputs import InputOptions, PairBy
from semlens.cli.options import PlainFormat, Save
from semlens.cli.outputs import as_json, check_destinations, finish, write_out
from semlens.cli.scoring import MetricOptions, Settings, WorkerOptions
from semlens.cli.terminal import say


def evaluate(
    system: Annotated[Path, typer.Argument(help="A parser's graphs, as PENMAN.")],
    gold: Annotated[Path, typer.Argument(help="The gold graphs.")],
    *,
    pair_by: PairBy = None,
    format: PlainFormat = PlainFormat.text,
    settings: Settings = None,
    workers: WorkerOptions,
    save: Save = None,
) -> None:
    """A parser's Smatch against gold graphs: overall, by aspect, and its worst graphs."""
    from semlens.analysis.parser_scores import evaluate_parser, unlike_sentences
    from semlens.cli.sources import study_of_file
    from semlens.export.tables.parser_sheets import parser_text

    check_destinations([save], [system, gold])
    asked = MetricOptions("smatch", settings).request()
    source = InputOptions(amr=(system, gold), pair_by=pair_by).read(None)
    if unlike := unlike_sentences(source.dataset.pairs):
        say(f"warning: {unlike} If the files are in different orders, use --pair-by sentence.")
    dataset = replace(source.dataset, about=replace(source.dataset.about, gold_graphs=True))
    study = study_of_file(replace(source, dataset=dataset), asked, workers)
    found = evaluate_parser(study) | {"paired": source.table.paired}
    write_out(as_json(found) if format is PlainFormat.json else parser_text(found))
    finish(study, save)
