import pytest

from semlens.amr.reading import read_graph
from training.parser.anchoring import anchor, draft
from training.parser.corpus import Example
from training.parser.lexicon import plain_lexicon, with_usage

pytestmark = pytest.mark.corpus

IMPLIED = {"type": ["country"], "entity": ["person"], "flag": ["-"], "spare": []}


def visit(sentence, country):
    amr = f"""(v / visit-01 :polarity - :ARG0 (p / person :ARG0-of (t / teach-01))
        :ARG1 (c / country :name (n / name :op1 "{country}")))"""
    return Example("written", sentence, read_graph(amr))


EXAMPLES = [visit("Teachers never visit Kenya.", "Kenya"), visit("No teacher visits Peru", "Peru")]


@pytest.fixture(scope="module")
def lexicon():
    return plain_lexicon(EXAMPLES)


def anchored(example, lexicon):
    return anchor(draft(example.sentence, example.graph, lexicon), IMPLIED)


def test_frames_have_their_arguments(lexicon):
    assert lexicon.frames["give-01"][0] == "012"


def test_adjectives_lead_to_their_places(lexicon):
    assert (lexicon.name_cues["french"], lexicon.name_cues["kenyan"]) == (["France"], ["Kenya"])


def test_each_node_gets_a_word_and_a_slot(lexicon):
    assert sorted((n.word, n.slot, n.label) for n in anchored(EXAMPLES[0], lexicon).nodes) == [
        (0, "entity", "person"),
        (0, "own", "teach-01"),
        (1, "flag", "-"),
        (2, "own", "visit-01"),
        (3, "own", "Kenya"),
        (3, "type", "country"),
    ]


def test_a_reentrant_node_has_one_parent_however_the_file_lays_it_out(lexicon):
    layouts = (
        "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))",
        "(w / want-01 :ARG1 (g / go-02 :ARG0 (b / boy)) :ARG0 b)",
        "(w / want-01 :ARG0 (b / boy :ARG0-of (g / go-02)) :ARG1 g)",
    )
    for amr in layouts:
        found = anchored(Example("written", "The boy wants to go.", read_graph(amr)), lexicon)
        assert {found.nodes[parent].label for parent in found.parents} == {"want-01"}


def test_usage_counts_what_each_word_stood_for(lexicon):
    usage = with_usage(lexicon, [anchored(each, lexicon) for each in EXAMPLES]).usage
    assert usage["teacher"] == {"own": {"teach-01": 1}, "entity": {"person": 1}}
    assert usage["kenya"] == {"own": {"<name>": 1}, "type": {"country": 1}}
    assert usage["never"] == {"own": {"<nothing>": 1}, "flag": {"-": 1}}
