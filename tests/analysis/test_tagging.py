from dataclasses import replace

import pytest

from semlens.amr.alignment.aligner import align
from semlens.amr.pattern_syntax import PatternError
from semlens.analysis import graph_tables, tagging
from semlens.analysis.phenomena import tag_pair
from semlens.analysis.search import graph_hits
from semlens.datasets import load_dataset
from semlens.metrics import get_metric
from semlens.pairs import About, Dataset, Pair
from semlens.runtime import threads
from semlens.studies.running import open_study

STRUCTURE = "same structure with other concepts"
PROBES = load_dataset("probes")


def test_pairs_in_several_tables_on_threads_get_the_tags_that_each_gets_alone(monkeypatch):
    monkeypatch.setattr(graph_tables, "_PAIRS_AT_ONCE", 7)
    monkeypatch.setattr(threads, "for_batches", lambda: 2)
    whole = PROBES.pairs[:30]
    lacking = [{"amr_a": None}, {"amr_b": "(broken"}, {"sentence_a": None}] * 4
    pairs = [*whole, *(replace(p, **less) for p, less in zip(whole, lacking, strict=False))]
    alone = [
        tag_pair(p, None if get_metric("smatch").obstacle(p) else align(*p.graphs)) for p in pairs
    ]
    tags = tagging.phenomena(replace(PROBES, pairs=tuple(pairs)))
    assert [tuple(tag for tag in tags if tags[tag][at]) for at in range(len(pairs))] == alone
    assert tags[STRUCTURE].any()


@pytest.mark.parametrize(("top", "aligns"), [("constant", False), ("concept", True)])
def test_a_studys_alignments_serve_only_if_they_are_the_default_ones(top, aligns, monkeypatch):
    expected, asked = tagging.phenomena(PROBES)[STRUCTURE], []
    study = open_study(PROBES, [get_metric("smatch")])
    study = replace(study, metrics={"smatch": get_metric("smatch", top=top)})
    score_pairs = tagging.score_pairs
    monkeypatch.setattr(tagging, "score_pairs", lambda *a: asked.append(a) or score_pairs(*a))
    assert (tagging.phenomena(PROBES, study=study)[STRUCTURE] == expected).all()
    assert bool(asked) == aligns


def test_a_pattern_with_too_many_ways_to_follow_at_once_is_still_found_or_given_up():
    star = "(a / and" + "".join(f" :op{n} (x{n} / thing)" for n in range(20)) + " :mod (z / odd))"
    dataset = Dataset(About("star", "Star"), (Pair("1", amr_a="(a / and)", amr_b=star),))
    assert graph_hits(dataset, "(and" + " :op* *" * 20 + ")").found.tolist() == [[False, True]]
    with pytest.raises(PatternError, match="too many ways"):
        graph_hits(dataset, "(and" + " :op* *" * 21 + ")")
