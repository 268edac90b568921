from semlens.amr.reading import read_graph
from semlens.amr.word_alignment import align_words


def texts(sentence, penman):
    words, nodes = (found := align_words(sentence, read_graph(penman))).words, found.nodes
    return [" ".join(words[at].text for at in span) for span in nodes.values()]


def test_marker_overrides_spelling():
    assert texts("A cat saw a feline.", "(c / cat~e.4)") == ["feline"]


def test_markers_count_the_tok_line_where_there_is_one():
    penman = "# ::tok I did n't nap .\n(s / sleep-01~e.3 :polarity -~e.2)"
    assert texts("I didn't nap.", penman) == ["nap", "n't"]


def test_tok_line_may_spell_hyphens_and_quotes_its_own_way():
    penman = "# ::tok `` top @-@ down '' plans\n(s / scheme~e.5 :mod (t / above~e.1,3))"
    assert texts('"Top-down" plans', penman) == ["plans", "Top down"]


def test_marker_out_of_range_is_ignored():
    assert texts("A cat.", "(c / cat~e.9)") == ["cat"]


def test_unmarked_node_leaves_the_marked_word_to_its_owner():
    graph = read_graph("(s / see-01 :ARG0 (d / dog~e.2) :ARG1 (d2 / dog))")
    assert align_words("dogs see dogs", graph).nodes == {"s": (1,), "d": (2,), "d2": (0,)}


def test_marker_on_a_string_reaches_its_name_and_entity():
    penman = '(c / city :name (n / name :op1 "Vienna"~e.1))'
    assert texts("in Wien", penman) == ["Wien"] * 3
