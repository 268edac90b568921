"""Generated graphs at the size limits, built to leave an aligner nothing to go on."""

import random
from collections import defaultdict

from semlens.amr.graph import Graph
from semlens.amr.reading import read_graph
from semlens.base import limits

NODES, EDGES = limits.GRAPH_NODES, limits.GRAPH_EDGES


def tangle(
    seed: int, nodes: int, edges: int, *, roles: int = 1, hubs: int = NODES, loops: bool = False
) -> Graph:
    """Nodes of one concept in a random tree, with further edges from its first `hubs` nodes."""
    rng = random.Random(seed)
    branches = defaultdict(list)
    for node in range(1, nodes):
        branches[rng.randrange(min(node, hubs))].append((node, True))
    for _ in range(edges - nodes + 1):
        source = rng.randrange(min(nodes, hubs))
        branches[source].append((source if loops else rng.randrange(nodes), False))

    def written(node: int) -> str:
        parts = [
            f":op{rng.randrange(roles)} {written(target) if is_child else f'n{target}'}"
            for target, is_child in branches[node]
        ]
        return f"(n{node} / thing {' '.join(parts)})"

    return read_graph(written(0))


def hard_pairs() -> dict[str, tuple[Graph, Graph]]:
    """Pairs by the name of their shape."""
    shapes = {
        "tree": lambda seed: tangle(seed, NODES, NODES - 1),
        "star": lambda seed: tangle(seed, NODES - seed, NODES - 1, hubs=1),
        "sparse": lambda seed: tangle(seed, NODES, EDGES),
        "hubs": lambda seed: tangle(seed, NODES, EDGES, hubs=5),
        "dense": lambda seed: tangle(seed, 50, EDGES),
        "self loops": lambda seed: tangle(seed, NODES, EDGES, roles=4, loops=True),
        "parallel edges": lambda seed: tangle(seed, 10, EDGES, roles=40),
        "small tangle": lambda seed: tangle(seed, 25, 75),
    }
    return {name: (make(0), make(1)) for name, make in shapes.items()}
