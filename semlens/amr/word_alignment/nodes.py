"""A graph's variables and constants as one kind of thing."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from semlens.amr.graph import Edge, Graph, split_sense, unquote
from semlens.amr.word_alignment.spelling import fold

_ABSTRACT = ("-entity", "-quantity", "-organization", "-interval", "-position", "multi-sentence")


@dataclass(eq=False)
class Node:
    """A variable or a constant. `lemma` is its folded label without the sense number."""

    key: str | Edge
    lemma: str
    sense: str = ""
    role: str = ""
    parent: Node | None = None
    branches: list[tuple[str, Node]] = field(default_factory=list)
    neighbours: list[Node] = field(default_factory=list)

    @property
    def is_constant(self) -> bool:
        return isinstance(self.key, Edge)

    @property
    def is_abstract(self) -> bool:
        """Whether this is one of AMR's own inventions, rather than an English word."""
        return self.sense == "91" or self.lemma.endswith(_ABSTRACT)

    @property
    def label(self) -> str:
        """The lemma, or for a `name` node the name."""
        return " ".join(part.lemma for part in self.name_parts) or self.lemma

    @cached_property
    def name_parts(self) -> list[Node]:
        """The strings of a `name` node; nothing for any other node."""
        if self.lemma != "name":
            return []
        return [node for role, node in self.branches if role.startswith(":op") and node.is_constant]

    def under(self, *roles: str) -> list[Node]:
        """The targets of the given lower-case roles, in the order of the roles."""
        return [node for wanted in roles for role, node in self.branches if role == wanted]


def list_nodes(graph: Graph) -> list[Node]:
    """Every variable and constant, in reading order."""
    variables = {
        variable: Node(variable, *split_sense(fold(unquote(concept))))
        for variable, concept in graph.concepts.items()
    }
    ordered = [variables[graph.top]]
    for edge in dict.fromkeys(graph.edges):
        source, role = variables[edge.source], edge.role.lower()
        if edge.kind == "constant":
            target = Node(edge, fold(unquote(edge.target)).strip())
        else:
            target = variables[edge.target]
        if edge.kind != "reference":
            target.role, target.parent = role, source
            ordered.append(target)
        source.branches.append((role, target))
        source.neighbours.append(target)
        target.neighbours.append(source)
    return ordered
