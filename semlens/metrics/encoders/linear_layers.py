"""Linear layers through oneDNN, which on AMD processors is far faster than torch's default."""

import platform

import torch


class _Linear(torch.nn.Linear):
    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        if not rows.is_cpu or torch.is_autocast_enabled("cpu") or torch.is_grad_enabled():
            return super().forward(rows)
        # The operator of torch's own compiler. Unlike the public ones, it copies no weights.
        return torch.ops.mkldnn._linear_pointwise(rows, self.weight, self.bias, "none", [], "")


def speed_up(network: torch.nn.Module) -> None:
    """The weights stay as they are, and so does the precision."""
    if torch.backends.mkldnn.is_available() and platform.machine() == "x86_64":
        for layer in network.modules():
            if type(layer) is torch.nn.Linear:
                layer.__class__ = _Linear
