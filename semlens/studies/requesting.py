"""From what a command or a script asks for to a scored study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from semlens.base.languages import ENGLISH, language_code
from semlens.base.lookup import look_up
from semlens.base.progress import Progress, silent
from semlens.datasets import DATASETS
from semlens.metrics import metrics_for, resolved
from semlens.metrics.base import Metric
from semlens.metrics.choosing import MetricSet
from semlens.metrics.functions import Function
from semlens.pairs import About, Dataset, Pair
from semlens.parsers import DEFAULT_PARSER, get_parser
from semlens.runtime.cache import NO_CACHE, Cache
from semlens.studies.running import awaiting_graphs, run_study
from semlens.studies.study import Study


@dataclass(frozen=True)
class Request:
    """What a command or script asks for. Its `metrics` are names or functions, and may name code.

    With none, the usual ones are meant, unless `usual` is off. `settings` are keyed as in
    "smatch.top".
    """

    metrics: Sequence[str | Function] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    language: str = ENGLISH
    parser: str = DEFAULT_PARSER
    cache: Cache = NO_CACHE
    usual: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", language_code(self.language))

    def choose(self, offered: MetricSet, further: Iterable[Metric] = ()) -> list[Metric]:
        """The metrics asked for among those on offer, and any `further` ones, as they are set."""
        named = [resolved(each, offered) for each in self.metrics]
        wanted: list[str | Metric] = [*(named or (offered.usual if self.usual else ())), *further]
        return list(offered.choose(wanted, self.settings).values())

    def for_corpus(self, about: About) -> list[Metric]:
        return self.choose(metrics_for(about.language, about.rated_for))


def of_dataset(name: str, request: Request, progress: Progress = silent) -> Study:
    corpus = look_up("dataset or file", name, DATASETS)
    metrics = request.for_corpus(corpus.about)
    return _run(corpus.load(progress, request.cache), metrics, request, progress)


def of_saved(saved: Study, request: Request, progress: Progress = silent) -> Study:
    offered = metrics_for(saved.dataset.about.language).with_saved(saved.metrics)
    return _run(saved.dataset, request.choose(offered), request, progress, [saved])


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
    offered = metrics_for(request.language)
    offered.usual = [n for n in offered.usual if has_sentences or offered[n].needs == "graphs"]
    metrics = request.choose(offered, columns)
    dataset = replace(dataset, about=replace(dataset.about, language=request.language))
    return _run(dataset if has_graphs else awaiting_graphs(dataset), metrics, request, progress)


def of_sentences(a: str, b: str, request: Request, progress: Progress = silent) -> Study:
    pair = Pair("1", a.strip(), b.strip())
    _ = pair.sentences  # refuses an empty or overlong one before any model loads
    metrics = request.choose(metrics_for(request.language, size="ready"))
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
