"""Rule-made sentences with their graphs, in which only syntax tells who does what.

Words are drawn at random, so most of the sentences are grammatical nonsense.
"""

import random
from collections.abc import Iterator, Sequence

from training.parser.corpus import Example
from training.parser.variants.clauses import Clauses
from training.parser.variants.nodes import to_graph
from training.parser.variants.sentences import CONSTRUCTIONS
from training.parser.variants.vocabulary import mine_vocabulary

MOST_WORDS = 16


def make_variants(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Endless new examples, made of the words of the given ones."""
    vocabulary = mine_vocabulary(examples)
    constructions, weights = list(CONSTRUCTIONS), list(CONSTRUCTIONS.values())
    while True:
        (construction,) = rng.choices(constructions, weights)
        text, top = construction(Clauses(vocabulary, rng))
        words = text[:-1].replace(",", " ,").split()
        if len(words) <= MOST_WORDS:
            sentence = " ".join(words).replace(" ,", ",").replace("can not", "cannot") + text[-1]
            sentence = sentence[0].upper() + sentence[1:]
            graph = to_graph(top)
            graph.metadata["snt"] = sentence
            yield Example("variant", sentence, graph)
