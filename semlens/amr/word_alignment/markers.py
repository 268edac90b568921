"""From a graph's `~e.3` markers, which count tokens, to the words of its sentence."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from semlens.amr.graph import Edge, Graph
from semlens.amr.word_alignment.spelling import fold
from semlens.amr.word_alignment.splitting import Span, Word, split_words


def marked_words(sentence: str, words: Sequence[Word], graph: Graph) -> dict[str | Edge, Span]:
    """The words that each marker points to. A marker that points to none is left out."""
    if not graph.markers:
        return {}
    tokens = _token_words(graph.metadata.get("tok") or sentence, words)
    marked = {}
    for key, numbers in graph.markers.items():
        found = sorted({at for number in numbers if number < len(tokens) for at in tokens[number]})
        # A token split at spaces alone carries its punctuation with it.
        spoken = [at for at in found if any(map(str.isalnum, words[at].text))]
        if found:
            marked[key] = tuple(spoken or found)
    return marked


def _token_words(tokenised: str, words: Sequence[Word]) -> list[list[int]]:
    """For each token, its words in the sentence, which may be spelt or split differently."""
    tokens = re.sub(r"@([-:/])@", r"\1", tokenised).split()
    pieces = [(n, fold(word.text)) for n, token in enumerate(tokens) for word in split_words(token)]
    theirs, ours = [piece for _, piece in pieces], [fold(word.text) for word in words]
    found: list[list[int]] = [[] for _ in tokens]
    for _, start, end, our_start, our_end in SequenceMatcher(None, theirs, ours).get_opcodes():
        if end - start == our_end - our_start:
            for (token, _), at in zip(pieces[start:end], range(our_start, our_end), strict=True):
                found[token].append(at)
        elif "".join(theirs[start:end]) == "".join(ours[our_start:our_end]):
            for token, _ in pieces[start:end]:
                found[token] += range(our_start, our_end)
    return found
