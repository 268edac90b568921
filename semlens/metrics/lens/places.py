"""The part that each node plays in its graph: its places, each a head and a slot under it."""

from collections import defaultdict
from typing import Literal, NamedTuple, get_args

from semlens.amr.parts import Parts

Rank = Literal["top", "argument", "attribute", "circumstance"]
RANKS = {rank: number for number, rank in enumerate(get_args(Rank))}
ABOVE = -1  # the head of the top node
_JOINERS = ("and", "or", "multi-sentence")
_ATTRIBUTES = (":mod", ":quant", ":degree", ":manner")


class Places(NamedTuple):
    """By node, its heads and slots; by slot, its heads and the nodes that fill it."""

    of: list[list[tuple[int, str]]]
    fillers: dict[str, list[tuple[int, int]]]
    roles: list[dict[int, set[tuple[str, bool]]]]  # by node and neighbour, and if they point away

    def with_heads(self, node: int) -> set[int]:
        return {node, *(head for head, _ in self.of[node])}


def rank_of(slot: str) -> int:
    """A slot is "top", "attribute", a numbered argument, or the role of a circumstance."""
    return RANKS.get(slot, RANKS["argument" if slot.startswith(":arg") else "circumstance"])


def places_of(parts: Parts) -> Places:
    """A node fills a role of its head, or describes a node that is nearer to the top.

    So "angry" is an attribute of "dog" whether AMR writes it with :mod or with :ARG1-of. What
    "and" joins stands in the places of the "and".
    """
    nodes, links = parts
    roles: list[dict[int, set[tuple[str, bool]]]] = [{} for _ in nodes]
    for source, role, target, _ in links:
        if source != target:
            roles[source].setdefault(target, set()).add((role, True))
            roles[target].setdefault(source, set()).add((role, False))
    top = next(at for at, node in enumerate(nodes) if "top" in node.roles)
    depth = _depths(top, roles)
    of = [[] if node.host is None else [(node.host, _slot(node.roles[0]))] for node in nodes]
    of[top].append((ABOVE, "top"))
    joined = []
    for source, role, target, _ in links:
        if source == target:
            continue
        if role in (":op", ":snt") and nodes[source].label in _JOINERS:
            joined.append((depth[source], source, target))
        elif depth[source] <= depth[target]:
            of[target].append((source, _slot(role)))
        else:
            of[source].append((target, "attribute"))
            if role.startswith(":arg") and len(roles[source]) > 1:  # a relative clause
                of[target].append((source, role))
    for _, joiner, member in sorted(joined):
        of[member] = list(dict.fromkeys(of[member] + of[joiner]))
    for _, joiner, _ in joined:
        of[joiner] = []
    fillers = defaultdict(list)
    for node, places in enumerate(of):
        for head, slot in places:
            fillers[slot].append((head, node))
    return Places(of, dict(fillers), roles)


def _slot(role: str) -> str:
    return "attribute" if role in _ATTRIBUTES else role


def _depths(top: int, roles: list[dict[int, set[tuple[str, bool]]]]) -> list[int]:
    """The fewest links from the top to each node, whichever way they point."""
    depths, reached = {top: 0}, [top]
    for node in reached:  # which grows meanwhile
        for neighbour in roles[node].keys() - depths.keys():
            depths[neighbour] = depths[node] + 1
            reached.append(neighbour)
    return [depths.get(node, len(roles)) for node in range(len(roles))]
