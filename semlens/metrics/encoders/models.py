"""Pretrained models: finding, fetching and loading them. Only loading imports torch."""

import hashlib
import os.path
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any

from semlens.base import hub, profile
from semlens.base.progress import Progress, silent
from semlens.errors import ModelError
from semlens.metrics.encoders.kinds import check_kind
from semlens.runtime.devices import model_device

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"
ROBERTA_BASE = "FacebookAI/roberta-base"
ROBERTA_LARGE = "FacebookAI/roberta-large"
MULTILINGUAL_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
MXBAI = "mixedbread-ai/mxbai-embed-large-v1"
STSB_ROBERTA = "cross-encoder/stsb-roberta-base"
NLI_DEBERTA = "cross-encoder/nli-deberta-v3-small"
MULTILINGUAL_NLI = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
MEGABYTES = {
    MINILM: 90,
    MPNET: 440,
    ROBERTA_BASE: 500,
    ROBERTA_LARGE: 1420,
    MULTILINGUAL_MINILM: 470,
    MULTILINGUAL_BERT: 710,
    MXBAI: 670,
    STSB_ROBERTA: 500,
    NLI_DEBERTA: 570,
    MULTILINGUAL_NLI: 570,
}
# They are bare networks, so the hub need not be asked whether pooling or the like follows.
_WITHOUT_STEPS = {
    ROBERTA_BASE, ROBERTA_LARGE, MULTILINGUAL_BERT, STSB_ROBERTA, NLI_DEBERTA, MULTILINGUAL_NLI
}  # fmt: skip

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
    """Keep the models off one core."""
    import joblib
    import torch

    torch.set_num_threads(max(1, min(torch.get_num_threads(), joblib.cpu_count() - 1)))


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
    """Whether a model loads without a download, for any metric."""
    if _is_local(model):
        return True
    return hub.has_network(model) and (model in _WITHOUT_STEPS or hub.has_steps(model))


def fetch_weights(model: str, progress: Progress = silent) -> None:
    """Download a model ahead of loading it, so that the wait shows progress."""
    if not (_is_barred() or _is_local(model) or hub.has_network(model)):
        with _explained(model):
            hub.fetch(model, progress)


def commit(model: str) -> str:
    """The hub's commit of the model that runs here. It is empty where that is not known."""
    return "" if _is_local(model) else hub.commit(model)


@lru_cache(maxsize=4)
def sentence_encoder(model: str) -> Any:
    """A sentence-transformers model. Call and use it under IN_USE."""
    with _explained(model):
        folder = _folder(model, on_disk)
        check_kind(model, folder, "sbert")
        _quieten()
        from sentence_transformers import SentenceTransformer

        return _sped_up(SentenceTransformer(str(folder), **_loading_options()))


@lru_cache(maxsize=3)
def pair_encoder(model: str, kind: str) -> Any:
    """A cross-encoder of the kind that a metric runs. Call and use it under IN_USE."""
    with _explained(model):
        folder = _folder(model, on_disk)
        check_kind(model, folder, kind)
        _quieten()
        from sentence_transformers import CrossEncoder

        return _sped_up(CrossEncoder(str(folder), **_loading_options()))


@lru_cache(maxsize=2)
def token_encoder(model: str, layers: int) -> Any:
    """The first layers of a transformer. Call and use it under IN_USE."""
    with _explained(model):
        folder = _folder(model, hub.has_network)
        _quieten()
        from transformers import AutoConfig, AutoModel

        config = AutoConfig.from_pretrained(folder)
        if layers > config.num_hidden_layers:
            raise ValueError(f"it has {config.num_hidden_layers} layers, not {layers}")
        config.num_hidden_layers = layers
        network = AutoModel.from_pretrained(folder, config=config)
        encoder = network.get_encoder() if config.is_encoder_decoder else network
        return _sped_up(encoder.float().eval().to(model_device()))


@lru_cache(maxsize=4)
def tokenizer(model: str, prefix_space: bool) -> Any:
    """A model's tokeniser. Call and use it under IN_USE."""
    with _explained(model):
        folder = _folder(model, hub.has_network)
        from transformers import AutoTokenizer

        loaded = AutoTokenizer.from_pretrained(folder)
        if type(loaded).__name__.startswith(("Roberta", "GPT2")):  # as bert-score intends
            return AutoTokenizer.from_pretrained(folder, add_prefix_space=prefix_space)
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


def _folder(model: str, is_here: Callable[[str], bool]) -> Path:
    """Where a model's files are, once they have been fetched unless it `is_here`."""
    if _is_local(model):
        return Path(model).expanduser()
    if not is_here(model):
        hub.fetch(model)
    if not (folder := hub.folder(model)):
        raise ValueError("its repository holds no model that transformers can load")
    return folder


def _loading_options() -> dict[str, Any]:
    # Some checkpoints are saved in half precision, which a CPU runs slowly and roughly.
    return {"device": model_device(), "model_kwargs": {"dtype": "float32"}}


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
    except ModelError:
        raise
    except Exception as error:  # the hub, transformers and torch share no root error
        reason = str(error).strip().split("\n")[0] or type(error).__name__
        hint = "" if on_disk(model) else " Check its name, and the network: it is not on disk yet."
        raise ModelError(f"could not load {model}: {reason.rstrip('.')}.{hint}") from error
