"""SAND's features that need no model. The paper names neither its tokeniser nor its stop words."""

import re
import unicodedata
from collections.abc import Sequence

from semlens.metrics.evidence import Piece

LONGEST_NGRAM = 3
_TOKEN = re.compile(r"\w+")
_STOP_WORDS = {
    "eng": """a about above after again against all am an and any are as at be because been before
    being below between both but by can could d did do does doing down during each few for from had
    has have having he her here hers herself him himself his how i if in into is it its itself just
    ll m me more most my myself no nor not now of off on once only or other our ours out over own re
    s same she should so some such t than that the their theirs them then there these they this
    those through to too under until up ve very was we were what when where which while who whom why
    will with would you your yours""",
    "esp": """a al algo algunas algunos ante antes como con contra cual cuando de del desde donde
    durante e el él ella ellas ellos en entre era eran es esa esas ese eso esos esta está estaba
    están estar estas este esto estos fue fueron ha había han hasta hay he la las le les lo los más
    me mi mí mis mucho muchos muy nada ni no nos nosotros nuestra nuestro o os otra otras otro otros
    para pero poco por porque que qué quien quienes se sea ser si sí sido sin sobre son soy su sus
    también tanto te ti tiene tienen todo todos tu tú tus un una uno unos y ya yo""",
}
_STOP_SETS = {language: frozenset(words.split()) for language, words in _STOP_WORDS.items()}


def tokens(sentence: str) -> list[str]:
    return [token.lower() for token in _TOKEN.findall(_composed(sentence))]


def paper_features(a: str, b: str, language: str) -> dict[str, float]:
    """The n-gram coefficients count against sentence a, so the order of a pair matters.

    >>> found = paper_features("Owls hunt.", "The owls hunt mice.", "eng")
    >>> found["1-grams"], found["2-grams"], found["3-grams"], found["content length"]
    (1.0, 1.0, 0.0, 0.2)
    """
    ours, theirs = tokens(a), tokens(b)
    content = [sum(word not in _STOP_SETS[language] for word in side) for side in (ours, theirs)]
    found = {}
    for size in range(1, LONGEST_NGRAM + 1):
        first, second = _ngrams(ours, size), _ngrams(theirs, size)
        found[f"{size}-grams"] = len(first & second) / len(first) if first else 0.0
    return found | {"length": _gap(len(ours), len(theirs)), "content length": _gap(*content)}


def symmetric_features(a: str, b: str) -> dict[str, float]:
    """Dice coefficients over n-grams of words and of characters."""
    words = tokens(a), tokens(b)
    letters = [f" {' '.join(side)} " for side in words]
    found = {f"symmetric {size}-grams": _dice(*words, size=size) for size in (1, 2)}
    return found | {f"character {size}-grams": _dice(*letters, size=size) for size in (3, 5)}


def shared_pieces(sentence: str, other: str) -> list[Piece]:
    """The whole sentence, each stretch marked by the longest n-gram over it that is shared.

    >>> [tuple(piece) for piece in shared_pieces("Red owls hunt!", "Owls hunt.")]
    [('Red', 0), (' ', 0), ('owls', 2), (' ', 2), ('hunt', 2), ('!', 0)]
    """
    sentence, ours, theirs = _composed(sentence), tokens(sentence), tokens(other)
    # Even places are the gaps around the tokens, and odd ones the tokens.
    texts = re.split(f"({_TOKEN.pattern})", sentence)
    depths = [0] * len(texts)
    for size in range(1, LONGEST_NGRAM + 1):
        known = _ngrams(theirs, size)
        for start in range(len(ours) - size + 1):
            if tuple(ours[start : start + size]) in known:
                depths[2 * start + 1 : 2 * (start + size)] = [size] * (2 * size - 1)
    return [Piece(text, depth) for text, depth in zip(texts, depths, strict=True) if text]


def _composed(sentence: str) -> str:
    """A loose accent is no word character, and would split its word."""
    return unicodedata.normalize("NFC", sentence)


def _ngrams(items: Sequence[str], size: int) -> set[tuple[str, ...]]:
    return {tuple(items[start : start + size]) for start in range(len(items) - size + 1)}


def _gap(ours: int, theirs: int) -> float:
    return abs(ours - theirs) / (ours + theirs) if ours + theirs else 0.0


def _dice(*sides: Sequence[str], size: int) -> float:
    ours, theirs = (_ngrams(side, size) for side in sides)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 0.0
