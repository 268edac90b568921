"""The catalogue of built-in datasets."""

from semlens.base.lookup import look_up
from semlens.base.progress import Progress, silent
from semlens.datasets.corpora import bamboo
from semlens.datasets.corpora.checklist import CHECKLIST
from semlens.datasets.corpora.probes import PROBES
from semlens.datasets.corpora.semrel import SEMREL_ENG, SEMREL_ESP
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
    "semrel-eng": SEMREL_ENG,
    "semrel-esp": SEMREL_ESP,
}


def load_dataset(name: str, progress: Progress = silent) -> Dataset:
    """A built-in dataset, downloaded on first use."""
    return look_up("dataset", name, DATASETS).load(progress)
