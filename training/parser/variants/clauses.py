"""Verb phrases in either voice, and the tenses, modals and negations that make them clauses."""

from typing import NamedTuple

from training.parser.variants.inflection import participle, past, with_ing, with_s
from training.parser.variants.nodes import Node
from training.parser.variants.phrases import Phrase, Phrases
from training.parser.variants.vocabulary import Verb

_KINDS = {"transitive": 52, "dative": 10, "oblique": 6, "prepositional": 7, "intransitive": 7}
_EMBEDDING = {"inf": 6, "object inf": 10, "that": 5, "object that": 1}
_NO_PASSIVE = frozenset(["resemble", "become", "equal", "want", "lack", "get"])
_MODALS = {"can": "possible-01", "could": "possible-01", "might": "possible-01"}
_MODALS |= {"may": "possible-01", "should": "recommend-01", "must": "obligate-01"}
_TENSES = {"past": 46, "present": 16, "progressive": 12, "perfect": 9, "future": 7, "modal": 10}
_CONTRACTED = {"will": "won't", "can": "can't"}


class Predicate(NamedTuple):
    """An uninflected verb, the words after it, and its event."""

    verb: str
    rest: str
    event: Node
    adverb: str = ""

    @property
    def infinitive(self) -> str:
        return f"{self.adverb} {self.verb} {self.rest}"


class Clause(NamedTuple):
    """What follows the subject in a statement, and what surrounds it in a question."""

    stated: str
    auxiliary: str
    remainder: str
    top: Node
    event: Node


def be(subject: Phrase, in_past: bool) -> str:
    if subject.text == "I":
        return "was" if in_past else "am"
    return (("is", "are"), ("was", "were"))[in_past][subject.plural]


class Clauses(Phrases):
    """Makes the clauses of one sentence."""

    def verb(self, kinds: dict[str, int]) -> Verb:
        (kind,) = self.rng.choices(list(kinds), list(kinds.values()))
        return self.rng.choice(self.vocabulary.verbs[kind])

    def predicate(
        self, subject: Phrase, gap: Phrase | None = None, embed: bool = True
    ) -> Predicate:
        """Something said of a subject. A gap takes the place of one other participant."""
        verb = self.verb(_KINDS | _EMBEDDING if embed else _KINDS)
        while gap and not verb.complements:
            verb = self.verb(_KINDS)
        has_object = bool(verb.complements) and not verb.complements[0][0]
        if has_object and verb.lemma not in _NO_PASSIVE and self.chance(0.3):
            return self.passive(verb, subject, gap)
        event = Node(verb.frame).add(verb.subject, subject.node)
        slots = list(verb.complements)
        if len(slots) == 2 and slots[1][0].startswith("+") and not gap and self.chance(0.55):
            slots = [("", slots[1][1]), slots[0]]
        rest = self._complements(event, slots, subject, gap)
        return Predicate(verb.lemma, rest, event, self.adverb(event) if self.chance(0.07) else "")

    def passive(self, verb: Verb, subject: Phrase, gap: Phrase | None = None) -> Predicate:
        event = Node(verb.frame)
        (_, role), *slots = verb.complements
        if slots and slots[0][0] == "+to" and self.chance(0.5):  # she was given a book
            role, slots = slots[0][1], [("", role)]
        if role:
            event.add(role, subject.node)
        clausal = bool(slots) and slots[0][0] in ("inf", "that")
        if self.chance(0.8) or (gap and not slots):
            slots.insert(0 if clausal else len(slots), ("by", verb.subject))
        adverb = self.adverb(event) if self.chance(0.08) else ""
        rest = self._complements(event, slots, subject, gap)
        auxiliary = "get" if self.chance(0.08) else "be"
        return Predicate(auxiliary, f"{adverb} {participle(verb.lemma)} {rest}", event)

    def _complements(
        self, event: Node, slots: list[tuple[str, str]], subject: Phrase, gap: Phrase | None
    ) -> str:
        gap_at = self.rng.randrange(len(slots)) if gap else -1
        controller = subject
        words = []
        for index, (marker, role) in enumerate(slots):
            own_gap = gap if index == gap_at else None
            if marker == "inf":
                inner = self.predicate(controller, own_gap, embed=self.chance(0.05))
                if self.chance(0.1):
                    inner.event.add(":polarity", "-")
                    words.append("not")
                words.append(f"to {inner.infinitive}")
                event.add(role, inner.event)
            elif marker == "that":
                subject_gap = own_gap if self.chance(0.4) else None
                actor = subject_gap or self.participant()
                clause = self.clause(actor, None if subject_gap else own_gap, embed=False)
                that = "that" if not subject_gap and self.chance(0.65) else ""
                words.append(f"{that} {actor.text} {clause.stated}")
                event.add(role, clause.top)
            else:
                phrase = own_gap or self._object(subject, last=index == len(slots) - 1)
                if role:
                    event.add(role, phrase.node)
                if not marker:
                    controller = phrase
                words.append(f"{marker.lstrip('+')} {phrase.as_object}")
        return " ".join(words)

    def _object(self, subject: Phrase, last: bool) -> Phrase:
        if subject.node.concept in ("i", "you", "he", "she", "we", "they") and self.chance(0.12):
            return self.owned(subject)
        if subject.node.concept == "person" and subject.text and self.chance(0.08):
            word = "they" if subject.plural else self.rng.choice(["he", "she"])
            if word in self.pronouns:
                self.pronouns.remove(word)
                return self.owned(subject._replace(text=word))
        return self.relative() if last and self.chance(0.04) else self.participant()

    def relative(self) -> Phrase:
        """A noun with a relative clause: on its subject, on another participant, or reduced."""
        head = self.described()
        draw = self.rng.random()
        if draw < 0.38:
            word = self.rng.choice(["that", "that", "who", "who", "which"])
            text = f"{word} {self.clause(head, embed=self.chance(0.3)).stated}"
        elif draw < 0.75:
            word = self.rng.choice(["that", "that", "that", "", "", "who", "whom", "which"])
            subject = self.participant() if word else self.single()
            text = (
                f"{word} {subject.text} {self.clause(subject, head.gap, self.chance(0.3)).stated}"
            )
        elif draw < 0.79:
            owned = self.noun()
            owned.node.add(":poss", head.node)
            text = f"whose {owned.text} {self.clause(owned, embed=False).stated}"
        elif draw < 0.9:
            verb = self.verb({"transitive": 1})
            agent = self.single()
            Node(verb.frame).add(verb.subject, agent.node).add(verb.complements[0][1], head.node)
            text = f"{participle(verb.lemma)} by {agent.text}"
        else:
            predicate = self.predicate(head, embed=False)
            text = f"{predicate.adverb} {with_ing(predicate.verb)} {predicate.rest}"
        return head._replace(text=f"{head.text} {text}")

    def clause(self, subject: Phrase, gap: Phrase | None = None, embed: bool = True) -> Clause:
        predicate = self.predicate(subject, gap, embed)
        return self.inflect(subject, predicate, negated=self.chance(0.13))

    def inflect(
        self, subject: Phrase, predicate: Predicate, negated: bool = False, tense: str = ""
    ) -> Clause:
        verb, rest, event, adverb = predicate
        tense = tense or self.rng.choices(list(_TENSES), list(_TENSES.values()))[0]
        top = scope = event
        form, simple = verb, ""
        if tense == "modal":
            auxiliary = self.rng.choice(list(_MODALS))
            top = Node(_MODALS[auxiliary]).add(":ARG2" if auxiliary == "must" else ":ARG1", event)
            scope = top if auxiliary in ("can", "could") else event
        elif tense == "future":
            auxiliary = "will" if self.chance(0.8) else "would"
        elif tense == "perfect":
            auxiliary = "had" if self.chance(0.35) else "have" if subject.plural else "has"
            form = participle(verb)
        elif tense == "progressive":
            auxiliary, form = be(subject, self.chance(0.4)), with_ing(verb)
        elif verb == "be":
            auxiliary, form = be(subject, tense == "past"), ""
        elif tense == "past":
            auxiliary, simple = "did", past(verb)
        else:
            auxiliary, simple = ("do", verb) if subject.plural else ("does", with_s(verb))
        remainder = f"{adverb} {form} {rest}"
        if negated:
            scope.add(":polarity", "-")
            draw = self.rng.random()
            if draw < 0.2 and tense != "progressive":
                event.add(":time", Node("ever"))
                remainder, adverb = f"never {remainder}", f"never {adverb}"
            elif draw < 0.6 and auxiliary not in ("may", "might", "am"):
                auxiliary, simple = _CONTRACTED.get(auxiliary, auxiliary + "n't"), ""
            else:
                remainder, simple = f"not {remainder}", ""
        stated = f"{adverb} {simple} {rest}" if simple else f"{auxiliary} {remainder}"
        return Clause(stated, auxiliary, remainder, top, event)
