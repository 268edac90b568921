from collections import Counter, defaultdict
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from semlens.amr.reading import read_graph
from semlens.amr.table import read_table
from semlens.analysis.role_swaps import roles_swapped
from tests.amr.strategies import penman_texts

TRADED = str.maketrans("34", "43")
TEXTS = penman_texts(
    roles=(":ARG3", ":ARG4", ":ARG3-of", ":op1"), constants=("-", "7"), most_nodes=3
)


def fillers(graph):
    """Who fills each role of each concept, worked out node by node."""

    def beneath(variable):
        found = [graph.concepts[variable]]
        for _, _, target, kind in graph.branches(variable):
            found += {"child": beneath, "constant": lambda v: [v]}.get(kind, lambda _: [])(target)
        return tuple(sorted(found))

    edges = [t for t in graph.triples if t.kind == "relation" and t.role.startswith(":arg")]
    uses = Counter(graph.concepts[node] for node in {edge.target for edge in edges})
    found = defaultdict(set)
    for _, source, role, target in edges:
        concept = graph.concepts[target]
        found[graph.concepts[source], role].add(
            beneath(target) if uses[concept] > 1 else (concept,)
        )
    return found


def is_swapped(a, b):
    before, after = fillers(read_graph(a)), fillers(read_graph(b))
    replaced = {
        (old, new)
        for role in before.keys() & after.keys()
        for old in before[role] - after[role]
        for new in after[role] - before[role]
    }
    return any((new, old) in replaced for old, new in replaced)


@given(st.lists(TEXTS, min_size=1, max_size=6))
@settings(max_examples=100)
def test_swaps_in_a_table_are_those_of_each_pair_alone(texts):
    pairs = [(text, text.translate(TRADED)) for text in texts]
    pairs += pairwise(texts)
    found = roles_swapped(read_table([text for pair in pairs for text in pair]))
    assert found.tolist() == [is_swapped(*pair) for pair in pairs]
