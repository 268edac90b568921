"""T5's feed-forward layer for a CPU, skipping the units that its ReLU has set to zero.

About one unit in twenty is active, and five of the layer's six products need only those.
"""

import warnings
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")


def feed_forward(rows: Tensor, into: Tensor, out: Tensor) -> Tensor:
    """`relu(rows @ into.T) @ out`."""
    return _FeedForward.apply(rows, into, out)


class _FeedForward(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, into: Tensor, out: Tensor) -> Tensor:
        hidden = rows.detach().numpy() @ into.detach().numpy().T
        active = np.flatnonzero(hidden > 0)
        values = torch.from_numpy(hidden.ravel()[active])
        row, unit = map(torch.from_numpy, np.divmod(active, len(into)))
        context.save_for_backward(rows, into, out, values, row, unit)
        return _product(row, unit, values, out, len(rows))

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        rows, into, out, values, row, unit = context.saved_tensors
        after = gradients[0].contiguous()
        starts = torch.searchsorted(row, torch.arange(len(rows) + 1))
        shape = len(rows), len(into)
        pattern = torch.sparse_csr_tensor(starts, unit, values, shape, check_invariants=False)
        hidden = torch.sparse.sampled_addmm(pattern, after, out.T, beta=0).values()
        order = torch.from_numpy(np.argsort(unit.numpy().astype("i2"), kind="stable"))
        by_unit = unit[order], row[order]
        return (
            _product(row, unit, hidden, into, len(rows)),
            _product(*by_unit, hidden[order], rows, len(into)),
            _product(*by_unit, values[order], after, len(into)),
        )


def _product(row: Tensor, column: Tensor, values: Tensor, dense: Tensor, height: int) -> Tensor:
    """A sparse matrix, listed by rising row, times a dense one."""
    starts = torch.searchsorted(row, torch.arange(height))
    return embedding_bag(column, dense.detach(), starts, mode="sum", per_sample_weights=values)
