"""Whole sentences: each construction gives its words and the top of its graph."""

from collections.abc import Callable

from training.parser.variants.clauses import Clauses, Predicate, be
from training.parser.variants.inflection import article
from training.parser.variants.nodes import Node

Sentence = tuple[str, Node]


def statement(make: Clauses) -> Sentence:
    subject = make.participant()
    clause = make.clause(subject)
    text = f"{subject.text} {clause.stated}"
    if make.chance(0.2):
        # At the end, an adjunct could belong to an embedded verb as well.
        last = not {"to", "that", "who", "which"} & set(clause.stated.split())
        last = last and not any("-0" in _concept(target) for _, target in clause.event.outgoing)
        adjunct = make.adjunct(clause.event)
        text = f"{text} {adjunct}" if last and make.chance(0.7) else f"{adjunct}, {text}"
    return f"{text}.", clause.top


def _concept(target: Node | str) -> str:
    return target.concept if isinstance(target, Node) else target


def relative_subject(make: Clauses) -> Sentence:
    subject = make.relative()
    clause = make.clause(subject, embed=False)
    return f"{subject.text} {clause.stated}.", clause.top


def relative_object(make: Clauses) -> Sentence:
    subject, other = make.participant(), make.relative()
    verb = make.verb({"transitive": 1})
    event = Node(verb.frame).add(verb.subject, subject.node).add(verb.complements[0][1], other.node)
    clause = make.inflect(subject, Predicate(verb.lemma, other.text, event), make.chance(0.1))
    return f"{subject.text} {clause.stated}.", clause.top


def cleft(make: Clauses) -> Sentence:
    focus = make.single()
    opening = f"it {make.rng.choice(['was', 'was', 'is'])} {focus.text}"
    word = make.rng.choice(["that", "that", "who"])
    if make.chance(0.5):
        clause = make.clause(focus)
        return f"{opening} {word} {clause.stated}.", clause.top
    subject = make.participant()
    clause = make.clause(subject, focus.gap)
    return f"{opening} {word} {subject.text} {clause.stated}.", clause.top


def pseudo_cleft(make: Clauses) -> Sentence:
    focus = make.described()
    if make.chance(0.3):
        clause = make.clause(focus._replace(plural=False), embed=False)
        return f"what {clause.stated} was {focus.text}.", clause.top
    subject = make.participant()
    clause = make.clause(subject, focus.gap, embed=False)
    return f"what {subject.text} {clause.stated} {be(focus, True)} {focus.text}.", clause.top


def fronted(make: Clauses) -> Sentence:
    focus, subject = make.single(), make.participant()
    clause = make.clause(subject, focus.gap, embed=False)
    return f"{focus.text}, {subject.text} {clause.stated}.", clause.top


def polar_question(make: Clauses) -> Sentence:
    subject = make.relative() if make.chance(0.1) else make.participant()
    clause = make.inflect(subject, make.predicate(subject))
    clause.top.add(":polarity", Node("amr-unknown"))
    return f"{clause.auxiliary} {subject.text} {clause.remainder}?", clause.top


def subject_question(make: Clauses) -> Sentence:
    subject = make.asked()
    clause = make.clause(subject)
    return f"{subject.text} {clause.stated}?", clause.top


def object_question(make: Clauses) -> Sentence:
    asked, subject = make.asked(), make.participant()
    clause = make.clause(subject, asked.gap)
    word = "whom" if asked.text == "who" and make.chance(0.1) else asked.text
    return f"{word} {clause.auxiliary} {subject.text} {clause.remainder}?", clause.top


def adjunct_question(make: Clauses) -> Sentence:
    word = make.rng.choice(["where", "when", "how", "why"])
    subject = make.participant()
    predicate = make.predicate(subject, embed=word == "why")
    clause = make.inflect(subject, predicate, negated=word == "why" and make.chance(0.3))
    top, unknown = clause.top, Node("amr-unknown")
    if word == "why":
        top = Node("cause-01", ARG0=unknown, ARG1=top)
    else:
        clause.event.add({"where": ":location", "when": ":time", "how": ":manner"}[word], unknown)
    return f"{word} {clause.auxiliary} {subject.text} {clause.remainder}?", top


def shared_subject(make: Clauses) -> Sentence:
    subject = make.participant()
    word = make.rng.choice(["and", "and", "and", "but", "or"])
    tense = make.rng.choice(["past", "past", "present"])
    predicate = make.predicate(subject, embed=False)
    if predicate.verb in ("be", "get"):  # "was helped and promised" has two readings
        return shared_subject(make)
    first = make.inflect(subject, predicate, tense=tense)
    negated = word == "but" and make.chance(0.5)
    second = make.inflect(subject, make.predicate(subject, embed=False), negated, tense)
    return f"{subject.text} {first.stated} {word} {second.stated}.", _join(
        word, first.top, second.top
    )


def _join(word: str, main: Node, other: Node) -> Node:
    if word in ("and", "or"):
        return Node(word, op1=main, op2=other)
    if word == "but":
        return Node("contrast-01", ARG1=main, ARG2=other)
    if word == "because":
        Node("cause-01", ARG0=other, ARG1=main)
        return main
    if word == "so":
        return Node("cause-01", ARG0=main, ARG1=other)
    if word in ("before", "after", "until"):
        return main.add(":time", Node(word, op1=other))
    if word == "unless":
        other.add(":polarity", "-")
    roles = {"if": ":condition", "unless": ":condition", "when": ":time", "while": ":time"}
    return main.add(roles.get(word, ":concession"), other)


def two_clauses(make: Clauses) -> Sentence:
    coordinating = ["and", "but", "but", "so"]
    subordinating = ["because", "because", "because", "although", "even though", "if", "if"]
    subordinating += ["unless", "before", "before", "after", "after", "until", "when", "while"]
    word = make.rng.choice(coordinating + subordinating)
    tense = "present" if word in ("if", "unless") else "past"
    subject = make.participant()
    shared = subject.text in ("I", "you", "he", "she", "we", "they") and make.chance(0.7)
    actor = subject if shared else make.single()
    main_tense = "future" if tense == "present" else tense
    main = make.inflect(
        subject, make.predicate(subject, embed=False), make.chance(0.13), main_tense
    )
    negated = word in ("but", "so", "because", "although", "if") and make.chance(0.2)
    other = make.inflect(actor, make.predicate(actor, embed=False), negated, tense)
    first, second = f"{subject.text} {main.stated}", f"{actor.text} {other.stated}"
    top = _join(word, main.top, other.top)
    if word in coordinating:
        return f"{first}, {word} {second}.", top
    return (f"{first} {word} {second}." if make.chance(0.5) else f"{word} {second}, {first}."), top


def no_subject(make: Clauses) -> Sentence:
    subject = make.noun(make.chance(0.3))
    clause = make.inflect(subject, make.predicate(subject), tense="past")
    clause.top.add(":polarity", "-")
    return f"no {subject.text} {clause.stated}.", clause.top


def copular(make: Clauses) -> Sentence:
    subject = make.relative() if make.chance(0.5) else make.participant()
    if make.chance(0.7):
        text, role, concept = make.rng.choice(make.vocabulary.qualities)
        top = Node(concept).add(":domain" if role == ":mod" else ":ARG1", subject.node)
    else:
        text, top, many = make.noun(subject.plural)
        text = text if many else f"{article(text)} {text}"
        top.add(":domain", subject.node)
    tense = make.rng.choice(["past", "present"])
    clause = make.inflect(subject, Predicate("be", text, top), make.chance(0.2), tense)
    return f"{subject.text} {clause.stated}.", top


CONSTRUCTIONS: dict[Callable[[Clauses], Sentence], int] = {
    statement: 28,
    relative_subject: 13,
    relative_object: 5,
    cleft: 4,
    pseudo_cleft: 2,
    fronted: 1,
    polar_question: 5,
    subject_question: 5,
    object_question: 11,
    adjunct_question: 3,
    shared_subject: 5,
    two_clauses: 13,
    no_subject: 1,
    copular: 4,
}
