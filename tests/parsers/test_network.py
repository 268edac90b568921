import numpy as np
import pytest
import torch
from transformers import T5Config, T5Model

from semlens.parsers.builtin.network import Linear, Memory, Network
from semlens.parsers.builtin.weights import Weights, pack
from training.parser.layout import convert

RNG = np.random.default_rng(0)
SOURCE, TARGET = RNG.integers(50, size=150).tolist(), RNG.integers(50, size=40).tolist()


@pytest.fixture(scope="module")
def t5():
    """A tiny T5 whose matrices already fit in six bits."""
    torch.manual_seed(0)
    config = T5Config(vocab_size=50, d_model=64, d_kv=16, d_ff=128, num_layers=2, num_heads=4)
    model = T5Model(config).eval().requires_grad_(False)
    for name, weight in model.named_parameters():
        if weight.ndim == 1 or "relative" in name:
            weight += torch.randn_like(weight) / 2
        else:
            levels = torch.randint_like(weight, -31, 32)
            levels[:, ::32] = 31  # so that each group takes the same step
            weight.copy_(levels * weight.std() / 18)
    return model


@pytest.fixture(scope="module")
def network(t5):
    return Network(Weights(*convert(t5.state_dict(), t5.shared.weight), {}))


def decoded(network, source, tokens):
    memory = Memory(source, len(tokens))
    steps = ([(memory, [range(at)], [token])] for at, token in enumerate(tokens))
    return np.vstack([network.decode(step)[0] for step in steps])


def test_it_computes_what_transformers_does(t5, network):
    theirs = t5(torch.tensor([SOURCE]), decoder_input_ids=torch.tensor([TARGET]))
    ours = decoded(network, network.encode([SOURCE])[0], TARGET) * 64**0.5
    assert np.abs(ours - theirs.last_hidden_state[0].numpy()).max() < 0.01


def test_rivals_do_not_see_each_other(network):
    (source,) = network.encode([SOURCE[:9]])
    memory = Memory(source, 5)
    network.decode([(memory, [[]], [0])])
    network.decode([(memory, [[0], [0]], [7, 8])])
    (states,) = network.decode([(memory, [[0, 1], [0, 2]], [9, 9])])
    assert np.allclose(states[1], decoded(network, source, [0, 8, 9])[-1], atol=1e-3)


def test_a_batch_changes_no_bit(network):
    sources = network.encode([SOURCE[:30], SOURCE[:9], SOURCE[5:7]])
    together = network.decode([(Memory(source, 1), [[]], [3]) for source in sources])
    assert (together[1] == decoded(network, network.encode([SOURCE[:9]])[0], [3])).all()


@pytest.mark.parametrize("count", [1, 3, 40])
def test_a_product_is_the_same_for_any_number_of_rows(count):
    # All terms are positive and large, which is the worst case for an exact sum.
    linear = Linear(pack(1 + RNG.random((128, 2048), "f4") / 9))
    rows = 1 + RNG.random((64, 2048), "f4") / 9
    assert (linear(rows[:count]) == linear(rows)[:count]).all()
