"""Train the built-in parser: `python -m training.parser.train`. Run it again to resume."""

import argparse
import gc
import json
import random
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor
from transformers import T5EncoderModel

from semlens.parsers.builtin.options import SLOTS
from training.parser import corpus, layout, network
from training.parser.batches import Data, batches
from training.parser.corpus import Example
from training.parser.network import Batch
from training.parser.variants import make_variants

RUN = Path("training/runs/parser")
STEPS, WARM_UP = 3500, 60
GROUPS = 3  # of different lengths, in each step
DECAY_FROM, CAREFUL_FROM = 0.4, 0.85  # as shares of the steps
ENCODER_RATE = 3e-3  # relative to each tensor's size, since T5's weights differ widely in scale
MATRIX_RATE, VECTOR_RATE, FEATURE_RATE = 1e-3, 6e-3, 1e-2
FROZEN = ("embeddings", "encoder.0.", "encoder.1.", "encoder.positions")
REPORT_EVERY, SAVE_EVERY = 50, 100

# How often a source's example is drawn in one pass, and how many variants a pass has.
BROAD = {"sts": 1, "sick": 0.35, "para": 0.9, "prince": 2, "massive": 0.6, "qald": 1, "written": 2}
BROAD["variant"] = 10_000
CAREFUL = {"sts": 0.5, "sick": 0.1, "para": 0.4, "prince": 3, "massive": 0.4, "qald": 0.7}
CAREFUL |= {"written": 2, "variant": 6_000}


Shares = Mapping[str, float]


class Learner:
    """The network and its optimisers."""

    def __init__(self, data: Data) -> None:
        self.slots, self.step = [len(data.implied[slot]) for slot in SLOTS], 0
        self.encoder = layout.encoder_tensors(
            T5EncoderModel.from_pretrained(network.BASE).state_dict()
        )
        sizes = self.encoder["embeddings"].shape[1], len(data.features), sum(self.slots)
        self.top = layout.scorer_tensors(*sizes, len(data.roles))
        self.scorer = network.TorchScorer(self.top)
        rates = [
            (tensor, ENCODER_RATE * float(tensor.square().mean().sqrt()))
            for name, tensor in self.encoder.items()
            if not name.startswith(FROZEN)
        ]
        rates += [
            (tensor, VECTOR_RATE if name.endswith(("bias", "positions")) else MATRIX_RATE)
            for name, tensor in self.top.items()
            if name != "features"
        ]
        self.dense = [tensor.requires_grad_() for tensor, _ in rates]
        groups = [{"params": [tensor], "peak": rate} for tensor, rate in rates]
        features = {"params": [self.top["features"].requires_grad_()], "peak": FEATURE_RATE}
        self.optimisers = (
            torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-12, weight_decay=0, fused=True),
            torch.optim.SparseAdam([features], betas=(0.5, 0.98), eps=1e-9),
        )

    def losses(self, groups: Sequence[Batch]) -> Tensor:
        """Each kind of loss, for each word."""
        encoded = network.encode(self.encoder, [group.pieces for group in groups])
        each = [
            network.losses(self.scorer, *pair, self.slots)
            for pair in zip(groups, encoded, strict=True)
        ]
        return torch.stack(each).sum(0) / sum(int(group.lengths.sum()) for group in groups)

    def learn(self, groups: Sequence[Batch], steps: int) -> Tensor:
        self.step += 1
        torch.manual_seed(self.step)
        losses = self.losses(groups)
        losses.sum().backward()
        share = min(self.step / WARM_UP, 1, (1 - (self.step - 1) / steps) / (1 - DECAY_FROM))
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = share * group["peak"]
            optimiser.step()
            optimiser.zero_grad()
        return losses.detach()

    def save(self, path: Path) -> None:
        optimisers = [optimiser.state_dict() for optimiser in self.optimisers]
        state = {"encoder": self.encoder, "scorer": self.top, "optimisers": optimisers}
        unfinished = path.with_suffix(".part")
        torch.save({**state, "step": self.step}, unfinished)
        unfinished.replace(path)

    def load(self, path: Path) -> None:
        saved = torch.load(path)
        for ours, theirs in ((self.encoder, saved["encoder"]), (self.top, saved["scorer"])):
            for name, tensor in ours.items():
                tensor.data.copy_(theirs[name])
        for optimiser, state in zip(self.optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        self.step = saved["step"]


def stream(data: Data, variants: Iterator[Example], shares: Shares, seed: int) -> Iterator[Batch]:
    rng = random.Random(seed)
    return batches(data.draw(shares, variants, rng), rng)


def unseen_variants(
    train: Sequence[Example], dev: Sequence[Example], seed: int
) -> Iterator[Example]:
    held_out = corpus.HeldOut([*corpus.test_sentences(), *(each.sentence for each in dev)])
    variants = make_variants(train, random.Random(seed))
    return (variant for variant in variants if variant.sentence not in held_out)


def train(
    data: Data, examples: tuple[list[Example], list[Example]], folder: Path, steps: int
) -> None:
    """Run the steps that the folder's checkpoint has not had yet."""
    torch.manual_seed(0)
    learner, latest = Learner(data), folder / "latest.pt"
    if latest.exists():
        learner.load(latest)
    (folder / "words.json").write_text(json.dumps(data.words()), "utf-8")
    variants = unseen_variants(*examples, learner.step)
    started, seen, losses = time.time(), 0, []
    for shares, last in ((BROAD, round(CAREFUL_FROM * steps)), (CAREFUL, steps)):
        groups = stream(data, variants, shares, learner.step)
        while learner.step < last:
            step = list(islice(groups, GROUPS))
            losses.append(learner.learn(step, steps))
            seen += sum(len(group.pieces) for group in step)
            if learner.step % REPORT_EVERY == 0:
                means = " ".join(f"{loss:.3f}" for loss in torch.stack(losses).mean(0))
                seconds = time.time() - started
                print(
                    f"step {learner.step}: {means}, {seen} sentences, {seconds:.0f} s", flush=True
                )
                losses.clear()
            if learner.step % SAVE_EVERY == 0 or learner.step == last:
                learner.save(latest)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--folder", type=Path, default=RUN)
    options.add_argument("--steps", type=int, default=STEPS)
    arguments = options.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    gc.disable()  # it would go through millions of lasting objects again and again
    splits = corpus.load_splits()
    train(Data(splits[0]), splits, arguments.folder, arguments.steps)
