"""Turn a checkpoint into the file that ships: `python -m training.parser.export`."""

import argparse
import json
from pathlib import Path

import torch

from semlens.parsers.builtin import WEIGHTS
from semlens.parsers.builtin.weights import write_weights
from training.parser.layout import as_weights
from training.parser.train import RUN


def export(folder: Path, target: Path) -> None:
    saved = torch.load(folder / "latest.pt", mmap=True)
    words = json.loads((folder / "words.json").read_text("utf-8"))
    write_weights(as_weights(saved["encoder"], saved["scorer"], words), target)
    print(f"step {saved['step']}: {target}, {target.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--folder", type=Path, default=RUN)
    options.add_argument("--to", type=Path, default=WEIGHTS)
    arguments = options.parse_args()
    export(arguments.folder, arguments.to)
