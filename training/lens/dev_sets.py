"""Contrast sets that lensmatch may be chosen on, as sentences. The two tables are model-written."""

import csv
import json
from itertools import permutations
from pathlib import Path

from semlens.datasets.corpora.demetr import DEMETR
from semlens.datasets.corpus import contrast_pair
from semlens.pairs import Meaning, Pair


def _rows(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def _set(group: str, anchor: str, kept: str, variants: dict[str, str]) -> list[Pair]:
    meanings: dict[str, Meaning] = {kept: "kept"}
    return [
        contrast_pair(group, variant, meanings.get(variant, "changed"), anchor, text)
        for variant, text in variants.items()
    ]


def contrasts() -> list[Pair]:
    """A sentence against its paraphrase, its negation and its role swap."""
    pairs = []
    for row in _rows("contrasts.tsv"):
        anchor = row.pop("anchor")
        pairs += _set(anchor, anchor, "paraphrase", row)
    return pairs


def opposites() -> list[Pair]:
    """A negated word against its opposite, that negated, and the word itself."""
    pairs = []
    for row in _rows("opposites.tsv"):
        frame = row.pop("frame").format
        for word, other in permutations(row.values()):
            variants = {"opposite": other, "antonym": f"not {other}", "negation": word}
            texts = {variant: frame(words) for variant, words in variants.items()}
            pairs += _set(word, frame(f"not {word}"), "opposite", texts)
    return pairs


def demetr() -> list[Pair]:
    """The negations and antonyms of the ids that end in 1, none of which our sample has."""
    files = (json.loads(file.read()) for file in DEMETR.files[:2])
    pairs: dict[str, Pair] = {}
    for variant, items in zip(("negation", "antonym"), files, strict=True):
        for item in items:
            if item["id"] % 10 == 1 and item["pert_check"] and item["pert_sent"] != item["mt_sent"]:
                texts = {"translation": item["mt_sent"], variant: item["pert_sent"]}
                found = _set(str(item["id"]), item["eng_sent"], "translation", texts)
                pairs |= {pair.id: pair for pair in found}
    return list(pairs.values())
