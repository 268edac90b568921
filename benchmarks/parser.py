"""The built-in parser's speed on one thread: `python -m benchmarks.parser`.

One 15-word sentence is timed against BERTScore on a pair of them. A batch is timed against a
BART-base run by amrlib with its default settings (4 beams, batches of 12). That model has random
weights, and must write as many tokens as the built-in parser does on average.
"""

import statistics
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from amrlib.models.parse_xfm.inference import Inference
from threadpoolctl import threadpool_limits
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from benchmarks.timing import timed
from semlens.datasets import load_dataset
from semlens.metrics import get_metric
from semlens.pairs import Pair
from semlens.parsers import get_parser
from semlens.parsers.builtin import WEIGHTS
from semlens.parsers.builtin.linear import is_marker
from semlens.parsers.builtin.search import Model
from semlens.parsers.builtin.spelling import tidy

BART = "facebook/bart-base"
SINGLES, BATCH = 20, 48


def time_singles(sentences: Sequence[str]) -> None:
    """In turns, so that a busy machine slows both alike."""
    parse, bertscore = get_parser().parse, get_metric("bertscore").score
    print(f"First sentence, with loading: {timed(parse, ['Ducks swim.']).seconds:.2f} s")
    bertscore([Pair("warm-up", "Ducks swim.", "Geese fly.")])
    times = [
        (timed(parse, [a]).seconds, timed(bertscore, [Pair("timed", a, b)]).seconds)
        for a, b in zip(sentences, [*sentences[1:], sentences[0]], strict=True)
    ]
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    print(f"One 15-word sentence, median of {len(sentences)}: {ours:.3f} s")
    print(f"BERTScore on a pair of them: {theirs:.3f} s, {theirs / ours:.2f} times as long")


def mean_output_length(sentences: Sequence[str]) -> int:
    model = Model(WEIGHTS)
    lengths = [
        sum(1 if is_marker(symbol) else len(model.spell(symbol)) for symbol in symbols)
        for symbols in model.transcribe([tidy(sentence) for sentence in sentences]).values()
    ]
    return round(statistics.fmean(lengths))


def untrained_bart(length: int) -> Callable[[list[str]], Any]:
    model = AutoModelForSeq2SeqLM.from_config(AutoConfig.from_pretrained(BART))
    model.generation_config.update(min_length=length + 1, no_repeat_ngram_size=0)
    config = {"max_in_len": 1024, "max_out_len": length + 1}  # its first token is given
    tokenizer = AutoTokenizer.from_pretrained(BART)
    inference = Inference(model=model, tokenizer=tokenizer, config=config, ret_raw_gen=True)
    return partial(inference.parse_sents, add_metadata=False)


def time_batch(sentences: list[str]) -> None:
    length = mean_output_length(sentences)
    ours = timed(get_parser().parse, sentences).seconds / len(sentences)
    theirs = timed(untrained_bart(length), sentences).seconds / len(sentences)
    print(f"A batch of {len(sentences)}, {length} tokens out on average: {ours:.3f} s a sentence")
    print(f"BART-base in amrlib: {theirs:.3f} s a sentence, {theirs / ours:.1f} times as long")


def main() -> None:
    sentences = list(dict.fromkeys(pair.sentences[0] for pair in load_dataset("sts16").pairs))
    torch.set_num_threads(1)
    with threadpool_limits(1):
        time_singles([sentence for sentence in sentences if len(sentence.split()) == 15][:SINGLES])
        time_batch(sentences[:: len(sentences) // BATCH][:BATCH])


if __name__ == "__main__":
    main()
