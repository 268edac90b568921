"""The lessons on reading a graph, and on aligning two."""

from collections import Counter
from functools import cache
from typing import Any

import streamlit as st

from components.classroom.lessons.parts import (
    Question,
    mark,
    predicted,
    prediction,
    probes,
    say,
    sentences,
)
from components.html.glossary import term
from components.html.markup import lead, notice, show, tag
from components.pair.graph_view import graph_view
from components.state import address
from semlens.amr.alignment import Alignment
from semlens.metrics.smatch import Smatch
from semlens.pairs import Pair

_PASSIVE = "park.passive"
_CHASE = Pair(
    "chase",
    "The dog chased the old cat.",
    "The cat chased the old dog.",
    amr_a="(c / chase-01 :ARG0 (d / dog) :ARG1 (k / cat :mod (o / old)))",
    amr_b="(c / chase-01 :ARG0 (k / cat) :ARG1 (d / dog :mod (o / old)))",
)


def reading_question() -> Question:
    pair, alignment = probes().pair(_PASSIVE), _passive()
    options = [
        "The graph stays the same",
        ":ARG0 and :ARG1 change places",
        "It gains or loses nodes",
    ]
    same_nodes = Counter(alignment.a.concepts.values()) == Counter(alignment.b.concepts.values())
    answer = options[0 if alignment.f1 == 1 else 1 if same_nodes else 2]
    text = f"What happens to the graph in the passive, “{pair.sentence_b}”"
    return Question("amr", text, options, answer, [("A", pair.sentence_a)])


def reading(question: Question) -> None:
    pair = probes().pair(_PASSIVE)
    lead("An AMR graph says who does what to whom, and leaves out how it was worded.")
    say(tag("b", pair.sentence_a))
    show(tag("pre.penman", pair.amr_a))
    say(
        "This is ",
        term("PENMAN"),
        " notation. Each bracket opens a node: a ",
        term("variable"),
        ", a slash and a ",
        term("concept"),
        ". Each ",
        term("role"),
        " starts with a colon and leads to another node or to a value. Here :ARG0 is the chaser, "
        "and :ARG1 the one chased.",
    )
    if predicted(question):
        say(
            "Roles follow the meaning, not the order of the words: the dogs are the chasers in "
            "both sentences. Point at a word to see its node, and that node's partner."
        )
        graph_view(_passive(), pair.sentences, metric_title="Smatch", key="lesson")


def by_hand_question() -> Question:
    a, b = _CHASE.graphs
    obvious = Alignment(a, b, {variable: variable for variable in a.concepts})
    options = ["Dog with dog, and cat with cat", "Chaser with chaser, and chased with chased"]
    answer = options[1 if _best().f1 > obvious.f1 else 0]
    shows = list(zip("AB", _CHASE.sentences, strict=True))
    return Question("smatch", "Which pairing scores higher?", options, answer, shows)


def by_hand(question: Question) -> None:
    (a, b), best = _CHASE.graphs, _best()
    lead("Smatch pairs the nodes of two graphs, and counts the facts that then agree.")
    show(sentences(question))
    say(
        f"Each graph has {len(a.triples)} facts, or ",
        term("triple", "triples"),
        ": one for each concept, one for each edge, and one that marks the root. An edge agrees "
        "if its role is the same and both its ends are paired.",
    )
    if not (guess := prediction(question, "Try it out")):
        return
    notice("info", f"You predicted: {guess}. Find out below.")
    st.header("Align them yourself", anchor=False)
    mapping = _chosen_partners()
    if len(set(mapping.values())) < len(mapping):
        notice("caution", "A node of B can have only one partner. Change one of your choices.")
        return
    own = Alignment(a, b, mapping, best.upper_bound)
    say("Your score: ", tag("b", f"{own.f1:.3f}", role="status"), ". How high can you get it?")
    graph_view(own, _CHASE.sentences, metric_title="your score", key="lesson", caveat="")
    if not st.toggle("Show the best alignment", **_switch("best")):
        return
    mark(guess, question.answer)
    said = "Yours is as good" if own.optimal else f"Yours scores {own.f1:.3f}"
    say(
        f"The best alignment scores {best.f1:.3f}. {said}. Smatch gives up two concepts to keep "
        "three edges, so it rates these sentences highly although they tell of different events."
    )
    graph_view(best, _CHASE.sentences, metric_title="Smatch", key="lesson-best")


def _passive() -> Alignment:
    return Smatch().alignment(probes().pair(_PASSIVE), probes().score("smatch", _PASSIVE))


@cache
def _best() -> Alignment:
    from semlens.amr.alignment.aligner import align

    return align(*_CHASE.graphs)


def _chosen_partners() -> dict[str, str]:
    a, b = _CHASE.graphs
    partners = {}
    with st.container(horizontal=True, key="fields-partners"):
        for variable, concept in a.concepts.items():
            partners[variable] = st.selectbox(
                f"Partner in B of {concept}",
                format_func=lambda other: b.concepts.get(other, "none"),
                **address.one_of(f"partner-{variable}", ["none", *b.concepts]),
            )
    return {ours: theirs for ours, theirs in partners.items() if theirs in b.concepts}


def _switch(name: str) -> dict[str, Any]:
    return address.bind(name, bool(address.read(name)), lambda on: {name: "yes" if on else None})
