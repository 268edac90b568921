"""Train lensmatch: `python -m training.lens.train`. It prints dev figures, and never sees a test.

`--penalty` and `--to` make the candidates that the docs' trade-off compares.
"""

import argparse
import csv
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import torch
from scipy.stats import pearsonr, spearmanr

from semlens.amr.parts import Parts, parts_of
from semlens.datasets.corpora import bamboo
from semlens.datasets.corpora.semrel import semrel
from semlens.metrics.encoders.concept_vectors import concept_vectors
from semlens.metrics.lens.metric import VECTORS, Scorer
from semlens.metrics.lens.model import WEIGHTS, Model, Vocabulary
from semlens.pairs import Pair
from semlens.parsers import get_parser
from semlens.parsers.parsing import with_graphs
from semlens.studies.workspace import Workspace
from training.lens import corpus, measures
from training.lens.foils import foil_of
from training.lens.network import Network

# By corpus: its scale of ratings, and how much its batches count.
CORPORA = {"stsb": (0, 5, 1.0), "semrel": (0, 1, 0.6), "sick": (1, 5, 0.6), "para": (0, 1, 0.4)}
EPOCHS, BATCH = 2, 64
CONTRAST_PENALTY, QUANTITY_PENALTY = 0.9, 0.2
CALIBRATION = 2  # the weight of the squared error on STS-B, which ties scores to its scale
FOIL_WEIGHT, FOIL_MARGIN = 20, 0.015
COMMON_ROLE, COMMON_LABEL = 30, 2


class Example(NamedTuple):
    a: Parts
    b: Parts
    rating: float


def training_pairs(name: str) -> list[Pair]:
    if name != "semrel":
        return corpus.rated(name, "train")
    pairs = [pair for pair in semrel("eng", "train").load().pairs if not corpus.is_reported(pair)]
    return corpus.readable(with_graphs(pairs, get_parser(), Workspace.local().cache))


def examples_of(name: str, pairs: Sequence[Pair]) -> list[Example]:
    low, high, _ = CORPORA[name]
    return [
        Example(parts_of(a), parts_of(b), ((pair.gold or 0) - low) / (high - low))
        for pair in pairs
        for a, b in [pair.graphs]
    ]


def vocabulary_of(graphs: Sequence[Parts]) -> Vocabulary:
    roles = Counter(role for g in graphs for node in g.nodes for role in node.roles or [""])
    labels = Counter(label for g in graphs for label in {node.label for node in g.nodes})
    common = sorted(role for role, count in roles.items() if count >= COMMON_ROLE)
    return Vocabulary(
        {role: number for number, role in enumerate(common, 1)},
        {label: labels[label] for label in sorted(labels) if labels[label] >= COMMON_LABEL},
    )


def batches(
    examples: Mapping[str, list[Example]], rng: random.Random
) -> Iterator[tuple[str, list[Example]]]:
    """Each from one corpus, since their ratings mean different things."""
    for _ in range(EPOCHS):
        epoch = []
        for name, own in examples.items():
            drawn = rng.sample(own, len(own))
            epoch += [(name, drawn[at - BATCH : at]) for at in range(BATCH, len(own) + 1, BATCH)]
        yield from rng.sample(epoch, len(epoch))


def loss_of(
    network: Network,
    name: str,
    batch: list[Example],
    penalties: Mapping[str, float],
    rng: random.Random,
) -> torch.Tensor:
    """Correlate with the ratings, and put a well-rated pair above itself with roles exchanged."""
    foiled = {
        at: (each.a, foil)
        for at, each in enumerate(batch)
        if each.rating >= 0.8 and (foil := foil_of(each.b, rng))
    }
    both = network([*((a, b) for a, b, _ in batch), *foiled.values()], penalties)
    scores, ratings = both[: len(batch)], torch.tensor([each.rating for each in batch])
    loss = CORPORA[name][2] * (1 - torch.corrcoef(torch.stack([scores, ratings]))[0, 1])
    loss = loss + (name == "stsb") * CALIBRATION * (scores - ratings).square().mean()
    shortfall = (FOIL_MARGIN + both[len(batch) :] - scores[list(foiled)]).relu()
    return loss + FOIL_WEIGHT * shortfall.sum() / len(batch)


@contextmanager
def one_thread() -> Iterator[None]:
    """Several threads add up gradients in no fixed order, so that a run would not repeat."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@one_thread()
def fit(examples: Mapping[str, list[Example]], penalties: Mapping[str, float]) -> Model:
    torch.manual_seed(0)
    rng = random.Random(0)
    graphs = [parts for own in examples.values() for a, b, _ in own for parts in (a, b)]
    vectors = concept_vectors(VECTORS, {node.label for g in graphs for node in g.nodes})
    network = Network(vectors, vocabulary_of(graphs))
    wide = [network.down, network.up, network.output, *network.hidden.parameters()]
    narrow = [each for each in network.parameters() if all(each is not other for other in wide)]
    optimiser = torch.optim.AdamW(
        [{"params": wide, "lr": 2e-3, "weight_decay": 0.05}, {"params": narrow}],
        lr=2e-2,
        weight_decay=0,
    )
    steps = list(batches(examples, rng))
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, len(steps))
    for name, batch in steps:
        optimiser.zero_grad()
        loss_of(network, name, batch, penalties, rng).backward()
        optimiser.step()
        schedule.step()
    return network.export(penalties)


def dev_contrasts() -> list[Pair]:
    """Model-written sentences, apart from the probe suite, with the built-in parser's graphs."""
    with Path(__file__).with_name("contrasts.tsv").open(encoding="utf-8") as lines:
        pairs = [
            Pair("", row["anchor"], row[contrast], group=row["anchor"], contrast=contrast)
            for row in csv.DictReader(lines, delimiter="\t")
            for contrast in list(row)[1:]
        ]
    return with_graphs(pairs, get_parser(), Workspace.local().cache)


def dev_figures(model: Model) -> dict[str, float]:
    scorer, figures = Scorer(model), {}

    def score(pairs: Sequence[Pair]) -> list[float]:
        return [account.score for account in scorer.accounts(pair.graphs for pair in pairs)]

    for name in bamboo.ABOUT:
        pairs = corpus.rated(name, "dev")
        scores, ratings = score(pairs), [pair.gold for pair in pairs]
        figures[f"{name} Pearson"] = pearsonr(scores, ratings)[0]
        if name == "stsb":
            figures[f"{name} Spearman"] = spearmanr(scores, ratings)[0]
        figures[f"{name} role confusion"] = measures.win_rate(score, corpus.dev_foils(name))
    for contrast, contests in measures.paraphrase_contests(dev_contrasts()).items():
        figures[f"paraphrase above {contrast}"] = measures.win_rate(score, contests)
    return {name: round(float(figure), 3) for name, figure in figures.items()}


def penalties_of(contrast: float) -> dict[str, float]:
    return {"polarity": contrast, "swapped roles": contrast, "quantity": QUANTITY_PENALTY}


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--penalty", type=float, default=CONTRAST_PENALTY)
    options.add_argument("--to", type=Path, default=WEIGHTS)
    arguments = options.parse_args()
    learned_from = {name: examples_of(name, training_pairs(name)) for name in CORPORA}
    print({name: len(own) for name, own in learned_from.items()})
    arguments.to.write_bytes(fit(learned_from, penalties_of(arguments.penalty)).to_bytes())
    print(dev_figures(Model.read(arguments.to)))
