"""Noun phrases and adjuncts, each with its piece of graph."""

import random
import re
from typing import NamedTuple

from semlens.amr.graph import quote
from training.parser.variants.inflection import article, plural
from training.parser.variants.nodes import Node
from training.parser.variants.vocabulary import Vocabulary

_OBJECT_CASE = {"I": "me", "you": "you", "he": "him", "she": "her", "we": "us", "they": "them"}
_OBJECT_CASE["it"] = "it"
_POSSESSIVE = {"I": "my", "you": "your", "he": "his", "she": "her", "we": "our", "they": "their"}
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PLACES = re.findall(
    r"\w+",
    """park kitchen garden street library office forest village city station market museum yard
    field hall garage hotel restaurant river valley""",
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Phrase(NamedTuple):
    """A noun phrase. Without text it is a gap, whose words stand elsewhere."""

    text: str
    node: Node
    plural: bool = False

    @property
    def as_object(self) -> str:
        return _OBJECT_CASE.get(self.text, self.text)

    @property
    def gap(self) -> "Phrase":
        return self._replace(text="")


class Phrases:
    """Makes the phrases of one sentence."""

    def __init__(self, vocabulary: Vocabulary, rng: random.Random) -> None:
        self.vocabulary, self.rng = vocabulary, rng
        self.pronouns = list(_OBJECT_CASE)  # each is used once, so that none corefers by accident
        self.opened = False  # whether a noun phrase has been made

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def noun(self, many: bool = False) -> Phrase:
        """A noun with its adjectives, but no determiner."""
        self.opened = True
        if self.chance(0.15):
            word, frame = self.rng.choice(self.vocabulary.doers)
            node = Node("person").add(":ARG0-of", Node(frame))
        else:
            nouns = self.vocabulary.actors if self.chance(0.5) else self.vocabulary.nouns
            (word,) = self.rng.choice(nouns)
            node = Node(word)
        text = plural(word) if many else word
        while self.chance(0.2):
            adjective, role, concept = self.rng.choice(self.vocabulary.adjectives)
            node.add(role, Node(concept))
            text = f"{adjective} {text}"
        return Phrase(text, node, many)

    def described(self) -> Phrase:
        """A noun with an article."""
        text, node, many = self.noun(self.chance(0.25))
        determiner = "the" if self.chance(0.78) else "" if many else article(text)
        return Phrase(f"{determiner} {text}", node, many)

    def name(self) -> Phrase:
        self.opened = True
        text, kind = self.rng.choice(self.vocabulary.names)
        parts = {f"op{n}": quote(part) for n, part in enumerate(text.split(), 1)}
        return Phrase(text, Node(kind, name=Node("name", **parts)))

    def pronoun(self, choices: list[str]) -> Phrase:
        word = self.rng.choice(choices)
        self.pronouns.remove(word)
        return Phrase(word, Node(word.lower()), word in ("I", "you", "we", "they"))

    def owned(self, owner: Phrase) -> Phrase:
        mark = "'" if owner.plural and owner.text.endswith("s") else "'s"
        whose = (_POSSESSIVE | {"it": "its"}).get(owner.text, owner.text + mark)
        if self.chance(0.35):
            (word,) = self.rng.choice(self.vocabulary.relatives)
            node = Node("person")
            Node("have-rel-role-91", ARG0=node, ARG1=owner.node, ARG2=Node(word))
            return Phrase(f"{whose} {word}", node)
        text, node, many = self.noun(self.chance(0.2))
        return Phrase(f"{whose} {text}", node.add(":poss", owner.node), many)

    def counted(self) -> Phrase:
        word = self.rng.choice(
            [*_NUMBERS[:4], self.rng.choice(_NUMBERS), "some", "many", "several"]
        )
        text, node, _ = self.noun(True)
        node.add(":quant", str(_NUMBERS.index(word) + 2) if word in _NUMBERS else Node(word))
        return Phrase(f"{word} {text}", node, True)

    def pointed(self) -> Phrase:
        word = self.rng.choice(
            ["this", "that", "these", "those", "every", "each", "another", "all"]
        )
        text, node, many = self.noun(word in ("these", "those", "all"))
        node.add(":mod", Node({"these": "this", "those": "that"}.get(word, word)))
        return Phrase(f"{word} {text}", node, many)

    def single(self) -> Phrase:
        return self.name() if self.chance(0.25) else self.described()

    def participant(self) -> Phrase:
        draw = self.rng.random()
        opening, self.opened = not self.opened, True
        # After a noun, "his" or "their" would be read as pointing back to it.
        owners = [word for word in self.pronouns if opening or word in ("I", "you", "we")]
        if draw < 0.15 and self.pronouns:
            return self.pronoun(self.pronouns)
        if draw < 0.22:
            return self.owned(
                self.pronoun(owners) if owners and self.chance(0.6) else self.single()
            )
        if draw < 0.29:
            return self.counted() if self.chance(0.5) else self.pointed()
        if draw < 0.33:
            first, second = self.single(), self.single()
            word = "and" if self.chance(0.8) else "or"
            node = Node(word, op1=first.node, op2=second.node)
            return Phrase(
                f"{first.text} {word} {second.text}", node, word == "and" or second.plural
            )
        if draw < 0.35:
            word = self.rng.choice(["someone", "everyone", "nobody", "something", "somebody"])
            return Phrase(word, Node(word))
        return self.single()

    def asked(self) -> Phrase:
        """A phrase with a question word."""
        unknown = Node("amr-unknown")
        if self.chance(0.55):
            return Phrase(self.rng.choice(["who", "what"]), unknown)
        word = self.rng.choice(["which", "which", "what", "whose", "how many"])
        text, node, many = self.noun(word == "how many" or self.chance(0.25))
        node.add({"whose": ":poss", "how many": ":quant"}.get(word, ":mod"), unknown)
        return Phrase(f"{word} {text}", node, many)

    def adverb(self, event: Node) -> str:
        word, role, concept = self.rng.choice(self.vocabulary.adverbs)
        event.add(role, Node(concept))
        return word

    def adjunct(self, event: Node) -> str:
        """Give an event a time or a place, and return the words for it."""
        draw = self.rng.random()
        if draw < 0.45:
            place = self.rng.choice(_PLACES)
            word = self.rng.choice(["in", "in", "in", "near", "behind", "outside"])
            event.add(":location", Node(place) if word == "in" else Node(word, op1=Node(place)))
            return f"{word} the {place}"
        if draw < 0.6:
            day = self.rng.choice(_DAYS)
            event.add(":time", Node("date-entity", weekday=Node(day.lower())))
            return f"on {day}"
        if draw < 0.75:
            period = self.rng.choice(["morning", "afternoon", "evening"])
            event.add(":time", Node("date-entity", dayperiod=Node(period)))
            return f"in the {period}"
        word = self.rng.choice(["today", "again", "here", "tonight"])
        if word == "tonight":
            event.add(":time", Node("date-entity", dayperiod=Node("night"), mod=Node("today")))
        else:
            event.add({"today": ":time", "again": ":mod", "here": ":location"}[word], Node(word))
        return word
