"""From a user's file to a study, and the run that completes one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from semlens.base.languages import ENGLISH
from semlens.base.progress import Progress, silent
from semlens.errors import ModelError, SemlensError
from semlens.metrics.base import Metric
from semlens.metrics.cached import score_pairs
from semlens.metrics.given import Given, column_metric
from semlens.pairs import NOT_PARSED, Dataset
from semlens.parsers import Parser, get_parser
from semlens.parsers.parsing import with_graphs
from semlens.studies import library
from semlens.studies.scoring import open_study


def column_metrics(columns: Mapping[str, Mapping[str, float | None]], source: str) -> list[Given]:
    return [column_metric(heading, values, source) for heading, values in columns.items()]


def awaiting_graphs(dataset: Dataset) -> Dataset:
    """A dataset that came without graphs, marked so that a run with a graph metric parses it."""
    if dataset.about.language != ENGLISH:
        pairs = with_graphs(dataset.pairs, get_parser(), language=dataset.about.language)
    else:
        pairs = [replace(pair, graph_problem=NOT_PARSED) for pair in dataset.pairs]
    return replace(dataset, pairs=tuple(pairs))


def parsed(dataset: Dataset, parser: Parser, progress: Progress = silent) -> Dataset:
    """The dataset with the graphs that it was awaiting."""
    waiting = [pair for pair in dataset.pairs if pair.graph_problem == NOT_PARSED]
    if not waiting:
        return dataset
    parser.fetch(progress)
    done = {pair.id: pair for pair in with_graphs(waiting, parser, progress)}
    maker = f"machine-made by {parser.title} ({parser.signature})"
    about = replace(dataset.about, graphs_by=maker, parsed_here=True)
    return Dataset(about, tuple(done.get(pair.id, pair) for pair in dataset.pairs))


def complete(dataset: Dataset, metrics: Iterable[Metric], progress: Progress = silent) -> None:
    """Score into the cache and, for a saved study, into its file. One failure spares the rest."""
    metrics, failures = list(metrics), []
    needs_graphs = any(metric.family == "graph" for metric in metrics)
    scored = parsed(dataset, get_parser(), progress) if needs_graphs else dataset
    for metric in metrics:
        try:
            score_pairs(scored.pairs, metric, progress)
        except SemlensError as error:
            failures.append(f"{metric.title} was not computed: {error}")
    if library.is_saved(name := dataset.about.name):
        progress("Saving the study", 0, 0)
        saved = library.load(name)
        own = parsed(saved.dataset, get_parser()) if needs_graphs else saved.dataset
        # A metric that the file has keeps its settings there.
        kept = saved.metrics | {m.name: m for m in metrics if m.name not in saved.metrics}
        library.update(name, open_study(own, kept.values(), saved))
    if failures:
        raise ModelError(" ".join(failures))
