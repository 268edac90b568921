import numpy as np
import pytest
import torch
from transformers import T5Config, T5EncoderModel

from semlens.parsers.builtin.encoder import Encoder, Linear
from semlens.parsers.builtin.weights import pack
from training.parser import network
from training.parser.layout import T5_STATES, as_weights, encoder_tensors

RNG = np.random.default_rng(0)
PIECES = RNG.integers(1, 50, size=150)


@pytest.fixture(scope="module")
def t5():
    """A tiny T5 whose matrices already fit in six bits."""
    torch.manual_seed(0)
    config = T5Config(vocab_size=50, d_model=64, d_kv=16, d_ff=128, num_layers=2, num_heads=4)
    model = T5EncoderModel(config).eval().requires_grad_(False)
    for name, weight in model.named_parameters():
        if weight.ndim == 1 or "relative" in name:
            weight += torch.randn_like(weight) / 2
        else:
            levels = torch.randint_like(weight, -31, 32)
            levels[:, ::32] = 31  # so that each group takes the same step
            weight.copy_(levels * weight.std() / 18)
    return model


@pytest.fixture(scope="module")
def encoder(t5):
    return Encoder(as_weights(encoder_tensors(t5.state_dict()), {}, {}))


def test_it_computes_what_transformers_does(t5, encoder):
    theirs = t5(torch.tensor(PIECES[None])).last_hidden_state[0].numpy()
    assert np.abs(encoder.encode([PIECES])[0] * T5_STATES - theirs).max() < 0.01


def test_training_computes_the_same_whatever_the_padding(t5, encoder):
    groups = [PIECES[None, :30], np.stack([PIECES[:9], np.pad(PIECES[5:9], (0, 5))])]
    padded = network.encode(encoder_tensors(t5.state_dict()), groups)[1][1, :4].numpy()
    assert np.abs(encoder.encode([PIECES[5:9]])[0] - padded).max() < 0.05


def test_a_batch_changes_no_bit(encoder):
    together = encoder.encode([PIECES[:30], PIECES[:9], PIECES[5:7]])
    assert (together[1] == encoder.encode([PIECES[:9]])[0]).all()


@pytest.mark.parametrize("count", [1, 3, 40])
def test_a_product_is_the_same_for_any_number_of_rows(count):
    # All terms are positive and large, which is the worst case for an exact sum.
    linear = Linear(pack(1 + RNG.random((128, 2048), "f4") / 9))
    rows = 1 + RNG.random((64, 2048), "f4") / 9
    assert (linear(rows[:count]) == linear(rows)[:count]).all()
