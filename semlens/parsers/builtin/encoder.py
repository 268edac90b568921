"""T5's encoder in numpy, which starts in a fraction of the time that importing torch takes.

A sentence's numbers never depend on its batch. Attention is worked out for each sentence apart,
and the products that a batch shares are exact: see `Linear`.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from semlens.parsers.builtin.weights import Packed, Weights

BUCKETS = 32  # T5's relative positions
_FAR = 128
_EXACT_UP_TO = 2**24  # float32 holds every whole number below this
_EPSILON = 1e-6


class Linear:
    """A matrix product that comes out the same in whichever order BLAS adds its terms.

    The weights are whole numbers. Each input is rounded to whole numbers too, at a length
    that keeps every partial sum exact in float32 (by the Cauchy-Schwarz inequality).
    """

    def __init__(self, packed: Packed) -> None:
        self.matrix, self.scales = packed.whole_numbers(), packed.scales
        longest_row = np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix, dtype="f8").max())
        self.input_length = int(_EXACT_UP_TO / longest_row - np.sqrt(self.matrix.shape[1]))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        units = np.sqrt((rows * rows).sum(axis=1, keepdims=True) + _EPSILON) / self.input_length
        products = np.rint(rows / units) @ self.matrix.T
        products *= self.scales
        products *= units
        return products


class Encoder:
    def __init__(self, weights: Weights) -> None:
        self.embeddings, self.small = weights.matrices["embeddings"], weights.small
        self.linear = {n: Linear(m) for n, m in weights.matrices.items() if n != "embeddings"}
        self.layers = sum(name.endswith(".feed") for name in self.linear)
        self.heads = self.small["encoder.positions"].shape[0]

    def encode(self, sentences: Sequence[np.ndarray]) -> list[np.ndarray]:
        """A state for each piece of each sentence."""
        parts = [slice(*ends) for ends in pairwise(accumulate(map(len, sentences), initial=0))]
        places = (np.arange(len(pieces)) for pieces in sentences)
        biases = [self.small["encoder.positions"][:, buckets(each, each)] for each in places]
        states = self.embeddings.take(np.concatenate(sentences)).values()
        for layer in range(self.layers):
            name = f"encoder.{layer}"
            projected = self._normed(f"{name}.self", states)
            by_head = projected.reshape(len(states), 3, self.heads, -1).transpose(1, 2, 0, 3)
            attended = [
                _attend(by_head[:, :, part], bias) for part, bias in zip(parts, biases, strict=True)
            ]
            joined = np.concatenate(attended, axis=1).swapaxes(0, 1).reshape(len(states), -1)
            states += self.linear[f"{name}.self.out"](joined)
            hidden = np.maximum(self._normed(f"{name}.feed", states), 0)
            states += self.linear[f"{name}.feed.out"](hidden)
        states = normalised(states) * self.small["encoder.norm"]
        return [states[part] for part in parts]

    def _normed(self, name: str, states: np.ndarray) -> np.ndarray:
        return self.linear[name](normalised(states) * self.small[f"{name}.norm"])


def buckets(places: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How far each of the others lies ahead of each place, or behind it, as one of `BUCKETS`.

    Near distances have a bucket each, and far ones share on a logarithmic scale.
    """
    ahead = others[..., None, :] - places[..., :, None]
    distances, near, half = np.abs(ahead), BUCKETS // 4, BUCKETS // 2
    far = near + np.log2(np.maximum(distances, near) / near) / np.log2(_FAR / near) * near
    bucket = np.where(distances < near, distances, np.minimum(far.astype(int), half - 1))
    return bucket + (ahead > 0) * half


def normalised(states: np.ndarray) -> np.ndarray:
    """Each row at a mean square of 1."""
    squares = (states * states).sum(axis=-1, keepdims=True) / states.shape[-1]
    return states / np.sqrt(squares + _EPSILON)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Shares along the last axis."""
    # Below this floor a share is too small to matter, and denormal floats are slow.
    shares = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -60))
    return shares / shares.sum(axis=-1, keepdims=True)


def _attend(projected: np.ndarray, bias: np.ndarray) -> np.ndarray:
    queries, keys, values = projected
    return softmax(queries @ keys.swapaxes(1, 2) + bias) @ values
