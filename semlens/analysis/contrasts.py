"""On contrast sets: how often a variant that keeps the meaning outscores one that changes it.

Within a set, each variant that keeps the meaning is compared with each that changes it. A metric
wins a comparison if it scores the first strictly higher. Intervals and tests resample whole sets.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, TypedDict, TypeVar

import numpy as np
import pandas as pd

from semlens.analysis.statistics import resampling, significance
from semlens.analysis.statistics.correlation import FEWEST_UNITS, by_rows
from semlens.pairs import Dataset, Meaning
from semlens.runtime.memo import once

__all__ = ["ALL", "CHANCE", "Contrasts", "ContrastsSummary", "Preference", "WinLead"]

ALL = "all"  # stands in a variant's place for every comparison
CHANCE = 0.5
_TALLIES = ["n", "wins", "ties"]

K = TypeVar("K", bound=Hashable)


class Preference(NamedTuple):
    """Of `n` comparisons within a set, the share won outright. A tie is no win."""

    n: int
    rate: float
    ties: int
    interval: tuple[float, float] | None


class FirstPlace(TypedDict):
    """Of `n` sets, the share in which a variant that keeps the meaning has the top score outright.

    `chance` is the share that random scores would get.
    """

    n: int
    rate: float
    ties: int
    interval: Sequence[float] | None
    chance: float


class WinLead(TypedDict):
    """How far one metric's win rate is above another's, on the comparisons that both scored."""

    higher: str
    lower: str
    difference: float
    p: float
    p_holm: float
    significant: bool


class ContrastsSummary(TypedDict):
    """What a contrast study shows beside each metric's win rates."""

    sets: int  # that have a comparison
    variants: dict[str, Meaning]
    first_place: dict[str, FirstPlace]  # by metric
    differences: list[WinLead]


@dataclass(frozen=True, eq=False)
class Contrasts:
    """The comparisons among some of a dataset's pairs. It is false if they make none.

    `scores` is indexed by those pairs' ids, and has a column for each metric.
    """

    dataset: Dataset
    scores: pd.DataFrame

    def __bool__(self) -> bool:
        return not self.rows.empty

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The `set`, `variant` and `kept` of each pair that has another to be compared with."""
        rows = once(self.dataset, "contrast rows", lambda: _rows(self.dataset))
        rows = rows[rows.index.isin(self.scores.index)]
        return rows[rows.groupby("set")["kept"].transform("nunique") == 2]

    @cached_property
    def variants(self) -> dict[str, Meaning]:
        """Those that change the meaning, then those that keep it, each in the dataset's order."""
        first = self.rows.drop_duplicates("variant").sort_values("kept", kind="stable")
        named = zip(first["variant"], first["kept"], strict=True)
        return {name: "kept" if kept else "changed" for name, kept in named}

    @cached_property
    def preferences(self) -> dict[str, dict[str, Preference]]:
        """By metric: over ALL comparisons, and over those of each variant that has any."""
        tallies = {}
        for metric in self.scores:
            rows = self._tallies(metric)
            tallies[metric, ALL] = _by_set(rows, ALL)
            sums = rows.groupby(["variant", "set"])[_TALLIES].sum()
            counts = sums.to_numpy()
            for variant, places in sums.groupby("variant").indices.items():
                tallies[metric, variant] = counts[places]
        found = _estimated(tallies)
        names = [ALL, *self.variants]
        return {m: {v: found[m, v] for v in names if (m, v) in found} for m in self.scores}

    @cached_property
    def first_places(self) -> dict[str, FirstPlace]:
        """By metric: how often a variant that keeps the meaning scores highest in its set."""
        tallies, chances = {}, {}
        for metric in self.scores:
            rows = self._tallies(metric)
            sides = rows.groupby(["set", "kept"])["score"]
            # Each set has both sides, and that which changes the meaning comes first.
            best, sizes = (each.to_numpy().reshape(-1, 2) for each in (sides.max(), sides.size()))
            lead = best[:, 1] - best[:, 0]
            tallies[metric] = np.column_stack([np.ones(len(lead)), lead > 0, lead == 0])
            chances[metric] = float(pd.Series(sizes[:, 1] / sizes.sum(axis=1)).mean())
        return {
            metric: FirstPlace(n=n, rate=rate, ties=ties, interval=interval, chance=chances[metric])
            for metric, (n, rate, ties, interval) in _estimated(tallies).items()
        }

    def leads(self, variant: str = ALL) -> list[WinLead]:
        """Each two metrics, the better first, with p adjusted among these tests by Holm's method.

        The test is a two-sided permutation test that swaps the two metrics' wins set by set.
        """
        scores = self.scores.loc[self.rows.index]
        scored = {name: scores[name].notna().to_numpy() for name in scores}
        shared = {(a, b): scored[a] & scored[b] for a, b in combinations(scores, 2)}
        tests: dict[tuple[str, str], tuple[float, float]] = {}
        for both, rivals in by_rows(shared):
            tallies = {}
            for name in {name for rival in rivals for name in rival}:
                is_whole = (both == scored[name]).all()
                rows = self._tallies(name) if is_whole else _tallied(self.rows[both], scores[name])
                tallies[name] = _by_set(rows, variant)
            counts = tallies[rivals[0][0]][:, 0]
            if len(counts) >= FEWEST_UNITS:
                gaps = np.column_stack([tallies[a][:, 1] - tallies[b][:, 1] for a, b in rivals])
                results = zip(gaps.sum(axis=0) / counts.sum(), _swapped(gaps), strict=True)
                tests |= zip(rivals, results, strict=True)
        tests = {rival: tests[rival] for rival in shared if rival in tests}
        adjusted = significance.holm([p for _, p in tests.values()])
        return [
            WinLead(
                higher=a if gap >= 0 else b,
                lower=b if gap >= 0 else a,
                difference=abs(float(gap)),
                p=float(p),
                p_holm=p_holm,
                significant=p_holm < significance.SIGNIFICANT,
            )
            for ((a, b), (gap, p)), p_holm in zip(tests.items(), adjusted, strict=True)
        ]

    def losses(self, metric: str, variant: str = ALL) -> pd.DataFrame:
        """Each set in which a metric fails to win a comparison, by its worst one, the worst first.

        `kept` and `changed` are the two pairs' ids, and `lead` the first score minus the second.
        """
        rows = self._tallies(metric)
        if variant != ALL:
            is_kept = self.variants.get(variant) == "kept"
            rows = rows[(rows["variant"] == variant) | (rows["kept"] != is_kept)]
        kept, changed = (rows[rows["kept"] == s].groupby("set")["score"] for s in (True, False))
        lead = (kept.min() - changed.max()).dropna()
        worst = pd.DataFrame({"kept": kept.idxmin(), "changed": changed.idxmax(), "lead": lead})
        return worst[worst["lead"] <= 0].sort_values("lead", kind="stable")

    def _tallies(self, metric: str) -> pd.DataFrame:
        return once(self, metric, lambda: _tallied(self.rows, self.scores[metric]))

    def summary(self) -> ContrastsSummary:
        return ContrastsSummary(
            sets=self.rows["set"].nunique(),
            variants=self.variants,
            first_place=self.first_places,
            differences=self.leads(),
        )


def _rows(dataset: Dataset) -> pd.DataFrame:
    pairs = [pair for pair in dataset.pairs if pair.group and pair.meaning]
    kinds = [(pair.contrast or pair.meaning, pair.meaning) for pair in pairs]
    names = _distinct_names(list(dict.fromkeys(kinds)))
    columns = {
        "set": [pair.group for pair in pairs],
        "variant": [names[kind] for kind in kinds],
        "kept": np.array([pair.meaning == "kept" for pair in pairs], bool),
    }
    return pd.DataFrame(columns, pd.Index([pair.id for pair in pairs], name="id", dtype=object))


def _distinct_names(kinds: Sequence[tuple[str, Meaning]]) -> dict[tuple[str, Meaning], str]:
    """A variant's name gains its meaning if it is ALL, or is given to both meanings.

    >>> list(_distinct_names([("all", "changed"), ("may", "kept"), ("may", "changed")]).values())
    ['all (changed)', 'may (kept)', 'may (changed)']
    """
    uses = Counter([ALL, *(name for name, _ in kinds)])
    names = {}
    for name, meaning in kinds:
        distinct = name
        if uses[name] > 1:
            while distinct in uses:
                distinct += f" ({meaning})"
            uses[distinct] = 1
        names[name, meaning] = distinct
    return names


def _tallied(rows: pd.DataFrame, scores: pd.Series) -> pd.DataFrame:
    """The rows that are in a scored comparison, each with its `score`, `n`, `wins` and `ties`.

    They are counted from ranks, since a large set has too many comparisons to list.
    """
    values = scores.reindex(rows.index).to_numpy(float, na_value=np.nan)
    rows, values = rows[~np.isnan(values)], values[~np.isnan(values)]
    kept, rank = rows["kept"].to_numpy(), np.unique(values, return_inverse=True)[1]
    # In one sorted column, each side of each set has a stretch of its own.
    side, width = 2 * pd.factorize(rows["set"])[0] + kept, len(rows)
    ordered, opposite = np.sort(side * width + rank), (side ^ 1) * width
    first, equal, above, end = ordered.searchsorted(
        [opposite, opposite + rank, opposite + rank + 1, opposite + width]
    )
    wins = np.where(kept, equal - first, end - above)
    return rows.assign(score=values, n=end - first, wins=wins, ties=above - equal)[end > first]


def _by_set(tallied: pd.DataFrame, variant: str) -> np.ndarray:
    """A row for each set, with its tallies over a variant's comparisons."""
    chosen = tallied["kept"] if variant == ALL else tallied["variant"] == variant
    return tallied[chosen].groupby("set")[_TALLIES].sum().to_numpy(float)


def _estimated(tallies: Mapping[K, np.ndarray]) -> dict[K, Preference]:
    """From tallies by set to rates. Those with equally many sets share their resamples."""
    by_size = defaultdict(list)
    for key, each in tallies.items():
        if len(each):
            by_size[len(each)].append(key)
    found = {}
    for sets, keys in by_size.items():
        counts, wins, ties = np.stack([tallies[key] for key in keys], axis=2).swapaxes(0, 1)
        bounds = _intervals(wins, counts) if sets >= FEWEST_UNITS else [None] * len(keys)
        totals = (each.sum(axis=0) for each in (counts, wins, ties))
        for key, n, won, tied, interval in zip(keys, *totals, bounds, strict=True):
            if interval and won in (0, n):
                # Every resample would be the same, so this is the exact binomial bound, by sets.
                reach = 1 - 0.025 ** (1 / sets)
                interval = (1 - reach, 1.0) if won else (0.0, reach)
            found[key] = Preference(int(n), float(won / n), int(tied), interval)
    return {key: found[key] for key in tallies if key in found}


def _intervals(wins: np.ndarray, counts: np.ndarray) -> list[tuple[float, float] | None]:
    wins, counts = _bundled(wins), _bundled(counts)
    rates = [drawn @ wins / (drawn @ counts) for drawn in resampling.bootstrap_counts(len(wins))]
    return [resampling.percentile_interval(column) for column in np.concatenate(rates).T]


def _swapped(gaps: np.ndarray) -> np.ndarray:
    """For each column of one metric's wins less another's, by set, the test's p-value."""
    gaps = _bundled(gaps)
    whole = gaps.sum(axis=0)
    as_large = sum(
        (np.abs(whole - 2 * (swapped @ gaps)) >= np.abs(whole)).sum(axis=0)
        for swapped in resampling.coin_flips(len(gaps))
    )
    return (np.asarray(as_large) + 1) / (resampling.PERMUTATIONS + 1)


def _bundled(by_set: np.ndarray) -> np.ndarray:
    bundles = resampling.bundled(np.arange(len(by_set)))
    return np.column_stack([np.bincount(bundles, column) for column in by_set.T])
