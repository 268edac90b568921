"""What AMR's roles and special concepts mean, in plain words."""

import re
from collections.abc import Mapping

from semlens.amr.graph import is_inverse, plain, split_sense

__all__ = ["base_role", "concept_meaning", "role_meaning", "role_names"]

_ROLES = {
    "top": "the root: what the sentence is chiefly about",
    ":arg0": "usually the one who acts or causes",
    ":arg1": "usually the one acted on, or described",
    ":arg2": "often the recipient, instrument or attribute",
    ":arg3": "often the starting point or beneficiary",
    ":arg4": "often the end point",
    ":accompanier": "who or what comes along",
    ":age": "how old it is",
    ":beneficiary": "for whose benefit",
    ":calendar": "the calendar that a date belongs to",
    ":cause": "what brings it about",
    ":century": "the century of a date",
    ":compared-to": "what it is compared with, in AMR before 3.0",
    ":concession": "what it holds in spite of",
    ":condition": "what must hold for it to hold",
    ":conj-as-if": "what it is likened to, with “as if”",
    ":consist-of": "what it is made of",
    ":day": "the day of the month",
    ":dayperiod": "the part of the day",
    ":decade": "the decade of a date",
    ":degree": "how much, or how intensely",
    ":destination": "where it ends up",
    ":direction": "which way",
    ":domain": "the thing of which this is said, as in “X is this”",
    ":duration": "for how long",
    ":era": "the era of a date",
    ":example": "an example of it",
    ":extent": "how far it reaches",
    ":frequency": "how often",
    ":instrument": "the tool that it is done with",
    ":li": "its label as an item of a list",
    ":location": "where",
    ":manner": "how, or by what means",
    ":medium": "the channel or language that carries it",
    ":mod": "a modifier: what kind, or which",
    ":mode": "the mood: a command, a question or an exclamation",
    ":month": "the month of a date",
    ":name": "what it is called",
    ":ord": "its place in a sequence",
    ":part": "a part of it",
    ":path": "the route taken",
    ":polarity": "negation (-), or a yes-no question (amr-unknown)",
    ":polite": "marks a polite request, as “please” does",
    ":poss": "whose it is",
    ":purpose": "what it is for",
    ":quant": "how many, or how much",
    ":quarter": "the quarter of the year",
    ":range": "the span within which it is ranked",
    ":scale": "the scale that it is measured on",
    ":season": "the season of the year",
    ":source": "where it comes from",
    ":subevent": "an event that forms part of it",
    ":subset": "some members of this group",
    ":superset": "the larger group that it belongs to",
    ":time": "when",
    ":timezone": "the time zone",
    ":topic": "what it is about",
    ":unit": "the unit of measure",
    ":value": "its literal value",
    ":weekday": "the day of the week",
    ":wiki": "its Wikipedia title, or - if it has none",
    ":year": "the year of a date",
    ":year2": "the closing year of a span",
}

_ROLE_FAMILIES = {
    r":arg(\d+)": "argument {} of its frame",
    r":op(\d+)": "item {} of a list or name, or what a relation such as “before” applies to",
    r":snt(\d+)": "sentence {} of several",
    r":prep-(.+)": "what follows “{}”, where no other role fits",
}

_CONCEPTS = {
    "amr-choice": "the alternatives that a question offers",
    "amr-unintelligible": "something that could not be made out",
    "amr-unknown": "what a question asks for",
    "and": "joins the items :op1, :op2 and so on",
    "be-destined-for-91": "being bound for somewhere: :destination as a node",
    "be-from-91": "coming from somewhere: :source as a node",
    "be-located-at-91": "being somewhere: :location as a node",
    "be-temporally-at-91": "happening at some time: :time as a node",
    "byline-91": "the credit line of an article",
    "cause-01": "one thing brings about another: “because”, “so”, “therefore”",
    "contrast-01": "two things set against each other: “but”, “however”",
    "correlate-91": "two things vary together: “the more, the more”",
    "date-entity": "a date or time, given in parts",
    "date-interval": "the span between two dates",
    "have-concession-91": "something holds in spite of something else: “although”",
    "have-condition-91": "something holds on a condition: “if”",
    "have-degree-91": "a comparison or degree: “more”, “most”, “too”, “enough”",
    "have-org-role-91": "someone holds a position in an organisation",
    "have-quant-91": "an amount, often compared with another",
    "have-rel-role-91": "how two people are related, such as parent and child",
    "include-91": "one group is part of another: “some of”",
    "instead-of-91": "one thing takes the place of another",
    "multi-sentence": "joins several sentences in one graph",
    "name": "a proper name, word by word in :op1, :op2 and so on",
    "obligate-01": "necessity: “must”, “have to”",
    "or": "offers the alternatives :op1, :op2 and so on",
    "ordinal-entity": "a place in a sequence: “first”, “third”",
    "percentage-entity": "a percentage",
    "permit-01": "permission: “may”, “be allowed to”",
    "possible-01": "possibility or ability: “can”, “might”",
    "rate-entity-91": "so much for each so much: “per”, “every”",
    "recommend-01": "advice: “should”",
    "relative-position": "a place given by its distance or direction from another",
    "request-confirmation-91": "a tag question: “isn’t it?”",
    "string-entity": "a word or string that is mentioned, not used",
    "temporal-quantity": "a length of time",
    "truth-value": "whether something is so",
    "url-entity": "a web address",
    "value-interval": "the range between two values",
}


def base_role(role: str) -> str:
    """A role without its inversion.

    >>> base_role(":ARG0-of"), base_role(":consist-of")
    (':ARG0', ':consist-of')
    """
    return role[:-3] if is_inverse(role) else role


def role_names() -> list[str]:
    """AMR's roles, in lower case and without the numbered families."""
    return [role for role in _ROLES if role.startswith(":")]


def role_meaning(role: str, arguments: Mapping[str, str] | None = None) -> str | None:
    """What a role or its inverse stands for; by its frame's own `arguments` where they say.

    >>> role_meaning(":time-of"), role_meaning(":ARG0", {":ARG0": "zorper"})
    ('when', 'zorper')
    """
    role = base_role(role).lower()
    if arguments and role.upper() in arguments:
        return arguments[role.upper()]
    if role in _ROLES:
        return _ROLES[role]
    for pattern, meaning in _ROLE_FAMILIES.items():
        if found := re.fullmatch(pattern, role):
            return meaning.format(found[1].replace("-", " "))
    return None


def concept_meaning(concept: str) -> str | None:
    """What a special concept or a frame stands for. An ordinary word explains itself."""
    concept = plain(concept)
    lemma, sense = split_sense(concept)
    if concept in _CONCEPTS:
        return _CONCEPTS[concept]
    if concept.endswith("-quantity"):
        return "an amount, with its number in :quant and its measure in :unit"
    if sense == "91":
        return "one of AMR’s own frames: a relation written as a node"
    if sense:
        return f"a frame: sense {sense} of “{lemma.replace('-', ' ')}”"
    return None
