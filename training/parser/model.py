"""T5-small with frozen word embeddings and one new embedding per marker."""

from typing import ClassVar

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoTokenizer, T5Model

from semlens.parsers.builtin import linear

BASE = "google-t5/t5-small"
PAD, END = 0, 1
WORDS = 32_000  # T5's word pieces; our markers are numbered from here
GOLD, SILVER = "<gold>", "<silver>"  # the first input token says whose graphs to imitate
DROPOUT = 0.1
SOFTMAX_PIECES = 3584

_ROLES = """accompanier age beneficiary cause concession condition consist degree destination
direction domain duration example extent frequency instrument li location manner medium mod mode
name ord part path polarity polite poss purpose quant range scale source subevent subset time topic
unit value calendar century day dayperiod decade era month quarter season timezone weekday year
year2 conj-as-if prep-against prep-as prep-at prep-by prep-for prep-from prep-in prep-on prep-to
prep-under prep-with prep-without prep-on-behalf-of prep-in-addition-to prep-amid prep-among"""


def _markers() -> list[str]:
    roles = [*_ROLES.split(), *(f"ARG{number}" for number in range(10))]
    roles += [f"{role}-of" for role in roles if not role.startswith(("prep", "conj"))]
    roles += [f"{role}{number}" for role in ("op", "snt") for number in range(1, 11)]
    senses = [f"<-{number:02}>" for number in (*range(40), 91)]
    fixed = [GOLD, SILVER, linear.CLOSE, linear.NAME, linear.NEGATION, linear.BARE, linear.STRING]
    return fixed + [f"<={k}>" for k in range(1, 7)] + senses + [f"<:{role}>" for role in roles]


MARKERS = _markers()
MARKER_IDS = {marker: WORDS + index for index, marker in enumerate(MARKERS)}


def load_tokenizer() -> Tokenizer:
    return AutoTokenizer.from_pretrained(BASE).backend_tokenizer


class PooledDropout(nn.Module):
    """Dropout from a ready pool of masks: drawing fresh ones costs a CPU a fifth of its time."""

    pool = (torch.rand(1 << 23, generator=torch.Generator().manual_seed(0)) > DROPOUT) / (
        1 - DROPOUT
    )
    pools: ClassVar = {torch.float32: pool, torch.bfloat16: pool.bfloat16()}

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        start = int(torch.randint(len(self.pool) - states.numel(), ()))
        return states * self.pools[states.dtype][start : start + states.numel()].view_as(states)


class Parser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.t5 = T5Model.from_pretrained(BASE, dropout_rate=0.0, attn_implementation="eager")
        for module in list(self.t5.modules()):
            if isinstance(getattr(module, "dropout", None), nn.Dropout):
                module.dropout = PooledDropout()
        self.words = self.t5.shared.weight.requires_grad_(False)[:WORDS]
        # A marker starts near the pieces that spell it, and apart from its fellows.
        tokenizer = load_tokenizer()
        spelled = [tokenizer.encode(m[1:-1].lstrip(":"), add_special_tokens=False) for m in MARKERS]
        start = torch.stack([self.words[pieces.ids].mean(0) for pieces in spelled])
        self.markers = nn.Parameter(0.7 * start + 10 * torch.randn_like(start))

    def embed(self, ids: Tensor) -> Tensor:
        words = self.words[ids.clamp(max=WORDS - 1)]
        markers = nn.functional.embedding((ids - WORDS).clamp(min=0), self.markers)
        return torch.where((ids >= WORDS)[..., None], markers, words)

    def loss(self, source: Tensor, target: Tensor, common: Tensor) -> Tensor:
        """Summed over tokens. The softmax spans the common pieces, the batch's own and markers."""
        states = self.t5(
            inputs_embeds=self.embed(source),
            attention_mask=source != PAD,
            decoder_inputs_embeds=self.embed(nn.functional.pad(target, (1, -1), value=PAD)),
            use_cache=False,
        ).last_hidden_state
        states = states.flatten(0, 1) * states.shape[-1] ** -0.5
        # Random pieces fill the softmax up to one size, so that its kernels are compiled once.
        priority = torch.rand(WORDS + len(MARKERS))
        priority[torch.cat([common, source.flatten(), target.flatten()])] = 1
        priority[PAD] = 1
        pieces = priority[:WORDS].topk(SOFTMAX_PIECES).indices.sort().values
        logits = torch.cat([states @ self.words[pieces].T, states @ self.markers.T], dim=1)
        wanted = target.flatten()
        columns = torch.where(
            wanted >= WORDS, wanted - WORDS + len(pieces), torch.searchsorted(pieces, wanted)
        )
        return nn.functional.cross_entropy(
            logits.float(), columns, reduction="sum", ignore_index=PAD
        )
