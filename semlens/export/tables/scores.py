"""Scores as a file that users take away."""

import io
from collections.abc import Sequence

from semlens.datasets.tables import Row, Table, column_name, write_table
from semlens.studies.remarks import remarks
from semlens.studies.study import Study

_PAIR_COLUMNS = ("id", "sentence_a", "sentence_b", "gold", "source", "amr_a", "amr_b")


def scores_csv(table: Table, study: Study) -> str:
    """The input's columns, one for each metric, `problem`, and `caution` if any row has one."""
    computed = [name for name, metric in study.metrics.items() if metric.family != "given"]
    return _csv(table.header, table.rows, study, computed)


def study_csv(study: Study) -> str:
    """The same for a study with no input file, after those of our own columns that it fills."""
    pairs = study.dataset.pairs
    header = [key for key in _PAIR_COLUMNS if any(getattr(p, key) not in (None, "") for p in pairs)]
    values = ([getattr(pair, key) for key in header] for pair in pairs)
    rows = [Row(["" if each is None else str(each) for each in row], 0) for row in values]
    # Nothing else travels with this file, so its first row carries the signatures.
    signatures = [metric.signature for metric in study.metrics.values()]
    return _csv(header, rows, study, list(study.metrics), " ; ".join(signatures))


def _csv(
    header: Sequence[str],
    inputs: Sequence[Row],
    study: Study,
    metrics: list[str],
    signatures: str = "",
) -> str:
    rows = []
    for row, pair in zip(inputs, study.dataset.pairs, strict=True):
        values = (study.score(name, pair.id).value for name in metrics)
        problem, caution = remarks(study, pair.id)
        problem = f"line {row.line}: {row.fault}" if row.fault else problem
        rows.append(
            [*row.cells, *("" if v is None else f"{v:.6f}" for v in values), problem, caution]
        )
    added = [*metrics, "problem", "caution"]
    if not any(row[-1] for row in rows):
        for each in (added, *rows):
            each.pop()
    if signatures:
        added.append("signatures")
        for place, each in enumerate(rows):
            each.append("" if place else signatures)
    out = io.StringIO()
    write_table([*(_kept_apart(name, added, header) for name in header), *added], rows, out)
    return out.getvalue()


def _kept_apart(name: str, added: Sequence[str], header: Sequence[str]) -> str:
    """An input column with the name of one of ours, as when an output is scored again."""
    if column_name(name) not in added:
        return name
    while name in header:
        name = f"input_{name}"
    return name
