"""The network's tensors: where they start, and how they are laid out in the file that ships."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor

from semlens.parsers.builtin.encoder import BUCKETS
from semlens.parsers.builtin.inputs import STYLES
from semlens.parsers.builtin.model import SCORER
from semlens.parsers.builtin.scorer import HEADS, NODE_LAYERS, SPAN_KINDS
from semlens.parsers.builtin.weights import Weights, pack

WIDTH, HIDDEN, PAIR_WIDTH = 256, 512, 128
T5_STATES = 0.2  # the root mean square of the encoder's last states


def encoder_tensors(t5: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """T5's encoder under our names. Projections of one input are stacked.

    Each feed-forward matrix has a row for each hidden unit. Two sentinels stand for the styles.
    """
    positions = t5["encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    tensors = {
        "embeddings": t5["shared.weight"][: max(STYLES.values()) + 1],
        "encoder.positions": positions.T,
        "encoder.norm": t5["encoder.final_layer_norm.weight"] / T5_STATES,
    }
    for layer in range(sum(name.endswith("wi.weight") for name in t5)):
        ours = f"encoder.{layer}"
        attention, feed = (f"encoder.block.{layer}.layer.{at}" for at in (0, 1))
        tensors |= {
            f"{ours}.self": torch.cat([t5[f"{attention}.SelfAttention.{p}.weight"] for p in "qkv"]),
            f"{ours}.self.norm": t5[f"{attention}.layer_norm.weight"],
            f"{ours}.self.out": t5[f"{attention}.SelfAttention.o.weight"],
            f"{ours}.feed": t5[f"{feed}.DenseReluDense.wi.weight"],
            f"{ours}.feed.norm": t5[f"{feed}.layer_norm.weight"],
            f"{ours}.feed.out": t5[f"{feed}.DenseReluDense.wo.weight"].T,
        }
    return {
        name: tensor.clone(memory_format=torch.contiguous_format)
        for name, tensor in tensors.items()
    }


def scorer_tensors(encoded: int, features: int, implied: int, roles: int) -> dict[str, Tensor]:
    """Fresh tensors for the scorer, given the encoder's width and the numbers of labels."""
    tensors = {"features": 0.05 * torch.randn(features, WIDTH)}
    tensors["features"][0] = 0

    def linear(name: str, inputs: int, outputs: int, gain: float = 1, bias: float = 0) -> None:
        tensors[name] = torch.randn(outputs, inputs) * gain * inputs**-0.5
        tensors[f"{name}.bias"] = torch.full((outputs,), float(bias))

    def feed_forward(name: str) -> None:
        linear(f"{name}.feed", WIDTH, HIDDEN)
        linear(f"{name}.feed.out", HIDDEN, WIDTH, 0.3)

    def layer(name: str, kinds_of_key: int) -> None:
        for part in ("queries", "keys", "values"):
            linear(f"{name}.{part}", WIDTH, WIDTH, 0.7)
        linear(f"{name}.out", WIDTH, WIDTH, 0.3)
        tensors[f"{name}.positions"] = _nearness().repeat(kinds_of_key, 1)
        feed_forward(name)

    linear("words", encoded, WIDTH)
    feed_forward("words")
    linear("options", WIDTH, WIDTH, 0.5)
    tensors["options.bias"] = torch.randn(WIDTH)  # lets a feature count whatever the context
    for name in ("ends", "goes on"):
        linear(name, WIDTH, SPAN_KINDS, 0.1)
    for name in ("taken", "nodes"):
        linear(name, WIDTH, WIDTH, 2)
    layer("decided", 1)
    linear("implied", WIDTH, HIDDEN)
    linear("implied.out", HIDDEN, implied, 0.3, bias=-7)
    for number in range(NODE_LAYERS):
        layer(f"nodes.{number}", 2)
    linear("heard", 2 * WIDTH, WIDTH, 0.3)
    for name in ("guess", "parents", "joined"):
        linear(name, WIDTH, 2 * PAIR_WIDTH, 0.5)
    for name in ("guess", "parents"):
        linear(f"{name}.top", WIDTH, 1, 0.3)
        tensors[f"{name}.positions"] = torch.cat([_nearness()[:, 2:3], torch.full((1, 1), -1.0)])
    linear("pairs", WIDTH, 4 * PAIR_WIDTH, 0.7)
    tensors["pairs.positions"] = 0.3 * torch.randn(BUCKETS, PAIR_WIDTH)
    linear("pairs.parent", PAIR_WIDTH, 1, 0.3)
    linear("pairs.roles", PAIR_WIDTH, roles, 0.5, bias=-6)
    return tensors


def _nearness() -> Tensor:
    """A bias by bucket and head that favours near words: more or less, and to either side."""
    distances = torch.arange(BUCKETS // 2).repeat(2)[:, None].float()
    ahead = (torch.arange(BUCKETS) >= BUCKETS // 2)[:, None]
    slopes = torch.tensor([1.5, 0.6, 0.3, 0.05, 0.7, 0.25, 0.7, 0.25])[:HEADS]
    sides = torch.tensor([0, 0, 0, 0, 1, 1, -1, -1])[:HEADS]
    wrong_side = (sides * torch.where(ahead, 1, -1) < 0) | ((sides != 0) & (distances == 0))
    return -slopes * distances - 3.0 * wrong_side


def as_weights(
    encoder: Mapping[str, Tensor], scorer: Mapping[str, Tensor], words: Mapping[str, Any]
) -> Weights:
    """The encoder's matrices at six bits, and the scorer's tensors at sixteen."""
    matrices, small = {}, {}
    for name, tensor in encoder.items():
        array = tensor.detach().numpy()
        if name.endswith(("norm", "positions")):
            small[name] = array
        else:
            matrices[name] = pack(np.ascontiguousarray(array.T) if "feed.out" in name else array)
    small |= {
        SCORER + name: tensor.detach().numpy().astype("f2") for name, tensor in scorer.items()
    }
    return Weights(matrices, small, words)
