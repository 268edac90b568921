"""The datasets on offer: the built-in ones, and the user's saved studies."""

from components.state import address
from components.state.session import workspace
from semlens.analysis.summary import Summary
from semlens.datasets import DATASETS
from semlens.metrics import metrics_for, usual_names
from semlens.metrics.base import Metric
from semlens.pairs import About
from semlens.reports.report import shipped_report
from semlens.server.start_up import served_datasets


def dataset_name() -> str:
    """The dataset in the URL. Without one, the first that opens with no download."""
    name = address.read("dataset")
    served = served_datasets()
    if name in served or name in workspace().library:
        return name
    return next((name for name, corpus in served.items() if corpus.on_disk()), next(iter(served)))


def chosen_about() -> About:
    name = dataset_name()
    return DATASETS[name].about if name in DATASETS else workspace().library.about(name)


def offered_metrics(about: About) -> tuple[dict[str, Metric], list[str]]:
    """Every metric with its defaults for a dataset, and the names of those shown at first."""
    defaults = metrics_for(about.language)
    if saved := workspace().saved_study(about.name):
        return defaults | saved.metrics, list(saved.metrics)
    return defaults, usual_names(about.rated_for)


def stored_report(about: About) -> Summary | None:
    """The shipped report, if the URL chooses no metrics, settings or filters."""
    if about.name not in DATASETS or list(address.carried()) != ["dataset"]:
        return None
    defaults, usual = offered_metrics(about)
    return shipped_report(about.name, (defaults[name] for name in defaults if name in usual))


def opening(name: str) -> address.Params:
    """A link's way into another dataset, without the choices that belong to this one."""
    own = ("id", "list", "slice", "graphs", "language", "source", "tag", "rating", "page")
    # A saved study has metrics and settings of its own.
    is_own = any(each in workspace().library for each in (name, dataset_name()))
    scoring = ["metrics", *address.setting_names()] if is_own else []
    return {**dict.fromkeys([*own, *scoring]), "dataset": name}
