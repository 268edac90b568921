import re

from semlens.base.references import WORKS
from semlens.datasets import DATASETS
from semlens.datasets.corpora.sts16 import STS16
from semlens.export.citations import bibtex, methods_paragraph
from semlens.metrics import METRICS, get_metric, metrics_for
from semlens.metrics.given import column_metric
from semlens.pairs import About

UNRATED = About("sts16", "mine.csv")


def test_bibtex_holds_just_what_the_paragraph_cites():
    for metrics in list(METRICS.values()), [METRICS["sbert"]]:
        paragraph = methods_paragraph(metrics, STS16.about)
        keys = re.findall(r"^@\w+\{(.*),", bibtex(metrics, STS16.about), re.MULTILINE)
        assert keys == [key for key, work in WORKS.items() if work.cited in paragraph]


def test_every_work_is_cited_by_something():
    cited = "".join(bibtex(METRICS.values(), corpus.about) for corpus in DATASETS.values())
    assert [key for key in WORKS if f"{{{key}," not in cited] == []


def test_the_paragraph_follows_the_settings():
    metric = get_metric("smatch", search="hill-climbing", measure="recall")
    paragraph = methods_paragraph([metric], STS16.about, "set")
    assert "is the recall of the graphs' triples, aligned by hill-climbing" in paragraph
    assert "resamples of the sets" in paragraph
    assert metric.signature in paragraph


def test_one_metric_is_tested_against_no_other():
    assert "PERM-BOTH" not in methods_paragraph([METRICS["smatch"]], STS16.about)


def test_an_added_model_is_named_and_cites_its_library():
    paragraph = methods_paragraph([metrics_for().named("sbert:someone/tiny")], UNRATED)
    assert "(Reimers and Gurevych 2019) with tiny" in paragraph


def test_a_users_file_and_column_get_no_citation_whatever_their_names():
    column = column_metric("smatch", {}, "mine.csv")
    assert bibtex([column], UNRATED) == ""
    assert "“smatch” were taken as given" in methods_paragraph([column], UNRATED)


def test_sand_names_its_stand_in():
    assert "mxbai-embed-large-v1 stands in for" in methods_paragraph([METRICS["sand"]], UNRATED)
