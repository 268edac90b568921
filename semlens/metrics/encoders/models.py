"""Pretrained models: finding, fetching and loading them. Only loading imports torch."""

import hashlib
import io
import os.path
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any

from semlens.base import profile
from semlens.base.progress import Progress, silent
from semlens.errors import ModelError

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"
ROBERTA_BASE = "FacebookAI/roberta-base"
ROBERTA_LARGE = "FacebookAI/roberta-large"
MULTILINGUAL_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
MXBAI = "mixedbread-ai/mxbai-embed-large-v1"
MEGABYTES = {
    MINILM: 90,
    MPNET: 440,
    ROBERTA_BASE: 500,
    ROBERTA_LARGE: 1420,
    MULTILINGUAL_MINILM: 470,
    MULTILINGUAL_BERT: 710,
    MXBAI: 670,
}

# Visitors share each model, and a tokeniser can't serve two threads at once.
IN_USE = threading.RLock()
_BY_THE_HOST = ContextVar("loading for the host", default=False)


@contextmanager
def by_the_host() -> Iterator[None]:
    """On a public server, models are fetched and loaded only within this."""
    token = _BY_THE_HOST.set(True)
    try:
        yield
    finally:
        _BY_THE_HOST.reset(token)


def leave_a_core() -> None:
    """Keep the models, and the parser's matrix products, off one core."""
    import joblib
    import torch
    from threadpoolctl import threadpool_limits

    threads = max(1, min(torch.get_num_threads(), joblib.cpu_count() - 1))
    torch.set_num_threads(threads)
    threadpool_limits(threads)


def short_name(model: str) -> str:
    """A model's name without its publisher or folder."""
    return Path(model).name


def identity(model: str) -> str:
    """A model in a signature. One on the user's disk can change, so its files are stamped."""
    if not _is_local(model):
        return model
    path = Path(model).expanduser()
    files = sorted([*path.glob("*.*"), *path.glob("[0-9]_*/*")]) if path.is_dir() else [path]
    stamps = [(f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.is_file()]
    return f"{path.name}@{hashlib.sha256(repr(stamps).encode()).hexdigest()[:8]}"


def on_disk(model: str) -> bool:
    """Whether a model loads without a download."""
    if _is_local(model):
        return True
    from huggingface_hub import try_to_load_from_cache

    def cached(*names: str) -> bool:
        return any(isinstance(try_to_load_from_cache(model, name), str) for name in names)

    try:
        return cached("model.safetensors", "pytorch_model.bin") and cached("tokenizer.json")
    except ValueError:  # no name that the hub would accept
        return False


def fetch_weights(model: str, progress: Progress = silent) -> None:
    """Download the large file of a model that we offer, so that the wait shows progress."""
    if model not in MEGABYTES or _is_barred() or on_disk(model):
        return
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    task, total = f"Downloading {short_name(model)}", MEGABYTES[model] * 10**6

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(file=io.StringIO(), initial=options.get("initial", 0))

        def display(self, *_: Any, **__: Any) -> None:
            progress(task, min(int(self.n), total), total)

    progress(task, 0, total)
    with _explained(model):
        hf_hub_download(model, "model.safetensors", tqdm_class=Bar)


@lru_cache(maxsize=4)
def sentence_encoder(model: str) -> Any:
    """A sentence-transformers model. Call and use it under IN_USE."""
    with _explained(model):
        _quieten()
        from sentence_transformers import SentenceTransformer

        # Some checkpoints are saved in half precision, which a CPU runs slowly and roughly.
        options = {"dtype": "float32"}
        local = on_disk(model)
        return _sped_up(
            SentenceTransformer(_located(model), local_files_only=local, model_kwargs=options)
        )


@lru_cache(maxsize=2)
def token_encoder(model: str, layers: int) -> Any:
    """The first layers of a transformer. Call and use it under IN_USE."""
    with _explained(model):
        _quieten()
        from transformers import AutoConfig, AutoModel

        local = on_disk(model)
        config = AutoConfig.from_pretrained(_located(model), local_files_only=local)
        if layers > config.num_hidden_layers:
            raise ValueError(f"it has {config.num_hidden_layers} layers, not {layers}")
        config.num_hidden_layers = layers
        network = AutoModel.from_pretrained(_located(model), config=config, local_files_only=local)
        encoder = network.get_encoder() if config.is_encoder_decoder else network
        return _sped_up(encoder.float().eval())


@lru_cache(maxsize=4)
def tokenizer(model: str, prefix_space: bool) -> Any:
    """A model's tokeniser. Call and use it under IN_USE."""
    with _explained(model):
        from transformers import AutoTokenizer

        loaded = AutoTokenizer.from_pretrained(_located(model), local_files_only=on_disk(model))
        if type(loaded).__name__.startswith(("Roberta", "GPT2")):  # as bert-score intends
            return AutoTokenizer.from_pretrained(
                _located(model), local_files_only=on_disk(model), add_prefix_space=prefix_space
            )
        return loaded


def cut_caution(lengths: Sequence[int], limit: int) -> str:
    """The flag for a pair with more tokens than a model reads."""
    cut = [side for side, length in zip("ab", lengths, strict=True) if length > limit]
    if not cut:
        return ""
    subject = "both sentences were" if len(cut) == 2 else f"sentence {cut[0]} was"
    return f"{subject} truncated at the model's limit of {limit} tokens"


def _is_local(model: str) -> bool:
    return not profile.current().fixed_models and os.path.exists(os.path.expanduser(model))


def _is_barred() -> bool:
    return profile.current().fixed_models and not _BY_THE_HOST.get()


def _located(model: str) -> str:
    return str(Path(model).expanduser()) if _is_local(model) else model


def _sped_up(network: Any) -> Any:
    from semlens.metrics.encoders.linear_layers import speed_up

    speed_up(network)
    return network


def _quieten() -> None:
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()


@contextmanager
def _explained(model: str) -> Iterator[None]:
    if _is_barred():
        raise ModelError(f"this server does not offer {short_name(model)} with these settings")
    try:
        yield
    except Exception as error:  # the hub, transformers and torch share no root error
        reason = str(error).strip().split("\n")[0] or type(error).__name__
        hint = "" if on_disk(model) else " Check its name, and the network: it is not on disk yet."
        raise ModelError(f"could not load {model}: {reason.rstrip('.')}.{hint}") from error
