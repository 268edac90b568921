"""Linear layers through oneDNN, which on AMD processors is far faster than torch's default."""

import platform

import torch


class _Linear(torch.nn.Linear):
    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        if torch.is_autocast_enabled("cpu") or torch.is_grad_enabled():
            return super().forward(rows)
        return _product(rows, self.weight, self.bias)


def speed_up(network: torch.nn.Module) -> None:
    """Swap a network's linear layers, if they are on a CPU with oneDNN. The precision stays."""
    if platform.machine() == "x86_64" and _operator_works():
        for layer in network.modules():
            if type(layer) is torch.nn.Linear and layer.weight.is_cpu:
                layer.__class__ = _Linear


def _product(rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    # The operator of torch's own compiler. Unlike the public ones, it copies no weights.
    return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")


def _operator_works() -> bool:
    """Whether this torch has the operator, which is private and may go or change."""
    rows, weight = torch.arange(6.0).reshape(2, 3), torch.arange(12.0).reshape(4, 3)
    try:
        return torch.equal(_product(rows, weight, torch.ones(4)), rows @ weight.T + 1)
    except (AttributeError, RuntimeError, TypeError):
        return False
