"""Reading a graph pattern: PENMAN with wildcards and alternatives, where variables are optional.

    pattern  = choice | labels branch* | branch+
    choice   = node ("|" node)*
    node     = "(" [variable "/"] labels branch* ")"
    branch   = roles (choice | labels | variable)

Labels and roles are alternatives with "|" between, in which "*" stands for any characters.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from semlens.amr.graph import plain, quote, unquote
from semlens.errors import InputError

MOST_CHARACTERS = 1_000
MOST_BRANCHES = 30

_TOKEN = re.compile(r'[()/|]|"(?:[^"\\]|\\.)*"|:[^\s"()/:|]*|[^\s"()/:|]+|"')
_LIKE_A_VARIABLE = re.compile(r"[a-hj-z]\d*|i\d+")  # "i" is a concept
_NEEDS_QUOTES = re.compile(r'[\s"()/:|*]|^$')
_END = ""


class PatternError(InputError):
    """A search that can't be read. `column` is the place of the fault, counted from 1."""

    def __init__(self, cause: str, kind: str, column: int | None = None) -> None:
        super().__init__(cause, source=f"{kind}, character {column}" if column else kind)
        self.column = column


class Glob(NamedTuple):
    """A label in lower case, as the pieces between its wildcards."""

    pieces: tuple[str, ...]

    def matches(self, label: str) -> bool:
        first, last = self.pieces[0], self.pieces[-1]
        if len(self.pieces) == 1:
            return label == first
        at, end = len(first), len(label) - len(last)
        if at > end or not (label.startswith(first) and label.endswith(last)):
            return False
        for piece in self.pieces[1:-1]:
            if (found := label.find(piece, at, end)) < 0:
                return False
            at = found + len(piece)
        return True

    def __str__(self) -> str:
        return "*".join(self.pieces)


ANYTHING = (Glob(("", "")),)


@dataclass(frozen=True, eq=False)
class Term:
    """What a node must be like. Written without parentheses, a constant may be like it too."""

    labels: tuple[Glob, ...]
    branches: tuple["Branch", ...] = ()
    variable: str = ""
    is_node: bool = True


class Branch(NamedTuple):
    """An edge with one of the roles, to something like one of the targets."""

    roles: tuple[Glob, ...]
    targets: tuple[Term, ...]


def read_pattern(text: str) -> tuple[Term, ...]:
    """A pattern's alternatives.

    >>> read_pattern("(give-* :ARG0)")
    Traceback (most recent call last):
    semlens.amr.pattern_syntax.PatternError: the graph pattern, character 9: the role :ARG0 has \
no value; write * for any
    """
    if len(text) > MOST_CHARACTERS:
        cause = f"it has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}"
        raise PatternError(cause, "the graph pattern")
    return _Reader(text).pattern()


def literal(symbol: str) -> str:
    """A graph's concept or constant, written so that a pattern matches just that.

    >>> literal("want-01"), literal('"New York"'), literal("x")
    ('want-01', '"New York"', '"x"')
    """
    text = unquote(symbol)
    return quote(text) if _NEEDS_QUOTES.search(text) or _LIKE_A_VARIABLE.fullmatch(text) else text


class _Reader:
    def __init__(self, text: str) -> None:
        found = list(_TOKEN.finditer(text))
        self.tokens = [*(each[0] for each in found), _END, _END]
        self.columns = [*(each.start() + 1 for each in found), len(text) + 1]
        self.at = 0
        self.variables = {
            self.tokens[at - 1] for at, token in enumerate(self.tokens) if token == "/"
        }

    def pattern(self) -> tuple[Term, ...]:
        if '"' in self.tokens:
            raise self.fault("this quote is never closed", self.tokens.index('"'))
        roles = [at for at, token in enumerate(self.tokens) if token.startswith(":")]
        if len(roles) > MOST_BRANCHES:
            raise self.fault(f"it has more than {MOST_BRANCHES} roles", roles[MOST_BRANCHES])
        if self.next == "(":
            terms = self.choice()
        else:
            labels = ANYTHING if self.next.startswith(":") else self.labels()
            terms = (Term(labels, self.branches()),)
        if self.next != _END:
            raise self.fault(self.unexpected(is_open=False))
        return terms

    def choice(self) -> tuple[Term, ...]:
        terms = [self.node()]
        while self.take("|"):
            if self.next != "(":
                raise self.fault("after a node and |, another node is needed, as in (boy)|(girl)")
            terms.append(self.node())
        return tuple(terms)

    def node(self) -> Term:
        opened, variable = self.at, ""
        self.at += 1
        if self.tokens[self.at + 1] == "/" and self.is_symbol():
            variable = self.next
            self.at += 2
        term = Term(self.labels(), self.branches(), variable)
        if self.next == _END:
            raise self.fault("this parenthesis is never closed", opened)
        if not self.take(")"):
            raise self.fault(self.unexpected(is_open=True))
        return term

    def branches(self) -> tuple[Branch, ...]:
        found = []
        while self.next.startswith(":"):
            roles = [self.role()]
            while self.take("|"):
                roles.append(self.role())
            found.append(Branch(tuple(roles), self.value()))
        return tuple(found)

    def role(self) -> Glob:
        name = self.next.removeprefix(":")
        if not name or name in "()/|":
            raise self.fault("a role needs a name, as in :ARG0, or :* for any")
        self.at += 1
        return Glob(tuple(f":{name.lower()}".split("*")))

    def value(self) -> tuple[Term, ...]:
        if self.next == "(":
            return self.choice()
        if not self.is_symbol():
            role = self.tokens[self.at - 1]
            raise self.fault(f"the role {role} has no value; write * for any", self.at - 1)
        symbol = self.next
        if symbol in self.variables:
            self.at += 1
            return (Term(ANYTHING, variable=symbol),)
        if _LIKE_A_VARIABLE.fullmatch(symbol):
            raise self.fault(
                f'no node is named {symbol}; name one as in ({symbol} / *), or write "{symbol}" '
                "for the letter"
            )
        return (Term(self.labels(), is_node=False),)

    def labels(self) -> tuple[Glob, ...]:
        found: list[Glob] = []
        while not found or self.take("|"):
            if not self.is_symbol():
                raise self.fault("a concept is needed here, such as want-01, or * for any")
            is_quoted = self.next.startswith('"')
            found.append(
                Glob((plain(self.next),) if is_quoted else tuple(self.next.lower().split("*")))
            )
            self.at += 1
        return tuple(found)

    def unexpected(self, is_open: bool) -> str:
        token = self.next
        if token == ")":
            return "this parenthesis closes nothing"
        if token == "(":
            return "this node needs a role before it, such as :ARG0, or | for an alternative"
        if token == "/":
            return "a slash belongs after a variable, as in (x / person)"
        if token == "|":
            return "a variable can have no alternatives"
        if token.startswith(":") and not is_open:
            return f"{token} comes after the pattern has closed; move it inside the parentheses"
        return f"'{token[:40]}' is no role; a role starts with a colon, as in :ARG0"

    @property
    def next(self) -> str:
        return self.tokens[self.at]

    def is_symbol(self) -> bool:
        return self.next != _END and self.next[0] not in "()/|:"

    def take(self, token: str) -> bool:
        if is_next := self.next == token:
            self.at += 1
        return is_next

    def fault(self, cause: str, at: int | None = None) -> PatternError:
        return PatternError(cause, "the graph pattern", self.columns[self.at if at is None else at])
