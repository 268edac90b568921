"""The built-in parser's output language: a graph as a flat list of symbols, without variables.

A symbol is either text or a marker in angle brackets:

    want <-01> <:ARG0> person <name> Ada Obi <)> <:ARG1> go <-02> <:ARG0> <=1> person <)> <)>

`<=k>` refers to the k-th node with the concept that follows.
"""

import re
from collections import Counter
from collections.abc import Sequence

from semlens.amr.graph import Edge, Graph, quote, split_sense, unquote
from semlens.errors import ParseFailure

CLOSE, NAME, NEGATION, BARE, STRING = "<)>", "<name>", "<not>", "<bare>", "<string>"
_UNSAFE = re.compile(r'[\s"()/:~#]+')


def is_marker(symbol: str) -> bool:
    """Whether a symbol is structure rather than text."""
    return len(symbol) > 2 and symbol[0] == "<" and symbol[-1] == ">"


def linearise(graph: Graph) -> list[str]:
    """The symbols of a graph, with branches in one fixed order, which is easier to learn."""
    parts: list[str | tuple[str]] = []  # a tuple is a reference, numbered once all nodes are seen
    rank: dict[str, int] = {}
    seen: Counter[str] = Counter()

    def visit(variable: str) -> None:
        concept = graph.concepts[variable]
        seen[concept] += 1
        rank[variable] = seen[concept]
        parts.extend(_concept_symbols(concept))
        for edge in sorted(graph.branches(variable), key=_branch_order):
            if edge.role == ":wiki":
                continue
            if (edge.role, edge.target) == (":polarity", "-"):
                parts.append(NEGATION)
            elif name := _plain_name(graph, edge):
                parts.extend((NAME, name))
            else:
                parts.append(f"<{edge.role}>")
                if edge.kind == "child":
                    visit(edge.target)
                elif edge.kind == "reference":
                    parts.append((edge.target,))
                else:
                    parts.extend((STRING if edge.target[0] == '"' else BARE, unquote(edge.target)))
        parts.append(CLOSE)

    visit(graph.top)
    symbols: list[str] = []
    for part in parts:
        if isinstance(part, str):
            symbols.append(part)
        else:
            symbols += [f"<={rank[part[0]]}>", *_concept_symbols(graph.concepts[part[0]])]
    return symbols


def _concept_symbols(concept: str) -> list[str]:
    lemma, sense = split_sense(unquote(concept))
    return [lemma, f"<-{sense}>"] if sense else [lemma]


def _branch_order(edge: Edge) -> tuple[int, int]:
    if edge.role == ":name" or (edge.role in (":polarity", ":mode") and edge.kind == "constant"):
        return 0, 0
    if numbered := re.fullmatch(r":(?:ARG|op|snt)(\d+)", edge.role):
        return 1, int(numbered[1])
    return (3 if edge.role == ":polarity" else 2), 0


def _plain_name(graph: Graph, edge: Edge) -> str:
    """The words of a name node that holds nothing else and that nothing else points to."""
    if edge.role != ":name" or edge.kind != "child" or graph.concepts[edge.target] != "name":
        return ""
    words = sorted(graph.branches(edge.target), key=_branch_order)
    if any(word.kind != "constant" or not word.role.startswith(":op") for word in words):
        return ""
    if any(other.kind == "reference" and other.target == edge.target for other in graph.edges):
        return ""
    return " ".join(unquote(word.target) for word in words)


def delinearise(*sentences: Sequence[str]) -> Graph:
    """The graph that the symbols spell. Several sentences are joined under `multi-sentence`."""
    builder = _Builder()
    if len(sentences) == 1:
        return builder.graph(builder.take_sentence(sentences[0]))
    top = builder.add_node("multi-sentence")
    for number, symbols in enumerate(sentences, 1):
        at = len(builder.edges)
        root = builder.take_sentence(symbols)
        builder.edges.insert(at, Edge(top, f":snt{number}", root, "child"))
    return builder.graph(top)


class _Builder:
    def __init__(self) -> None:
        self.pending: list[str] = []
        self.concepts: dict[str, str] = {}
        self.edges: list[Edge] = []
        self.references: dict[int, int] = {}
        self.initials: Counter[str] = Counter()

    def take_sentence(self, symbols: Sequence[str]) -> str:
        self.pending, earlier = list(reversed(symbols)), len(self.concepts)
        top = self.add_node(self.take_concept())
        self.take_branches(top)
        if self.pending:
            raise ParseFailure("the parser went on after the graph had closed")
        self.resolve_references(list(self.concepts)[earlier:])
        return top

    def resolve_references(self, variables: Sequence[str]) -> None:
        """A reference to no node, or only to its own source, becomes a node of its own."""
        for index, rank in self.references.items():
            source, role, concept, _ = self.edges[index]
            alike = [variable for variable in variables if self.concepts[variable] == concept]
            if others := [v for v in (*alike[rank - 1 : rank], *reversed(alike)) if v != source]:
                self.edges[index] = Edge(source, role, others[0], "reference")
            else:
                self.edges[index] = Edge(source, role, self.add_node(concept), "child")
        self.references.clear()

    def graph(self, top: str) -> Graph:
        edges = dict.fromkeys(self.quoted_if_variable(edge) for edge in self.edges)
        defined = {edge[:3] for edge in edges if edge.kind == "child"}
        kept = (edge for edge in edges if edge.kind != "reference" or edge[:3] not in defined)
        return Graph(top, self.concepts, tuple(kept))

    def quoted_if_variable(self, edge: Edge) -> Edge:
        clashes = edge.kind == "constant" and edge.target in self.concepts
        return edge._replace(target=quote(edge.target)) if clashes else edge

    def add_node(self, concept: str) -> str:
        initial = concept[0] if "a" <= concept[0] <= "z" else "x"
        self.initials[initial] += 1
        count = self.initials[initial]
        variable = initial if count == 1 else f"{initial}{count}"
        self.concepts[variable] = concept
        return variable

    def peek(self) -> str:
        if not self.pending:
            raise ParseFailure("the parser stopped before the graph was complete")
        return self.pending[-1]

    def take_text(self) -> str:
        if is_marker(self.peek()) or not self.peek().strip():
            raise ParseFailure("the parser left a node without a concept")
        return self.pending.pop().strip()

    def take_concept(self) -> str:
        lemma = _UNSAFE.sub("-", self.take_text().lower()).strip("-") or "thing"
        return lemma + self.pending.pop()[1:-1] if self.peek().startswith("<-") else lemma

    def take_branches(self, source: str) -> None:
        while self.peek() != CLOSE:
            marker = self.pending.pop()
            if marker == NEGATION:
                self.edges.append(Edge(source, ":polarity", "-", "constant"))
            elif marker == NAME:
                name = self.add_node("name")
                self.edges.append(Edge(source, ":name", name, "child"))
                for number, word in enumerate(self.take_text().split(), 1):
                    self.edges.append(Edge(name, f":op{number}", quote(word), "constant"))
            elif marker.startswith("<:"):
                self.take_value(source, marker[1:-1])
            else:
                raise ParseFailure("the parser gave a value without a role")
        self.pending.pop()

    def take_value(self, source: str, role: str) -> None:
        if self.peek() in (BARE, STRING):
            marker, text = self.pending.pop(), self.take_text()
            value = quote(text) if marker == STRING or _UNSAFE.search(text) else text
            self.edges.append(Edge(source, role, value, "constant"))
        elif self.peek().startswith("<="):
            self.references[len(self.edges)] = int(self.pending.pop()[2:-1])
            self.edges.append(Edge(source, role, self.take_concept(), "reference"))
        else:
            child = self.add_node(self.take_concept())
            self.edges.append(Edge(source, role, child, "child"))
            self.take_branches(child)
