"""The registry of metrics."""

from semlens.base import profile
from semlens.base.languages import ENGLISH
from semlens.base.lookup import look_up
from semlens.metrics.added import ADDED, AddedModel
from semlens.metrics.base import Metric
from semlens.metrics.bertscore import BertScore
from semlens.metrics.encoders import models
from semlens.metrics.given import COLUMN, SAVED, Given
from semlens.metrics.lens.metric import Lensmatch
from semlens.metrics.s2match import S2match
from semlens.metrics.s2match_context import S2matchContext
from semlens.metrics.sand.metric import Sand
from semlens.metrics.sbert import Sbert
from semlens.metrics.smatch import Smatch
from semlens.pairs import About, Quality

METRICS: dict[str, Metric] = {
    "smatch": Smatch(),
    "s2match": S2match(),
    "s2match-context": S2matchContext(),
    "lensmatch": Lensmatch(),
    "sbert": Sbert(),
    "bertscore": BertScore(),
    "sand": Sand(),
}


def get_metric(name: str, **settings: object) -> Metric:
    """A metric by name, with any settings changed from their defaults."""
    return look_up("metric", name, METRICS).configured(settings)


def metric_named(name: str, language: str = ENGLISH) -> Metric:
    """A metric's defaults for a language. `sbert:MODEL` names a further model."""
    if name.startswith(ADDED) and name != ADDED:
        return AddedModel(name.removeprefix(ADDED))
    return look_up("metric", name, METRICS).for_language(language)


def described(name: str) -> Metric:
    """Any metric that a study can hold, for its title and summary."""
    return Given(name) if name.startswith((COLUMN, SAVED)) else metric_named(name)


def metrics_for(language: str = ENGLISH) -> dict[str, Metric]:
    """Every metric, with its defaults for a language. The light profile has no room for SAND."""
    if profile.current().small_models:
        return {name: each for name, each in small_metrics(language).items() if name != Sand.name}
    return {name: metric.for_language(language) for name, metric in METRICS.items()}


def usual_names(rated_for: Quality = "similarity") -> list[str]:
    """The metrics used unless others are named: those of similarity, and of what was rated."""
    return [name for name, m in metrics_for().items() if m.measures in ("similarity", rated_for)]


def small_metrics(language: str = ENGLISH) -> dict[str, Metric]:
    """Every metric, with a small model in place of a large one."""
    small = {"sbert": Sbert(model=models.MINILM), "bertscore": BertScore(model=models.ROBERTA_BASE)}
    return {name: metric.for_language(language) for name, metric in (METRICS | small).items()}


def ready_metrics(language: str = ENGLISH) -> dict[str, Metric]:
    """Every metric for a typed pair: its default if that is on disk, and otherwise the small."""
    if profile.current().fixed_models:
        return metrics_for(language)
    small = small_metrics(language)
    return {
        name: metric if all(map(models.on_disk, metric.model_names)) else small[name]
        for name, metric in metrics_for(language).items()
    }


def usual_metrics(about: About) -> list[Metric]:
    """What a dataset is shown and reported with by default."""
    return [metrics_for(about.language)[name] for name in usual_names(about.rated_for)]
