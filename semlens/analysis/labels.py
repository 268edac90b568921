"""What variants, sources and slices are called for a reader. URLs and data keep their names."""

from collections.abc import Iterable

from semlens.analysis.contrasts import ALL
from semlens.analysis.tagging import SOURCE
from semlens.datasets.corpora.probes import CHANGING, PRESERVING

VARIANT = "variant: "
_LABELS = {ALL: "all comparisons", "same-frame": "same structure only"}


def variant_label(name: str) -> str:
    """A kind of variant in plain words."""
    return _LABELS.get(name, name)


def are_variants(sources: Iterable[str]) -> bool:
    """Whether a dataset's sources are in fact kinds of variant, as those of the probe suite are."""
    named = set(sources)
    return bool(named) and named <= {*PRESERVING, *CHANGING}


def slice_labels(names: Iterable[str]) -> dict[str, str]:
    """The label of each of a dataset's slices.

    >>> slice_labels(["source: negation"]), slice_labels(["source: news"])
    ({'source: negation': 'variant: negation'}, {'source: news': 'source: news'})
    """
    labels = {name: name for name in names}
    sources = {name: name.removeprefix(SOURCE) for name in labels if name.startswith(SOURCE)}
    if are_variants(sources.values()):
        labels |= {name: VARIANT + variant_label(each) for name, each in sources.items()}
    return labels
