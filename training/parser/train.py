"""Train the built-in parser: `python -m training.parser.train`. Run it again to resume.

Workers of one thread each update shared weights without locks (Hogwild). Unlike threads that
wait for each other, they lose nothing when another program takes a core. Two runs therefore
differ a little, unless there is only one worker.
"""

import argparse
import multiprocessing
import random
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from functools import partial
from pathlib import Path
from statistics import mean
from typing import ClassVar, NamedTuple

import torch

from semlens.parsers.builtin.weights import read_weights
from training.parser import corpus, model
from training.parser.batches import Batch, Data, batches, pad
from training.parser.layout import restore

RUN = Path("training/runs/parser")
RATE = 4e-3  # relative to each tensor's size, since T5's weights differ widely in scale
WARM_UP = 60
REPORT_EVERY, SAVE_EVERY, DEV_EVERY = 20, 100, 500


class Stage(NamedTuple):
    last_step: int
    final_rate: float  # as a share of RATE, reached in a straight line
    shares: dict[str, float]  # how often a source's example is drawn in one pass


_BROAD = {
    "sts": 1,
    "sick": 0.3,
    "para": 0.5,
    "prince": 1.5,
    "massive": 0.6,
    "qald": 1,
    "written": 1.5,
}
_CAREFUL = {
    "sts": 0.6,
    "sick": 0.15,
    "para": 0.35,
    "prince": 2,
    "massive": 0.4,
    "qald": 0.7,
    "written": 2,
}
STAGES = (Stage(300, 1.0, _BROAD), Stage(950, 0.42, _BROAD), Stage(1500, 0.01, _CAREFUL))


def rate_at(step: int) -> float:
    first, rate = 0, 1.0
    for stage in STAGES:
        if step <= stage.last_step:
            rate += (stage.final_rate - rate) * (step - first) / (stage.last_step - first)
            break
        first, rate = stage.last_step, stage.final_rate
    return RATE * rate * min(1, step / WARM_UP)


class Learner:
    """The model and its optimiser, in memory that forked workers share."""

    current: ClassVar["Learner"]

    def __init__(self, common: Sequence[int], latest: Path, start: Path | None) -> None:
        self.common, self.latest, self.step = torch.tensor(common), latest, 0
        self.parser = model.Parser().train()
        self.weights = [weight for weight in self.parser.parameters() if weight.requires_grad]
        groups = [
            {"params": [weight], "scale": float(weight.detach().square().mean().sqrt())}
            for weight in self.weights
        ]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
        if latest.exists():
            saved = torch.load(latest)
            self.parser.load_state_dict(saved["parser"])
            self.optimiser.load_state_dict(saved["optimiser"])
            self.step = saved["step"]
        elif start:
            exported = read_weights(start)
            restore(exported, self.parser.t5.state_dict())
            markers = exported.matrices["embeddings"].take(slice(model.WORDS, None)).values()
            self.parser.markers.data.copy_(torch.from_numpy(markers))
        for weight in self.weights:
            state = self.optimiser.state[weight]
            for name in ("exp_avg", "exp_avg_sq"):
                state.setdefault(name, torch.zeros_like(weight)).share_memory_()
            state.setdefault("step", torch.zeros(())).share_memory_()
            weight.share_memory_()

    def loss(self, step_batches: Sequence[Batch]) -> torch.Tensor:
        """The mean over target tokens."""
        with torch.autocast("cpu", torch.bfloat16):
            total = sum(
                self.parser.loss(torch.from_numpy(source), torch.from_numpy(target), self.common)
                for source, target in step_batches
            )
        return total / sum(int((target != model.PAD).sum()) for _, target in step_batches)

    def dev_losses(self, dev: Data) -> dict[str, float]:
        losses = {}
        self.parser.eval()
        for source in sorted({source for source, _ in dev.examples}):
            pairs = [dev.encode(*example) for example in dev.examples if example[0] == source]
            pairs.sort(key=lambda pair: len(pair[1]))
            groups = [pairs[start : start + 16] for start in range(0, len(pairs), 16)]
            padded = [
                pad(g, [max(len(pair[side]) for pair in g) for side in (0, 1)]) for g in groups
            ]
            with torch.no_grad():
                losses[source] = round(float(self.loss(padded)), 4)
        self.parser.train()
        return losses

    def save(self) -> None:
        state = {"parser": self.parser.state_dict(), "optimiser": self.optimiser.state_dict()}
        unfinished = self.latest.with_suffix(".part")
        torch.save({**state, "step": self.step}, unfinished)
        unfinished.replace(self.latest)


def learn(step: int, step_batches: Sequence[Batch]) -> float:
    """One update, in a worker."""
    learner = Learner.current
    torch.manual_seed(step)
    loss = learner.loss(step_batches)
    loss.backward()
    torch.nn.utils.clip_grad_norm_(learner.weights, 1.0, foreach=True)
    for group in learner.optimiser.param_groups:
        group["lr"] = rate_at(step) * group["scale"]
    learner.optimiser.step()
    learner.optimiser.zero_grad()
    return float(loss.detach())


def train(folder: Path, workers: int, start: Path | None = None) -> None:
    report = partial(print, flush=True)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    data, dev = map(Data, corpus.load_splits())
    learner = Learner.current = Learner(data.common_pieces(), folder / "latest.pt", start)
    started, seen, losses = time.time(), 0, []
    running: set[Future[float]] = set()
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        for stage in STAGES:
            stream = batches(data.draw(stage.shares, random.Random(learner.step)))
            while learner.step < stage.last_step:
                step = learner.step = learner.step + 1
                pair = [next(stream), next(stream)]  # two lengths in each update
                seen += sum(len(source) for source, _ in pair)
                running.add(pool.submit(learn, step, pair))
                while len(running) > (0 if step == stage.last_step else workers):
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    losses += [future.result() for future in done]
                if step % REPORT_EVERY == 0 and losses:
                    seconds = time.time() - started
                    report(f"step {step} loss {mean(losses):.3f} examples {seen} {seconds:.0f}s")
                    losses.clear()
                if step % SAVE_EVERY == 0 or step == stage.last_step:
                    learner.save()
                if step % DEV_EVERY == 0 or step == stage.last_step:
                    report(f"step {step} dev {learner.dev_losses(dev)}")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--folder", type=Path, default=RUN)
    options.add_argument("--workers", type=int, default=2)
    options.add_argument("--start", type=Path, help="exported weights to go on from, not T5's")
    arguments = options.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    train(arguments.folder, arguments.workers, arguments.start)
