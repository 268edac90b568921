"""The commands. Each imports its work when it runs, so that --help is quick."""

import json
from pathlib import Path
from typing import Annotated

import typer

from semlens.cli import options as o
from semlens.cli.terminal import progress_bar, say
from semlens.runtime import batching

app = typer.Typer(
    name="semlens",
    help="See where sentence-similarity metrics go wrong, and why. With no command, it serves.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

_HOST, _PORT, _PARSER = "127.0.0.1", 8501, "builtin"


@app.callback(invoke_without_command=True)
def default(
    context: typer.Context,
    host: o.Host = _HOST,
    port: o.Port = _PORT,
    public: o.Public = False,
    light: o.Light = False,
    datasets: o.Served = "",
    base_path: o.BasePath = "",
) -> None:
    if context.invoked_subcommand is None:
        serve(**context.params)
    context.default_map = {"serve": context.params}


@app.command()
def serve(
    host: o.Host = _HOST,
    port: o.Port = _PORT,
    public: o.Public = False,
    light: o.Light = False,
    datasets: o.Served = "",
    base_path: o.BasePath = "",
) -> None:
    """Serve the dashboard."""
    from semlens.cli.server import run_server

    run_server(host, port, base_path, public, light, datasets)


@app.command()
def score(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="CSV, TSV, XLSX or JSON Lines.")] = None,
    amr: o.TwoGraphFiles = None,
    text: o.TwoTextFiles = None,
    metrics: o.Metrics = "",
    settings: o.Settings = None,
    parser: o.ParserName = _PARSER,
    language: o.Spoken = o.Language.eng,
    sentence_a: o.Column = None,
    sentence_b: o.Column = None,
    gold: o.Column = None,
    amr_a: o.Column = None,
    amr_b: o.Column = None,
    id: o.Column = None,
    source: o.Column = None,
    scale: o.Scale = None,
    metric_column: o.MetricColumns = None,
    slice_column: o.SliceColumns = None,
    ratings: o.Ratings = None,
    header: o.Header = None,
    sheet: o.SheetName = None,
    jobs: o.Jobs = 1,
    scheduler: o.Scheduler = None,
    out: o.Out = None,
    save: o.Save = None,
) -> None:
    """Score pairs: the input's columns, then one per metric, as CSV."""
    from semlens.cli import studies
    from semlens.export.tables.scores import scores_csv

    studies.check_destinations(out, save)
    asked = studies.request(metrics, settings, language.value, parser)
    read = studies.read_input(file, context.params)
    with batching.using(jobs, scheduler):
        study = studies.of_file(read, asked)
    studies.write_out(scores_csv(read.table, study), out)
    for metric in study.metrics.values():
        say(f"signature: {metric.signature}")
    studies.finish(study, save)


@app.command()
def report(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="DATASET|FILE", help="Or a saved study.")
    ] = None,
    format: o.ReportFormat = o.ReportFormat.text,
    amr: o.TwoGraphFiles = None,
    text: o.TwoTextFiles = None,
    metrics: o.Metrics = "",
    settings: o.Settings = None,
    parser: o.ParserName = _PARSER,
    language: o.Spoken = o.Language.eng,
    sentence_a: o.Column = None,
    sentence_b: o.Column = None,
    gold: o.Column = None,
    amr_a: o.Column = None,
    amr_b: o.Column = None,
    id: o.Column = None,
    source: o.Column = None,
    scale: o.Scale = None,
    metric_column: o.MetricColumns = None,
    slice_column: o.SliceColumns = None,
    ratings: o.Ratings = None,
    header: o.Header = None,
    sheet: o.SheetName = None,
    jobs: o.Jobs = 1,
    scheduler: o.Scheduler = None,
    out: o.Out = None,
    save: o.Save = None,
) -> None:
    """Correlate the metrics with the ratings of a dataset or a file."""
    from semlens.cli import studies
    from semlens.export.reports import render_report

    studies.check_destinations(out, save)
    asked = studies.request(metrics, settings, language.value, parser)
    with batching.using(jobs, scheduler):
        summary, about, study = studies.summarised(name, context.params, asked)
    is_json = format is o.ReportFormat.json
    studies.write_out(
        _json(summary) if is_json else render_report(summary, about, study, format.value), out
    )
    if study:
        studies.finish(study, save)


@app.command()
def evaluate(
    system: Annotated[Path, typer.Argument(help="A parser's graphs, as PENMAN.")],
    gold: Annotated[Path, typer.Argument(help="The gold graphs.")],
    format: o.PlainFormat = o.PlainFormat.text,
    settings: o.Settings = None,
    jobs: o.Jobs = 1,
    scheduler: o.Scheduler = None,
    save: o.Save = None,
) -> None:
    """A parser's Smatch against gold graphs: overall, by aspect, and its worst graphs."""
    from semlens.analysis.parser_scores import evaluate_parser
    from semlens.cli import studies
    from semlens.export.tables.parser_sheets import parser_text

    studies.check_destinations(save)
    with batching.using(jobs, scheduler):
        study = studies.against_gold(
            system, gold, studies.request("smatch", settings, o.Language.eng.value)
        )
    found = evaluate_parser(study)
    print(_json(found) if format is o.PlainFormat.json else parser_text(found), end="")
    studies.finish(study, save)


@app.command()
def compare(
    sentence_a: str,
    sentence_b: str,
    metrics: o.Metrics = "",
    settings: o.Settings = None,
    parser: o.ParserName = _PARSER,
    language: o.Spoken = o.Language.eng,
) -> None:
    """Score two sentences and show their graphs, with small models unless the large are on disk."""
    from semlens.cli import studies
    from semlens.cli.printing import print_comparison
    from semlens.studies.remarks import parser_cautions
    from semlens.studies.requesting import of_sentences

    asked = studies.request(metrics, settings, language.value, parser)
    with progress_bar() as progress:
        study = of_sentences(sentence_a, sentence_b, asked, progress)
    print_comparison(study)
    for caution in parser_cautions(study.dataset.about, study.dataset.pairs[0]):
        say(f"warning: {caution}")
    studies.finish(study)


@app.command()
def parse(
    file: Annotated[Path, typer.Argument(help="A sentence on each line.")],
    parser: o.ParserName = _PARSER,
    jobs: o.Jobs = 1,
    scheduler: o.Scheduler = None,
) -> None:
    """Parse English sentences into PENMAN."""
    from semlens.cli.parsing import print_parses

    with batching.using(jobs, scheduler):
        print_parses(file, parser)


@app.command()
def sand(
    language: o.Language, format: o.PlainFormat = o.PlainFormat.text, settings: o.Settings = None
) -> None:
    """Fit SAND on SemRel's train split, and report it beside its paper."""
    from semlens.cli.sand import print_sand, refitted

    summary = refitted(language.value, settings or [])
    if format is o.PlainFormat.json:
        print(_json(summary), end="")
    else:
        print_sand(summary)


@app.command()
def fetch(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            help="Datasets, propbank, metrics (for their models), small-models or parsers. "
            "By default, the datasets and propbank."
        ),
    ] = None,
) -> None:
    """Download now what would be downloaded on first use."""
    from semlens.cli.fetching import fetch_all

    fetch_all(names or [])


@app.command()
def precompute(
    datasets: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="By default, the shipped folder.")
    ] = None,
) -> None:
    """Write the scores that the dashboard opens with. Valid stored ones are reused."""
    from semlens.base.lookup import look_up
    from semlens.cli.studies import workspace
    from semlens.datasets import DATASETS
    from semlens.reports.precompute import precompute
    from semlens.runtime import shipped

    cache = workspace().cache
    folder = out or shipped.folder()
    for corpus in [look_up("dataset", name, DATASETS) for name in datasets or DATASETS]:
        with progress_bar() as progress:
            precompute(corpus.load(progress, cache), folder, cache, progress)
        say(f"wrote {folder / corpus.about.name}")


def _json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
