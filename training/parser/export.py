"""Turn a checkpoint into the file that ships: `python -m training.parser.export`."""

import argparse
from dataclasses import asdict
from pathlib import Path

import torch

from semlens.parsers.builtin import WEIGHTS
from semlens.parsers.builtin.weights import Weights, write_weights
from training.parser import corpus, model
from training.parser.batches import Data
from training.parser.layout import convert
from training.parser.lexicon import learn_lexicon
from training.parser.train import RUN


def export(checkpoint: Path, target: Path) -> None:
    saved = torch.load(checkpoint, mmap=True)
    t5 = {name.removeprefix("t5."): tensor for name, tensor in saved["parser"].items()}
    embeddings = torch.cat([t5["shared.weight"][: model.WORDS], t5["markers"]])
    data = Data(corpus.load_splits()[0])
    words = {
        "tokenizer": data.tokenizer.to_str(),
        "markers": model.MARKER_IDS,
        "style": model.MARKER_IDS[model.GOLD],
        "lexicon": asdict(learn_lexicon([example for _, example in data.examples])),
    }
    write_weights(Weights(*convert(t5, embeddings), words), target)
    print(f"step {saved['step']}: {target}, {target.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--checkpoint", type=Path, default=RUN / "latest.pt")
    options.add_argument("--to", type=Path, default=WEIGHTS)
    arguments = options.parse_args()
    export(arguments.checkpoint, arguments.to)
