import torch

from semlens.metrics.encoders.linear_layers import speed_up


def test_a_network_gives_what_it_gave():
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(40, 24), torch.nn.Linear(24, 8, bias=False))
    rows = torch.randn(3, 40, 5).mT  # not contiguous
    with torch.inference_mode():
        before = network(rows)
        speed_up(network)
        torch.testing.assert_close(network(rows), before)
