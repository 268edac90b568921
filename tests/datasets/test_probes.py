import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from semlens.amr.graph import split_sense
from semlens.datasets import load_dataset
from semlens.datasets.corpora.probes import CHANGING, PRESERVING, PROBES
from semlens.datasets.corpora.propbank import load_frames

PAIRS = load_dataset("probes").pairs
WRITTEN = Path(__file__).parents[2] / "training" / "parser" / "written"


def letters(sentence):
    return re.sub(r"[\W_]", "", sentence.lower())


def graphs():
    return [(pair.id, graph) for pair in PAIRS for graph in pair.graphs]


def test_it_needs_no_download(monkeypatch, tmp_path):
    monkeypatch.setenv("SEMLENS_MIRROR", str(tmp_path / "nothing here"))
    assert PROBES.on_disk()
    assert len(PROBES.load().pairs) == 300


def test_it_says_that_a_model_wrote_it():
    assert PROBES.about.model_written
    assert "model-labelled" in PROBES.about.rated_by


def test_each_of_30_anchors_meets_each_contrast_once():
    sets = defaultdict(list)
    for pair in PAIRS:
        sets[pair.group, pair.sentence_a, pair.amr_a].append(pair.contrast)
    assert [sorted(found) for found in sets.values()] == [sorted(PRESERVING + CHANGING)] * 30


def test_no_sentence_is_written_twice():
    sentences = [*{pair.sentence_a for pair in PAIRS}, *(pair.sentence_b for pair in PAIRS)]
    assert len(set(map(letters, sentences))) == 330


def test_within_a_set_keeping_the_meaning_is_rated_above_changing_it():
    for group in {pair.group for pair in PAIRS}:
        gold = {pair.contrast: pair.gold for pair in PAIRS if pair.group == group}
        assert min(map(gold.get, PRESERVING)) > max(map(gold.get, CHANGING)), group


def test_a_change_of_meaning_changes_the_graph():
    for pair in (pair for pair in PAIRS if pair.contrast in CHANGING):
        assert set(pair.graphs[0].triples) != set(pair.graphs[1].triples), pair.id


def test_a_negation_adds_or_removes_one_polarity():
    for pair in (pair for pair in PAIRS if pair.contrast == "negation"):
        a, b = (Counter((e.role, e.target) for e in graph.edges) for graph in pair.graphs)
        assert abs(a[":polarity", "-"] - b[":polarity", "-"]) == 1, pair.id


def test_no_constant_is_a_variable_that_was_never_defined():
    assert not [
        (id_, edge)
        for id_, graph in graphs()
        for edge in graph.edges
        if edge.kind == "constant" and re.fullmatch(r"[a-z]\d*", edge.target)
    ]


@pytest.mark.corpus
def test_every_frame_is_in_propbank():
    used = {concept for _, graph in graphs() for concept in graph.concepts.values()}
    frames = {concept for concept in used if split_sense(concept)[1]}
    assert len(frames) > 100
    assert frames <= load_frames().keys()


@pytest.mark.corpus
def test_every_numbered_role_is_one_of_its_frame():
    frames = load_frames()
    used = {
        (graph.concepts[triple.source], triple.role.upper())
        for _, graph in graphs()
        for triple in graph.triples
        if triple.role.startswith(":arg")
    }
    assert len(used) > 100
    assert not [(frame, role) for frame, role in used if role not in frames.get(frame, {})]


def test_no_sentence_is_among_those_written_to_train_the_parser():
    texts = (path.read_text(encoding="utf-8") for path in WRITTEN.glob("*.amr"))
    trained = {letters(found) for text in texts for found in re.findall("::snt (.*)", text)}
    assert len(trained) > 1_000
    assert not trained & {letters(sentence) for pair in PAIRS for sentence in pair.sentences}
