"""A further sentence-transformers model, scored beside `sbert` under a name of its own."""

from dataclasses import dataclass
from typing import Self

from semlens.metrics.base import Setting
from semlens.metrics.encoders import models
from semlens.metrics.sbert import Sbert

ADDED = "sbert:"


@dataclass(frozen=True)
class AddedModel(Sbert):
    """It shares its signature, and so its stored scores, with `sbert` on the same model."""

    @property
    def name(self) -> str:  # type: ignore[override]
        return ADDED + self.model

    @property
    def title(self) -> str:  # type: ignore[override]
        return models.short_name(self.model)

    @property
    def signature(self) -> str:
        return Sbert(self.model).signature

    def for_language(self, language: str) -> Self:
        return self

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {}
