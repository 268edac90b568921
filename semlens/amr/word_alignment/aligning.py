"""Which words each node of a graph came from."""

from dataclasses import dataclass

from semlens.amr.graph import Edge, Graph
from semlens.amr.word_alignment import implied
from semlens.amr.word_alignment.candidates import find_candidates
from semlens.amr.word_alignment.choosing import Chooser
from semlens.amr.word_alignment.markers import marked_words
from semlens.amr.word_alignment.nodes import list_nodes
from semlens.amr.word_alignment.splitting import Word, split_words
from semlens.amr.word_alignment.text import Text


@dataclass(frozen=True)
class WordAlignment:
    """Word indices by variable, and by edge for constants. A node with no word is absent."""

    words: tuple[Word, ...]
    nodes: dict[str | Edge, tuple[int, ...]]


def align_words(sentence: str, graph: Graph) -> WordAlignment:
    """Find the words of a sentence that each node of its graph came from."""
    words = split_words(sentence)
    text, nodes = Text(words), list_nodes(graph)
    chooser = Chooser(nodes, len(words))
    markers = marked_words(sentence, words, graph)
    marked = {node: markers[node.key] for node in nodes if node.key in markers}

    candidates = find_candidates(nodes, text)
    found = chooser.choose(candidates, marked)
    implied.drop_doubtful(text, candidates, found)
    found |= marked
    found |= implied.share_words(candidates, found)
    implied.inherit(nodes, text, found)
    found |= chooser.choose(implied.guesses(nodes, text, found), found)
    implied.inherit(nodes, text, found)
    implied.add_prepositions(nodes, text, found)
    implied.add_mentions(nodes, text, found)
    found |= marked
    return WordAlignment(words, {node.key: found[node] for node in nodes if node in found})
