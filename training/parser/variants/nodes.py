"""Graphs built piece by piece, in any order."""

from __future__ import annotations

from semlens.amr.graph import Edge, Graph


class Node:
    """A concept with its edges, all in their uninverted direction."""

    def __init__(self, concept: str, **roles: Node | str) -> None:
        self.concept = concept
        self.outgoing: list[tuple[str, Node | str]] = []
        self.incoming: list[tuple[str, Node]] = []
        for role, target in roles.items():
            self.add(f":{role}", target)

    def add(self, role: str, target: Node | str) -> Node:
        """Add an edge to a node or a constant, and return this node."""
        if role.endswith("-of") and isinstance(target, Node):
            target.add(role[:-3], self)
            return self
        self.outgoing.append((role, target))
        if isinstance(target, Node):
            target.incoming.append((role, self))
        return self


def to_graph(top: Node) -> Graph:
    """All that is connected to a node, with edges inverted only where they must be."""
    variables: dict[Node, str] = {}
    edges: list[Edge] = []
    reachable: set[Node] = set()

    def reach(node: Node) -> None:
        reachable.add(node)
        for _, target in node.outgoing:
            if isinstance(target, Node) and target not in reachable:
                reach(target)

    def write(node: Node, inverted: tuple[str, Node] | None = None) -> None:
        variable = variables[node] = f"v{len(variables)}"
        hanging = []
        for role, source in node.incoming:
            owner = source.concept == "have-rel-role-91" and role != ":ARG0"
            if source not in reachable and not owner:
                reach(source)
                hanging.append((role, source))
        for role, target in node.outgoing:
            if isinstance(target, str):
                edges.append(Edge(variable, role, target, "constant"))
            elif target not in variables:
                edges.append(Edge(variable, role, f"v{len(variables)}", "child"))
                write(target)
            elif (role, target) != inverted:
                edges.append(Edge(variable, role, variables[target], "reference"))
        for role, source in hanging:
            if source not in variables:
                edges.append(Edge(variable, f"{role}-of", f"v{len(variables)}", "child"))
                write(source, (role, node))

    reach(top)
    write(top)
    return Graph("v0", {name: node.concept for node, name in variables.items()}, tuple(edges))
