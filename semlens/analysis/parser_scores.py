"""How good a parser is: Smatch over a corpus, with graph a the system's and graph b gold.

A system graph that can't be read is the parser's failure: it matches nothing, and its gold
triples count against recall. A pair whose gold graph can't be read has nothing to be held
against, and is left out.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from semlens.amr.alignment import Alignment
from semlens.amr.graph import Graph
from semlens.amr.reading import read_graph
from semlens.analysis.aspects import aspect_scores
from semlens.analysis.statistics.resampling import bootstrap_counts, percentile_interval
from semlens.errors import InputError
from semlens.metrics.graph_metric import GraphMetric
from semlens.studies.study import Study

__all__ = ["evaluate_parser"]


def evaluate_parser(study: Study) -> dict[str, Any]:
    """Corpus-level Smatch, its aspects and each pair's F, worst first, as plain data."""
    metric = study.metrics.get("smatch")
    if not isinstance(metric, GraphMetric):
        raise InputError("evaluating a parser needs the metric smatch")
    if waiting := study.waiting("smatch"):
        raise InputError(f"Smatch is not computed yet for {waiting:,} of the pairs")
    graded: list[dict[str, Any]] = []
    left_out: list[dict[str, str]] = []
    aspects: dict[tuple[str, str], np.ndarray] = {}
    for pair, score in zip(study.dataset.pairs, study.scores["smatch"], strict=True):
        failed = score.value is None
        if not failed:
            # On a copy, because a pair keeps its graphs and a large corpus's would fill the memory.
            alignment = metric.explain(replace(pair), score)
        elif gold := _readable(pair.amr_b):
            alignment = Alignment(gold, gold, {})
        else:
            left_out.append({"id": pair.id, "problem": score.problem})
            continue
        graded.append(
            {
                "id": pair.id,
                "f1": alignment.f1,
                "matched": round(alignment.matched),
                "system": 0 if failed else len(alignment.a.triples),
                "gold": len(alignment.b.triples),
                "problem": score.problem,
            }
        )
        for name, rule, matched, system, total in aspect_scores(alignment):
            counts = aspects.setdefault((name, rule), np.zeros(3))
            counts += (matched, 0 if failed else system, total)
    if not graded:
        example = f": {left_out[0]['problem']}" if left_out else ""
        raise InputError(f"no pair has a gold graph that can be read{example}")
    failures = sum(row["system"] == 0 for row in graded)
    return {
        "n": len(graded),
        "unreadable": {"system": failures, "gold": len(left_out)},
        "notes": _notes(
            failures, len(left_out), sum(bool(s.caution) for s in study.scores["smatch"])
        ),
        **_corpus_scores(graded),
        "aspects": [_aspect(name, rule, *counts) for (name, rule), counts in aspects.items()],
        "signature": metric.stored.signature,
        # Of two equal failures, the larger graph has more to teach.
        "worst": sorted(graded, key=lambda row: (row["f1"], -row["gold"])),
        "left_out": left_out,
    }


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


def _notes(failures: int, left_out: int, unproven: int) -> list[str]:
    """What a reader of the scores must know, in sentences."""
    notes = (
        (failures, "Unreadable system graphs: {:,}. Each scores 0 and counts against recall."),
        (left_out, "Unreadable gold graphs: {:,}. Their pairs are left out."),
        (unproven, "Alignments not proven optimal: {:,}. The scores may be slightly too low."),
    )
    return [note.format(count) for count, note in notes if count]
