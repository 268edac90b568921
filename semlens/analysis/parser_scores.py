"""How good a parser is: Smatch over a corpus, with graph a the system's and graph b gold.

A system graph that is absent or can't be read is the parser's failure: it matches nothing, and
its gold triples count against recall. A pair without a readable gold graph has nothing to be held
against, and is left out.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from semlens.amr.alignment import Alignment
from semlens.amr.graph import Graph
from semlens.amr.reading import read_graph
from semlens.analysis.aspects import ASPECTS, aspect_scores
from semlens.analysis.confusions import Confusion, confusions
from semlens.analysis.statistics.resampling import bootstrap_counts, percentile_interval
from semlens.base.wording import counted
from semlens.errors import InputError
from semlens.metrics.base import Metric, Score
from semlens.pairs import Pair, same_sentence
from semlens.studies.study import Study

__all__ = ["Grade", "added_up", "evaluate_parser", "grade_pairs", "unlike_sentences"]

_ROW = ("id", "f1", "matched", "system", "gold", "problem")


class Grade(NamedTuple):
    """One pair's F, and its triples: those matched, the system's and the gold graph's.

    `aspects` has the same three counts for each aspect. With no `gold` triples, it is left out.
    """

    id: str
    problem: str
    f1: float = 0
    matched: int = 0
    system: int = 0
    gold: int = 0
    aspects: Sequence[tuple[float, int, int]] = ()
    confusions: Sequence[Confusion] = ()


def evaluate_parser(study: Study) -> dict[str, Any]:
    """Corpus-level Smatch, its aspects and each pair's F, worst first, as plain data."""
    return added_up(study, grade_pairs(study))


def grade_pairs(study: Study) -> list[Grade]:
    """A grade for each pair of a study."""
    metric = study.metrics.get("smatch")
    if not (metric and metric.aligns):
        raise InputError("evaluating a parser needs the metric smatch")
    if waiting := study.waiting("smatch"):
        raise InputError(f"Smatch is not computed yet for {waiting:,} of the pairs")
    both = zip(study.dataset.pairs, study.scores["smatch"], strict=True)
    return [_grade(metric, pair, score) for pair, score in both]


def added_up(study: Study, grades: Sequence[Grade]) -> dict[str, Any]:
    """What `evaluate_parser` gives, from the grades of a study's pairs."""
    graded = [{key: getattr(each, key) for key in _ROW} for each in grades if each.gold]
    left_out = [{"id": each.id, "problem": each.problem} for each in grades if not each.gold]
    if not graded:
        example = f": {left_out[0]['problem']}" if left_out else ""
        raise InputError(f"no pair has a gold graph that can be read{example}")
    failures = sum(row["system"] == 0 for row in graded)
    sums = np.sum([each.aspects for each in grades if each.gold], axis=0)
    aspects = zip(ASPECTS.items(), sums, strict=True)
    return {
        "n": len(graded),
        "unreadable": {"system": failures, "gold": len(left_out)},
        "notes": _notes(study, failures, len(left_out)),
        **_corpus_scores(graded),
        "aspects": [_aspect(name, rule, *counts) for (name, (_, rule)), counts in aspects],
        "signature": study.metrics["smatch"].stored.signature,
        # Of two equal failures, the larger graph has more to teach.
        "worst": sorted(graded, key=lambda row: (row["f1"], -row["gold"])),
        "left_out": left_out,
    }


def unlike_sentences(pairs: Sequence[Pair]) -> str:
    """A sentence on the pairs whose two graphs are of different sentences, or nothing."""
    unlike = [
        pair.id
        for pair in pairs
        if pair.sentence_a and pair.sentence_b
        if not same_sentence(pair.sentence_a, pair.sentence_b)
    ]
    if not unlike:
        return ""
    return (
        f"The sentences differ in {len(unlike):,} of {counted(len(pairs), 'pair')} (the first is "
        f"{unlike[0][:60]!r}), so graphs may be held against another sentence's."
    )


def _grade(metric: Metric, pair: Pair, score: Score) -> Grade:
    failed = score.value is None
    if not failed:
        # On a copy, because a pair keeps its graphs and a large corpus's would fill the memory.
        alignment = metric.alignment(replace(pair), score)
    elif gold := _readable(pair.amr_b):
        alignment = Alignment(gold, gold, {})
    else:
        return Grade(pair.id, score.problem)
    return Grade(
        pair.id,
        score.problem,
        alignment.f1,
        round(alignment.matched),
        0 if failed else len(alignment.a.triples),
        len(alignment.b.triples),
        [(x.matched, 0 if failed else x.total_a, x.total_b) for x in aspect_scores(alignment)],
        confusions(alignment),
    )


def _readable(text: str | None) -> Graph | None:
    try:
        return read_graph(text or "")
    except InputError:
        return None


def _corpus_scores(graded: list[dict[str, Any]]) -> dict[str, Any]:
    pairs = np.array([[row[k] for k in ("matched", "system", "gold", "f1")] for row in graded])

    def measures(sums: np.ndarray) -> list[np.ndarray]:
        matched, system, gold, f1 = sums.T
        with np.errstate(invalid="ignore"):
            return [
                matched / system,
                matched / gold,
                2 * matched / (system + gold),
                f1 / len(pairs),
            ]

    totals = pairs.sum(axis=0)
    resampled = np.concatenate([drawn @ pairs for drawn in bootstrap_counts(len(pairs))])
    estimates = []
    for value, draws in zip(measures(totals), measures(resampled), strict=True):
        interval = percentile_interval(draws) if len(pairs) > 1 else None
        known = float(value) if np.isfinite(value) else None
        estimates.append({"value": known, "interval": list(interval) if interval else None})
    precision, recall, f1, macro = estimates
    return {
        "triples": dict(zip(("matched", "system", "gold"), map(int, totals[:3]), strict=True)),
        "micro": {"precision": precision, "recall": recall, "f1": f1},
        "macro": {"f1": macro},
    }


def _aspect(name: str, rule: str, matched: float, system: float, gold: float) -> dict[str, Any]:
    return {
        "name": name,
        "rule": rule,
        "precision": float(matched / system) if system else None,
        "recall": float(matched / gold) if gold else None,
        "f1": float(2 * matched / (system + gold)) if system + gold else None,
        "matched": float(matched),
        "system": int(system),
        "gold": int(gold),
    }


def _notes(study: Study, failures: int, left_out: int) -> list[str]:
    """What a reader of the scores must know, in sentences."""
    unproven = sum(bool(score.caution) for score in study.scores["smatch"])
    notes = (
        (failures, "Absent or unreadable system graphs: {:,}. Each scores 0, and lowers recall."),
        (left_out, "Absent or unreadable gold graphs: {:,}. Their pairs are left out."),
        (unproven, "Alignments not proven optimal: {:,}. The scores may be slightly too low."),
    )
    counts = [note.format(count) for count, note in notes if count]
    return [*filter(None, [unlike_sentences(study.dataset.pairs)]), *counts]
