"""Precision and recall of the phenomenon tags, and the time that tagging takes.

python -m benchmarks.taggers          the held-out half; also stores the figures for the page
python -m benchmarks.taggers --dev    the half on which rules may be developed
"""

import argparse
import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator

import pandas as pd

from benchmarks.timing import timed
from semlens.analysis.phenomena import ACCURACY_FILE, PHENOMENA
from semlens.analysis.tagging import phenomena
from semlens.datasets import load_dataset
from semlens.pairs import Dataset, Pair

LABELLED_BY = {"checklist": "its authors", "probes": "model-labelled"}
# The label that each tag is held against, by dataset.
REFERENCES = {
    "negation differs": {"checklist": "Negation", "probes": "negation"},
    "roles swapped": {"checklist": "Semantic Roles", "probes": "role-swap"},
    "number differs": {"probes": "number"},
    "name differs": {"probes": "name"},
    "same structure with other concepts": {"probes": "same-frame"},
    "same words in another order": {"checklist": "Semantic Roles", "probes": "role-swap"},
    "paraphrase with little overlap": {"probes": "paraphrase"},
}


def is_held_out(pair: Pair) -> bool:
    """A fixed split. A contrast set stays together, as does a pair with its repeats."""
    letters = sorted(re.sub(r"\W", "", sentence.lower()) for sentence in pair.sentences)
    return hashlib.sha256((pair.group or " ".join(letters)).encode()).digest()[0] % 2 == 1


def accuracy(held_out: bool) -> Iterator[dict[str, object]]:
    """A row for each tag and dataset that has a label for it."""
    tagged = {name: _tags_and_labels(load_dataset(name), held_out) for name in LABELLED_BY}
    for tag, references in REFERENCES.items():
        for name, label in references.items():
            outcomes = [(tag in tags, label in labels) for tags, labels in tagged[name]]
            given, labelled = map(sum, zip(*outcomes, strict=True))
            both = outcomes.count((True, True))
            others = Counter(
                " and ".join(labels)
                for tags, labels in tagged[name]
                if tag in tags and label not in labels
            )
            yield {
                "tag": tag,
                "dataset": name,
                "reference": label,
                "labelled_by": LABELLED_BY[name],
                "pairs": len(outcomes),
                "labelled": labelled,
                "tagged": given,
                "both": both,
                "precision": round(both / given, 3) if given else None,
                "recall": round(both / labelled, 3) if labelled else None,
                "also_given_to": ", ".join(f"{n} {kind}" for kind, n in others.most_common()),
            }


def milliseconds_per_pair() -> float:
    """On sts16, reading the graphs included."""
    dataset = load_dataset("sts16")
    return 1000 * timed(phenomena, dataset).seconds / len(dataset.pairs)


def _tags_and_labels(dataset: Dataset, held_out: bool) -> list[tuple[set[str], tuple[str, ...]]]:
    tags = phenomena(dataset)
    return [
        ({tag for tag in tags if tags[tag][at]}, pair.labels or (pair.contrast,))
        for at, pair in enumerate(dataset.pairs)
        if is_held_out(pair) == held_out
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Hold the phenomenon tags against labels.")
    parser.add_argument("--dev", action="store_true", help="use the development half")
    held_out = not parser.parse_args().dev
    rows = list(accuracy(held_out))
    if held_out:
        ACCURACY_FILE.write_text(json.dumps(rows, indent=1) + "\n", encoding="utf-8")
    print(pd.DataFrame(rows).to_string(index=False))
    print("No reference label:", ", ".join(tag for tag in PHENOMENA if tag not in REFERENCES))
    print(f"Tagging sts16: {milliseconds_per_pair():.2f} ms a pair")


if __name__ == "__main__":
    main()
