"""Classic Smatch: the mapping that the smatch package finds by hill climbing.

It is here for comparison with published numbers. Only the search is the package's. The triples
and the counting are ours, so a repeated triple can't lift a score above 1.
"""

import importlib.util
import random
from typing import Any

from semlens.amr.alignment import Alignment
from semlens.amr.graph import Graph
from semlens.errors import InputError

# The package has no budget, and its time grows with the fourth power of the size.
MOST_NODES = 120
MOST_EDGES = 300

_Triples = list[tuple[str, str, str]]


class _SeededOnce(random.Random):
    """Ignores the package's calls to reseed from the operating system."""

    def seed(self, a: Any = None, version: int = 2) -> None:
        if a is not None:
            super().seed(a, version)


def hill_climb(a: Graph, b: Graph) -> Alignment:
    """The best of the package's five climbs, from starts that are the same on every run."""
    for name, graph in (("a", a), ("b", b)):
        if len(graph.concepts) > MOST_NODES or len(graph.edges) > MOST_EDGES:
            raise InputError(
                f"graph {name} is too large for hill climbing, whose limit is {MOST_NODES} nodes "
                f"and {MOST_EDGES} edges; use exact Smatch"
            )
    partners, _ = _private_smatch().get_best_match(*_triples(a, "a"), *_triples(b, "b"), "a", "b")
    theirs = list(b.concepts)
    mapping = {ours: theirs[at] for ours, at in zip(a.concepts, partners, strict=True) if at >= 0}
    earning = Alignment(a, b, mapping).matches
    used = {match.a.source for match in earning}
    used |= {match.a.target for match in earning if match.a.kind == "relation"}
    return Alignment(a, b, {ours: mapping[ours] for ours in mapping if ours in used})


def _private_smatch() -> Any:
    """A fresh copy of the module, so that no pair or thread shares its cache or its generator."""
    spec = importlib.util.find_spec("smatch")
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError("No module named 'smatch'")
    smatch: Any = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(smatch)
    smatch.random = _SeededOnce(0)
    return smatch


def _triples(graph: Graph, prefix: str) -> tuple[_Triples, _Triples, _Triples]:
    """Instances, attributes and relations, as the package takes them."""
    names = {variable: f"{prefix}{index}" for index, variable in enumerate(graph.concepts)}
    instances, attributes, relations = [], [], []
    for kind, source, role, target in graph.triples:
        if kind == "relation":
            relations.append((role, names[source], names[target]))
        elif kind == "instance":
            instances.append((role, names[source], target))
        else:
            attributes.append((role, names[source], target))
    return instances, attributes, relations
