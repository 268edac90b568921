import json
from collections import Counter
from dataclasses import replace
from statistics import mean

import pytest
from scipy import stats

from semlens.analysis.contrasts import Contrasts
from semlens.datasets import DATASETS, open_dataset
from semlens.datasets.corpora.demetr import DEMETR
from semlens.datasets.corpora.semantoneg import SEMANTONEG
from semlens.metrics import METRICS
from semlens.studies.running import run_study


def test_the_last_option_of_a_semantoneg_item_keeps_the_meaning():
    options = ["The zorp is cold.", "The zorp is not hot. ", "The zorp is not cold."]
    item = json.dumps({"idx": 7, "input": "The zorp is hot.", "sentences": options})
    assert [(p.id, p.sentence_b, p.meaning) for p in SEMANTONEG.read(item + "\n")] == [
        ("7.antonym", "The zorp is cold.", "changed"),
        ("7.negation", "The zorp is not hot.", "changed"),
        ("7.negated-antonym", "The zorp is not cold.", "kept"),
    ]


def test_demetr_keeps_every_fifth_item_and_only_the_errors_that_were_made():
    def file(changed, checked=True):
        item = {"eng_sent": "A zorp naps.", "mt_sent": "A zorp dozes.", "pert_sent": changed}
        item |= {"pert_check": checked, "lang_tag": "zorpish", "severity": "critical"}
        return json.dumps([{"id": id_, **item} for id_ in (4, 5)])

    files = [file("No zorp dozes."), file("A zorp wakes.", False), *[file("A zorp dozes.")] * 10]
    assert [(p.id, p.sentence_b, p.meaning) for p in DEMETR.read(*files)] == [
        ("5.translation", "A zorp dozes.", "kept"),
        ("5.negation", "No zorp dozes.", "changed"),
    ]


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "sets", "pairs"), [("semantoneg", 3152, 9456), ("demetr", 200, 2186)]
)
def test_each_published_set_has_one_anchor_and_one_kept_variant(name, sets, pairs):
    corpus = DATASETS[name]
    read = list(corpus.read(*(file.read() for file in corpus.files)))
    assert len(read) == pairs
    assert len({(pair.group, pair.sentence_a) for pair in read}) == sets
    assert len({pair.group for pair in read if pair.meaning == "kept"}) == sets


@pytest.mark.corpus
def test_sts3k_has_its_parts_as_slices():
    assert Counter(name for pair in open_dataset("sts3k").pairs for name in pair.slices) == {
        "kind: adversarial": 1664,
        "kind: ordinary": 1065,
        "part: tuning": 950,
        "part: reporting": 1850,
    }


@pytest.mark.corpus
def test_sts3k_has_its_authors_scores_as_columns():
    dataset = open_dataset("sts3k")
    scores = [dataset.columns["Authors' mpnet"][pair.id] for pair in dataset.pairs]
    rho = stats.spearmanr(scores, [pair.gold for pair in dataset.pairs]).statistic
    assert round(rho, 3) == 0.569


@pytest.mark.corpus
def test_sts3k_s_participants_average_to_its_ratings_on_all_but_ten_pairs():
    pairs = open_dataset("sts3k").pairs
    assert len({rater for pair in pairs for rater, _ in pair.ratings}) == 501
    gaps = [abs(mean(rating for _, rating in pair.ratings) - pair.gold) for pair in pairs]
    assert sum(gap > 0.01 for gap in gaps) == 10


@pytest.mark.corpus
def test_smatch_on_the_published_graphs_of_sts3k():
    frame = run_study(open_dataset("sts3k"), [METRICS["smatch"]]).frame
    assert round(stats.spearmanr(frame["smatch"], frame["gold"]).statistic, 3) == 0.549


@pytest.mark.corpus
def test_semantoneg_s_own_measure_on_every_sixteenth_item():
    whole = open_dataset("semantoneg")
    sample = replace(whole, pairs=tuple(p for p in whole.pairs if int(p.group) % 16 == 0))
    frame = run_study(sample, [METRICS["smatch"], METRICS["sbert"]]).frame
    places = Contrasts(sample, frame[["smatch", "sbert"]]).first_places
    assert {name: round(each["rate"], 2) for name, each in places.items()} == {
        "smatch": 0.14,
        "sbert": 0.28,
    }
    assert places["sbert"]["chance"] == pytest.approx(1 / 3)
