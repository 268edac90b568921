"""The built-in parser's file: matrices at six bits a weight, and its word lists.

A weight is a level from -32 to 31, times a whole step from 1 to 15 that a group of 32 shares,
times the scale of its row. Each row is thus whole numbers times one scale.
"""

import hashlib
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file, save

_GROUP, _LARGEST_STEP, _ZERO_LEVEL = 32, 15, 32


class Packed(NamedTuple):
    """Three planes of bytes. Each holds a quarter of the columns, and two bits of the fourth."""

    planes: np.ndarray
    steps: np.ndarray
    scales: np.ndarray

    def take(self, rows: Any) -> "Packed":
        return Packed(self.planes[:, rows], self.steps[rows], self.scales[rows])

    def whole_numbers(self) -> np.ndarray:
        """The matrix before its scales, as float32."""
        a, b, c = self.planes
        levels = np.hstack([a & 63, b & 63, c & 63, a >> 6 | b >> 6 << 2 | c >> 6 << 4])
        groups = (levels.view(np.int8) - _ZERO_LEVEL).reshape(*self.steps.shape, _GROUP)
        return (groups * self.steps[..., None].astype(np.float32)).reshape(levels.shape)

    def values(self) -> np.ndarray:
        return self.whole_numbers() * self.scales[:, None]


def pack(matrix: np.ndarray) -> Packed:
    """The nearest matrix that six bits can hold. Its width must be a multiple of 32."""
    scales = np.abs(matrix).max(axis=1).clip(1e-12) / (_LARGEST_STEP * (_ZERO_LEVEL - 1))
    groups = (matrix / scales[:, None]).reshape(len(matrix), -1, _GROUP)

    def levels(steps: np.ndarray) -> np.ndarray:
        return np.rint(groups / steps).clip(-_ZERO_LEVEL, _ZERO_LEVEL - 1)

    def error(steps: np.ndarray) -> np.ndarray:
        return np.square(levels(steps) * steps - groups).sum(axis=2, keepdims=True)

    # A step that clips the largest weight a little often suits the other 31 better.
    fitting = np.ceil(np.abs(groups).max(axis=2, keepdims=True) / (_ZERO_LEVEL - 1))
    safe, finer = fitting.clip(1, _LARGEST_STEP), (fitting - 1).clip(1, _LARGEST_STEP)
    steps = np.where(error(finer) < error(safe), finer, safe)
    *quarters, last = np.hsplit((levels(steps) + _ZERO_LEVEL).astype("u1").reshape(matrix.shape), 4)
    planes = [quarter | (last >> 2 * at & 3) << 6 for at, quarter in enumerate(quarters)]
    return Packed(np.stack(planes), steps[..., 0].astype("u1"), scales.astype("f4"))


class Weights(NamedTuple):
    """`small` holds the tensors kept at full precision, and `words` anything that JSON can."""

    matrices: Mapping[str, Packed]
    small: Mapping[str, np.ndarray]
    words: Mapping[str, Any]


def write_weights(weights: Weights, path: Path) -> None:
    tensors = {f"small/{name}": tensor for name, tensor in weights.small.items()}
    for name, packed in weights.matrices.items():
        tensors |= {f"{part}/{name}": tensor for part, tensor in packed._asdict().items()}
    tensors["words"] = np.frombuffer(zlib.compress(json.dumps(weights.words).encode(), 9), "u1")
    tensors = {name: np.ascontiguousarray(tensors[name]) for name in sorted(tensors)}
    digest = hashlib.sha256(b"".join(tensor.tobytes() for tensor in tensors.values()))
    path.write_bytes(save(tensors, metadata={"digest": digest.hexdigest()[:8]}))


def read_weights(path: Path) -> Weights:
    tensors = load_file(path)

    def names(part: str) -> list[str]:
        return [name.removeprefix(part) for name in tensors if name.startswith(part)]

    return Weights(
        {n: Packed(*(tensors[f"{part}/{n}"] for part in Packed._fields)) for n in names("planes/")},
        {name: tensors[f"small/{name}"] for name in names("small/")},
        json.loads(zlib.decompress(tensors["words"].tobytes())),
    )
