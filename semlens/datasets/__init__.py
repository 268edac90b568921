"""The catalogue of built-in datasets."""

from semlens.base.lookup import look_up
from semlens.base.progress import Progress, silent
from semlens.datasets.corpora import bamboo
from semlens.datasets.corpora.checklist import CHECKLIST
from semlens.datasets.corpora.demetr import DEMETR
from semlens.datasets.corpora.probes import PROBES
from semlens.datasets.corpora.semantoneg import SEMANTONEG
from semlens.datasets.corpora.semrel import SEMREL_ENG, SEMREL_ESP
from semlens.datasets.corpora.sts3k import STS3K
from semlens.datasets.corpora.sts16 import STS16
from semlens.datasets.corpus import Corpus
from semlens.pairs import Dataset

DATASETS: dict[str, Corpus] = {
    "sts16": STS16,
    "probes": PROBES,
    "stsb": bamboo.corpus("stsb"),
    "sick": bamboo.corpus("sick"),
    "para": bamboo.corpus("para"),
    "checklist": CHECKLIST,
    "sts3k": STS3K,
    "semantoneg": SEMANTONEG,
    "demetr": DEMETR,
    "semrel-eng": SEMREL_ENG,
    "semrel-esp": SEMREL_ESP,
}


_OPENED: dict[str, Dataset] = {}


def load_dataset(name: str, progress: Progress = silent) -> Dataset:
    """A built-in dataset, downloaded on first use."""
    return look_up("dataset", name, DATASETS).load(progress)


def open_dataset(name: str, progress: Progress = silent) -> Dataset:
    """A built-in dataset as one object for the whole process, so that results on it are shared."""
    return _OPENED.get(name) or _OPENED.setdefault(name, load_dataset(name, progress))


def is_built_in(dataset: Dataset) -> bool:
    """Whether a dataset is one that `open_dataset` gave, with nothing of a user's in it."""
    return _OPENED.get(dataset.about.name) is dataset
