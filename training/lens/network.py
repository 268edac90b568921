"""lensmatch in torch. The product's own code pairs the parts; this repeats its sums."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from semlens.amr.alignment.weighted import SPARED
from semlens.amr.parts import Parts
from semlens.metrics.lens.faults import find_faults
from semlens.metrics.lens.model import KINDS, KNOTS, Model, Side, Vocabulary
from semlens.metrics.lens.pairing import STRAY, Pairing, is_stray, pair_parts

RANK, HIDDEN, DROPOUT = 64, 32, 0.1
_AS_THEY_ARE = ("mean", "down", "up", "output", "rarity", "kind", "role")
_GAIN = 8  # a unit vector's entries are too small for the hidden layer to start learning from
_UNRELATED_BELOW = 2  # the knot up to which a cosine earns nothing, which keeps the picture clean
_LIGHTEST_LINK = 0.1  # ratings hardly reward structure, so left alone the links would fade away


class Network(nn.Module):
    """A node has two log weights: its worth, and by how much its cost exceeds that."""

    def __init__(self, vectors: Mapping[str, np.ndarray], vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary, self.vectors = vocabulary, vectors
        self.mean = torch.tensor(np.mean([vectors[label] for label in vocabulary.counts], axis=0))
        size, roles = len(self.mean), len(vocabulary.roles) + 1
        # The projection adds a correction of low rank to each centred vector.
        self.down = nn.Parameter(0.05 * torch.randn(size, RANK))
        self.up = nn.Parameter(torch.zeros(RANK, size))
        # The weights add up from the vector, the label's rarity, the node's kind and its role.
        self.hidden = nn.Linear(size, HIDDEN)
        self.output = nn.Parameter(torch.zeros(HIDDEN, 2))
        self.rarity = nn.Parameter(torch.tensor([0.4, 0.0]))
        self.kind = nn.Parameter(torch.zeros(len(KINDS), 2))
        self.role = nn.Parameter(torch.zeros(roles, 2))
        self.rises = nn.Parameter(torch.zeros(len(KNOTS) - 1 - _UNRELATED_BELOW))
        self.link = nn.Parameter(torch.full((roles,), -2.0))
        self.likeness = nn.Parameter(torch.full((2, roles, roles), -1.0))

    def derived(self) -> dict[str, Tensor]:
        """The curve from cosine to share, each role's link weight, and the likeness of roles."""
        rising = self.rises.softmax(0).cumsum(0)
        return {
            "curve": torch.cat([torch.zeros(_UNRELATED_BELOW + 1), rising / rising[-1]]),
            "link": _LIGHTEST_LINK + self.link.exp(),
            "likeness": ((self.likeness + self.likeness.mT) / 2).sigmoid(),
        }

    def export(self, penalties: Mapping[str, float]) -> Model:
        tensors = {name: getattr(self, name) for name in _AS_THEY_ARE}
        tensors |= {"hidden": _GAIN * self.hidden.weight.T, "hidden bias": self.hidden.bias}
        arrays = {name: each.detach().numpy() for name, each in (tensors | self.derived()).items()}
        return Model(arrays, self.vocabulary, penalties)

    def forward(
        self, pairs: Sequence[tuple[Parts, Parts]], penalties: Mapping[str, float]
    ) -> Tensor:
        """Each pair's score."""
        graphs = [parts for pair in pairs for parts in sorted(pair, key=lambda each: each.content)]
        vectors, worth, cost = self._nodes(graphs)
        model, derived = self.export(penalties), self.derived()
        starts = np.cumsum([0, *(len(parts.nodes) for parts in graphs)])
        sides = [
            model.linked(parts, own.numpy(), gained.tolist(), lost.tolist())
            for parts, own, gained, lost in zip(
                graphs,
                *(each.detach().split(np.diff(starts).tolist()) for each in (vectors, worth, cost)),
                strict=True,
            )
        ]
        layout = _Layout(sides, starts.tolist(), model)
        one, other, factor = layout.paired_nodes
        position = (vectors[one] * vectors[other]).sum(1).clamp(0, 1 - 1e-6) * (len(KNOTS) - 1)
        below, curve = position.long(), derived["curve"]
        paired = curve[below].lerp(curve[below + 1], position - below) * factor
        shares = torch.zeros_like(worth).index_add(0, torch.cat([one, other]), paired.repeat(2))
        source, target, role, partner_role, opposite, same, has_partner = layout.links
        link_weights = derived["link"][role] * (worth[source] * worth[target]).sqrt()
        likeness = derived["likeness"][opposite, role, partner_role].where(same == 0, 1)
        link_shares = has_partner * likeness * (shares[source] + shares[target]) / 2

        def by_pair(of_nodes: Tensor, of_links: Tensor) -> Tensor:
            owners = torch.cat([layout.owners, layout.owners[source]])
            return torch.zeros(len(pairs)).index_add(0, owners, torch.cat([of_nodes, of_links]))

        earned = by_pair(shares * worth, link_shares * link_weights)
        scores = earned / (earned + by_pair((1 - shares) * cost, (1 - link_shares) * link_weights))
        for name, rate in penalties.items():
            strengths = [faults[name].strength if name in faults else 0 for faults in layout.faults]
            scores = scores - rate * torch.tensor(strengths) * (scores - SPARED).relu()
        return scores

    def _nodes(self, graphs: Sequence[Parts]) -> tuple[Tensor, Tensor, Tensor]:
        nodes = [node for parts in graphs for node in parts.nodes]
        labels, rows = np.unique([node.label for node in nodes], return_inverse=True)
        centred = torch.tensor(np.array([self.vectors[label] for label in labels])) - self.mean
        centred = nn.functional.dropout(centred, DROPOUT, self.training)
        projected = nn.functional.normalize(centred + centred @ self.down @ self.up)
        rarities = torch.tensor([[self.vocabulary.rarity(label)] for label in labels])
        logs = (self.hidden(_GAIN * centred).tanh() @ self.output + rarities * self.rarity)[rows]
        logs = logs + self.kind[[KINDS[node.kind] for node in nodes]]
        worth, surcharge = (logs + self.role[[*map(self.vocabulary.role_of, nodes)]]).exp().T
        return projected[rows], worth, worth * surcharge


class _Layout:
    """A batch's pairings, as indices into the list of all its nodes."""

    def __init__(self, sides: Sequence[Side], starts: Sequence[int], model: Model) -> None:
        self.faults = []
        nodes: list[tuple[int, int, float]] = []
        links: list[tuple[int, ...]] = []
        for a, b, at_a, at_b in zip(
            sides[::2], sides[1::2], starts[::2], starts[1::2], strict=False
        ):
            pairing = pair_parts(a, b, model)
            self.faults.append(find_faults(a.parts, b.parts, pairing))
            partners = {one: other for one, (other, _) in pairing.nodes.items()}
            for one, other in partners.items():
                stray = is_stray(a.parts.nodes[one], b.parts.nodes[other], partners)
                nodes.append((at_a + one, at_b + other, STRAY if stray else 1.0))
            mirrored = Pairing(*({y: (x, s) for x, (y, s) in each.items()} for each in pairing))
            links += _links(a, b, pairing, at_a) + _links(b, a, mirrored, at_b)
        self.paired_nodes = [torch.tensor(column) for column in zip(*nodes, strict=True)]
        self.links = torch.tensor(links, dtype=torch.long).reshape(-1, 7).T
        self.owners = torch.tensor([at // 2 for at, s in enumerate(sides) for _ in s.parts.nodes])


def _links(a: Side, b: Side, pairing: Pairing, start: int) -> list[tuple[int, ...]]:
    rows: list[tuple[int, ...]] = []
    for at, link in enumerate(a.parts.links):
        partner = (0, 0, 0, 0)
        if at in pairing.links:
            other = pairing.links[at][0]
            opposite = pairing.partner(link.source) != b.parts.links[other].source
            same = link.role == b.parts.links[other].role and not opposite
            partner = b.roles[other], opposite, same, 1
        rows.append((start + link.source, start + link.target, a.roles[at], *partner))
    return rows
