"""A comparison as plain text."""

from semlens.analysis.diagnosis import diagnose
from semlens.studies.study import Study


def print_comparison(study: Study) -> None:
    (pair,) = study.dataset.pairs
    scores = {name: study.score(name, pair.id) for name in study.metrics}
    width = max(map(len, scores))
    for name, score in scores.items():
        remark = score.problem or study.metrics[name].signature
        caution = f"  ({score.caution})" if score.caution else ""
        value = "missing" if score.value is None else f"{score.value:.4f}"
        print(f"{name:<{width}}  {value}  {remark}{caution}")
    for finding in diagnose(pair, study.metrics, scores, {}, None):
        print(f"\n{finding}")
    for text, amr in (pair.sentence_a, pair.amr_a), (pair.sentence_b, pair.amr_b):
        if text and amr:
            print(f"\n# ::snt {' '.join(text.split())}\n{amr}")
