"""How T5's tensors are laid out in the file that ships, in both directions."""

from collections.abc import Iterable, Mapping

import numpy as np
import torch

from semlens.parsers.builtin.weights import Packed, Weights, pack

_POSITIONS = "block.0.layer.0.SelfAttention.relative_attention_bias"


def _names(t5: Iterable[str]) -> tuple[dict[str, list[str]], dict[str, str]]:
    """T5's names by ours, for matrices and for norms. Projections of one input are stacked."""
    matrices, norms = {}, {}
    for stack in ("encoder", "decoder"):
        norms[f"{stack}.norm"] = f"{stack}.final_layer_norm.weight"
        sublayers = [("self", "SelfAttention", "q k v", "o")]
        sublayers += [("cross", "EncDecAttention", "q", "o")] * (stack == "decoder")
        sublayers += [("feed", "DenseReluDense", "wi", "wo")]
        for layer in range(len({key.split(".")[2] for key in t5 if f"{stack}.block" in key})):
            for at, (kind, module, inputs, output) in enumerate(sublayers):
                name, theirs = f"{stack}.{layer}.{kind}", f"{stack}.block.{layer}.layer.{at}"
                norms[f"{name}.norm"] = f"{theirs}.layer_norm.weight"
                stacked = {name: inputs, f"{name}.out": output}
                if kind == "cross":
                    stacked[f"{stack}.{layer}.source"] = "k v"
                for ours, parts in stacked.items():
                    matrices[ours] = [f"{theirs}.{module}.{part}.weight" for part in parts.split()]
    return matrices, norms


def convert(
    t5: Mapping[str, torch.Tensor], embeddings: torch.Tensor
) -> tuple[dict[str, Packed], dict[str, np.ndarray]]:
    """T5's tensors under the names that `Network` reads."""
    stacked, norms = _names(t5)
    matrices = {"embeddings": pack(embeddings.numpy())}
    for ours, parts in stacked.items():
        matrices[ours] = pack(np.vstack([t5[part].numpy() for part in parts]))
    small = {ours: t5[theirs].numpy() for ours, theirs in norms.items()}
    for stack in ("encoder", "decoder"):
        small[f"{stack}.positions"] = t5[f"{stack}.{_POSITIONS}.weight"].numpy().T
    return matrices, small


def restore(weights: Weights, t5: Mapping[str, torch.Tensor]) -> None:
    """Overwrite T5's tensors, except its embeddings, with those of an exported file."""
    stacked, norms = _names(t5)
    arrays = {theirs: weights.small[ours] for ours, theirs in norms.items()}
    for ours, parts in stacked.items():
        arrays |= zip(parts, np.vsplit(weights.matrices[ours].values(), len(parts)), strict=True)
    for stack in ("encoder", "decoder"):
        arrays[f"{stack}.{_POSITIONS}.weight"] = weights.small[f"{stack}.positions"].T
    for name, array in arrays.items():
        t5[name].copy_(torch.tensor(array))
