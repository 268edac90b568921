"""T5 in numpy, which starts in a fraction of the time that importing torch takes.

A sentence's numbers never depend on its batch. Attention is worked out for each sentence apart,
and the products that a batch shares are exact: see `Linear`.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from semlens.parsers.builtin.weights import Packed, Weights

_EXACT_UP_TO = 2**24  # float32 holds every whole number below this
_EPSILON = 1e-6
_BUCKETS, _FAR = 32, 128  # T5's relative positions
_FEW_ROWS, _BLOCK = 4, 32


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
        whole = np.rint(rows / units)
        outputs, inputs = self.matrix.shape
        if 1 < len(rows) <= _FEW_ROWS and outputs % _BLOCK == 0:
            # For a few rows, BLAS spends longer on repacking the matrix than on multiplying.
            blocks = self.matrix.reshape(-1, 1, _BLOCK, inputs) @ whole[..., None]
            products = blocks.swapaxes(0, 1).reshape(len(rows), outputs)
        else:
            products = whole @ self.matrix.T
        products *= self.scales
        products *= units
        return products


class Memory:
    """What the decoder attends to for one sentence: its source, and the tokens written so far.

    Rival graphs share the tokens that they have in common. Each is a path of slots in `written`.
    """

    def __init__(self, source: np.ndarray, slots: int) -> None:
        layers, _, heads, _, size = source.shape
        self.source = source
        self.written = np.empty((layers, 2, heads, slots, size), np.float32)
        self.used = 0


# A sentence's memory, and for each rival graph its earlier slots and its newest token.
Step = tuple[Memory, Sequence[Sequence[int]], Sequence[int]]


class Network:
    def __init__(self, weights: Weights) -> None:
        self.embeddings, self.small = weights.matrices["embeddings"], weights.small
        self.linear = {n: Linear(m) for n, m in weights.matrices.items() if n != "embeddings"}
        self.layers = sum(name.endswith(".source") for name in self.linear)
        self.heads = self.small["encoder.positions"].shape[0]

    def encode(self, sources: Sequence[Sequence[int]]) -> list[np.ndarray]:
        """Each source's keys and values, by decoder layer."""
        parts = _slices([len(source) for source in sources])
        biases = []
        for source in sources:
            ahead = np.arange(len(source)) - np.arange(len(source))[:, None]
            buckets = _bucket(np.abs(ahead), _BUCKETS // 2) + (ahead > 0) * (_BUCKETS // 2)
            biases.append(self.small["encoder.positions"][:, buckets])
        states = self.embeddings.take(np.concatenate(sources)).values()
        for layer in range(self.layers):
            name = f"encoder.{layer}"
            queries, keys, values = self._by_head(self._normed(f"{name}.self", states), 3)
            attended = [
                _attend(queries[:, part], keys[:, part], values[:, part], bias)
                for part, bias in zip(parts, biases, strict=True)
            ]
            states += self.linear[f"{name}.self.out"](_joined(attended))
            states += self._feed_forward(name, states)
        states = self._norm("encoder", states)
        by_layer = [self.linear[f"decoder.{layer}.source"](states) for layer in range(self.layers)]
        return [np.array([self._by_head(kv[part], 2) for kv in by_layer]) for part in parts]

    def decode(self, steps: Sequence[Step]) -> list[np.ndarray]:
        """One more token for each rival graph, stored in the next free slots.

        Returns each sentence's states, whose products with the embeddings are the logits.
        """
        memories = [memory for memory, _, _ in steps]
        parts = _slices([len(tokens) for _, _, tokens in steps])
        biases = [self._path_bias(memory.used, paths) for memory, paths, _ in steps]
        states = self.embeddings.take([token for *_, tokens in steps for token in tokens]).values()
        for layer in range(self.layers):
            name = f"decoder.{layer}"
            projected = self._by_head(self._normed(f"{name}.self", states), 3)
            attended = []
            for memory, part, bias in zip(memories, parts, biases, strict=True):
                written = memory.written[layer, :, :, : bias.shape[2]]
                written[:, :, memory.used :] = projected[1:, :, part]
                attended.append(_attend(projected[0, :, part], written[0], written[1], bias))
            states += self.linear[f"{name}.self.out"](_joined(attended))
            (queries,) = self._by_head(self._normed(f"{name}.cross", states), 1)
            attended = [
                _attend(queries[:, part], memory.source[layer, 0], memory.source[layer, 1], 0)
                for memory, part in zip(memories, parts, strict=True)
            ]
            states += self.linear[f"{name}.cross.out"](_joined(attended))
            states += self._feed_forward(name, states)
        for memory, _, tokens in steps:
            memory.used += len(tokens)
        states = self._norm("decoder", states) * states.shape[1] ** -0.5
        return [states[part] for part in parts]

    def _path_bias(self, used: int, paths: Sequence[Sequence[int]]) -> np.ndarray:
        """Relative positions along each path. A rival's slots are out of sight."""
        bias = np.full((self.heads, len(paths), used + len(paths)), -np.inf, np.float32)
        behind = np.arange(len(paths[0]), -1, -1)
        along = self.small["decoder.positions"][:, _bucket(behind, _BUCKETS)]
        for row, path in enumerate(paths):
            bias[:, row, [*path, used + row]] = along
        return bias

    def _feed_forward(self, name: str, states: np.ndarray) -> np.ndarray:
        hidden = np.maximum(self._normed(f"{name}.feed", states), 0)
        return self.linear[f"{name}.feed.out"](hidden)

    def _norm(self, name: str, states: np.ndarray) -> np.ndarray:
        squares = (states * states).sum(axis=1, keepdims=True) / states.shape[1]
        return states / np.sqrt(squares + _EPSILON) * self.small[f"{name}.norm"]

    def _normed(self, name: str, states: np.ndarray) -> np.ndarray:
        return self.linear[name](self._norm(name, states))

    def _by_head(self, rows: np.ndarray, kinds: int) -> np.ndarray:
        """Indexed by kind (query, key or value), head, row and column."""
        return rows.reshape(len(rows), kinds, self.heads, -1).transpose(1, 2, 0, 3)


def _attend(
    queries: np.ndarray, keys: np.ndarray, values: np.ndarray, bias: np.ndarray | int
) -> np.ndarray:
    scores = queries @ keys.swapaxes(1, 2) + bias
    # Below this floor a share is too small to matter, and denormal floats are slow.
    shares = np.exp(np.maximum(scores - scores.max(axis=2, keepdims=True), -60))
    return (shares / shares.sum(axis=2, keepdims=True)) @ values


def _joined(attended: Sequence[np.ndarray]) -> np.ndarray:
    rows = np.concatenate(attended, axis=1).swapaxes(0, 1)
    return rows.reshape(len(rows), -1)


def _slices(lengths: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(lengths, initial=0))]


def _bucket(distances: np.ndarray, buckets: int) -> np.ndarray:
    """Near distances have a bucket each, and far ones share on a logarithmic scale."""
    near = buckets // 2
    far = near + np.log2(np.maximum(distances, near) / near) / np.log2(_FAR / near) * near
    return np.where(distances < near, distances, np.minimum(far.astype(int), buckets - 1))
