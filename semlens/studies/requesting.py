"""From what a command or a script asks for to a scored study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from semlens.base.languages import ENGLISH, LANGUAGES
from semlens.base.lookup import look_up
from semlens.base.progress import Progress, silent
from semlens.datasets import DATASETS
from semlens.errors import InputError
from semlens.metrics import METRICS, metric_named, metrics_for, ready_metrics, usual_names
from semlens.metrics.base import Metric
from semlens.pairs import About, Dataset, Pair
from semlens.parsers import DEFAULT_PARSER, get_parser
from semlens.runtime.cache import NO_CACHE, Cache
from semlens.studies.running import awaiting_graphs, run_study
from semlens.studies.study import Study


@dataclass(frozen=True)
class Request:
    """No `metrics` means the usual ones. `settings` are keyed as in "smatch.top"."""

    metrics: Sequence[str] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    language: str = ENGLISH
    parser: str = DEFAULT_PARSER
    cache: Cache = NO_CACHE

    def __post_init__(self) -> None:
        look_up("language", self.language, LANGUAGES)

    def choose(self, defaults: Mapping[str, Metric], usual: Sequence[str]) -> list[Metric]:
        changes: dict[str, dict[str, object]] = {name: {} for name in defaults}
        for path, value in self.settings.items():
            name, dot, key = path.strip().partition(".")
            if not dot:
                raise InputError(f"a setting is named METRIC.KEY, as in smatch.top, not '{path}'")
            look_up("metric", name, changes)[key.replace("-", "_")] = value
        configured = {
            name: metric.configured(changes[name]) if changes[name] else metric
            for name, metric in defaults.items()
        }
        return [
            configured.get(name) or metric_named(name)
            for name in dict.fromkeys(self.metrics or usual)
        ]

    def for_corpus(self, about: About) -> list[Metric]:
        return self.choose(metrics_for(about.language), usual_names(about.rated_for))


def of_dataset(name: str, request: Request, progress: Progress = silent) -> Study:
    corpus = look_up("dataset or file", name, DATASETS)
    metrics = request.for_corpus(corpus.about)
    return _run(corpus.load(progress, request.cache), metrics, request, progress)


def of_saved(saved: Study, request: Request, progress: Progress = silent) -> Study:
    defaults = metrics_for(saved.dataset.about.language) | saved.metrics
    return _run(
        saved.dataset, request.choose(defaults, list(saved.metrics)), request, progress, [saved]
    )


def of_pairs(
    dataset: Dataset,
    request: Request,
    progress: Progress = silent,
    *,
    has_sentences: bool,
    has_graphs: bool,
    columns: Iterable[Metric] = (),
) -> Study:
    """A user's pairs. Those that came without graphs are parsed."""
    usual = [name for name in usual_names() if has_sentences or METRICS[name].needs == "graphs"]
    metrics = [*request.choose(metrics_for(request.language), usual), *columns]
    dataset = replace(dataset, about=replace(dataset.about, language=request.language))
    return _run(dataset if has_graphs else awaiting_graphs(dataset), metrics, request, progress)


def of_sentences(a: str, b: str, request: Request, progress: Progress = silent) -> Study:
    pair = Pair("1", a.strip(), b.strip())
    _ = pair.sentences  # refuses an empty or overlong one before any model loads
    metrics = request.choose(ready_metrics(request.language), usual_names())
    dataset = Dataset(About("typed", "Typed pair", language=request.language), (pair,))
    return _run(awaiting_graphs(dataset), metrics, request, progress)


def _run(
    dataset: Dataset,
    metrics: list[Metric],
    request: Request,
    progress: Progress,
    earlier: Sequence[Study] = (),
) -> Study:
    parser = get_parser(request.parser)
    return run_study(dataset, metrics, request.cache, progress, earlier=earlier, parser=parser)
