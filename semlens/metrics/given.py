"""Scores that semlens is handed and can't work out: a user's column, or an old saved metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from semlens.metrics.base import Metric, Score
from semlens.pairs import Pair

COLUMN, SAVED = "column:", "saved:"


@dataclass(frozen=True, eq=False)
class Given(Metric):
    """`key` is its name, which starts with COLUMN or SAVED. `scores` are by pair id."""

    family = "given"
    needs = "sentences"
    is_computed = False
    summary = "Scores that came with the data. semlens did not compute them."

    key: str = COLUMN
    stated_signature: str = ""
    scores: Mapping[str, Score] = field(default_factory=dict, repr=False)

    __eq__, __hash__ = object.__eq__, object.__hash__

    @property
    def name(self) -> str:  # type: ignore[override, unused-ignore]
        return self.key

    @property
    def title(self) -> str:  # type: ignore[override, unused-ignore]
        kind, _, label = self.key.partition(":")
        return label if f"{kind}:" == COLUMN else f"{label} (as saved)"

    @property
    def signature(self) -> str:
        return self.stated_signature

    def score(self, pairs: Sequence[Pair]) -> list[Score]:
        return self.measure_all(pairs)

    def measure_all(self, pairs: Sequence[Pair]) -> list[Score]:
        absent = Score(None, "no score was given for this pair")
        return [self.scores.get(pair.id, absent) for pair in pairs]


def column_metrics(columns: Mapping[str, Mapping[str, float | None]], source: str) -> list[Given]:
    """The numeric columns of a user's file, each by pair id."""
    return [column_metric(heading, values, source) for heading, values in columns.items()]


def column_metric(heading: str, values: Mapping[str, float | None], source: str) -> Given:
    """A numeric column of a user's file, by pair id."""
    scores = {id_: Score(value) for id_, value in values.items() if value is not None}
    return Given(COLUMN + heading, f"column|name:{heading}|file:{source}", scores)
