"""The sentences that sum up a contrast study. They hold with ties, missing scores and few sets."""

from typing import NamedTuple

from semlens.analysis.contrasts import ALL, CHANCE
from semlens.analysis.labels import variant_label
from semlens.analysis.schema import ContrastSummary, Summary
from semlens.base.wording import counted, listed

__all__ = ["Spot", "blind_spot", "contrast_headline", "record", "weak_spots", "win_rates"]


class Spot(NamedTuple):
    """One metric on one change of meaning."""

    metric: str
    variant: str
    figures: ContrastSummary


def win_rates(report: Summary, variant: str = ALL) -> dict[str, ContrastSummary]:
    """By metric, the figures of those that scored any of a variant's comparisons."""
    found = ((name, each.get("contrasts", {})) for name, each in report["metrics"].items())
    return {name: each[variant] for name, each in found if variant in each}


def contrast_headline(report: Summary) -> str:
    """The highest win rate, and what the tests say of its lead. Nothing, without contrasts."""
    rates = {name: each["rate"] for name, each in win_rates(report).items()}
    if not rates or "contrasts" not in report:
        return ""
    titles = {name: each["title"] for name, each in report["metrics"].items()}
    best, *others = sorted(rates, key=lambda name: -rates[name])
    opening = (
        f"{titles[best]} scores a sentence that keeps the meaning above one that changes it in "
        f"{_percent(rates[best])} of comparisons"
    )
    if not others:
        return f"{opening}."
    if level := [titles[name] for name in others if rates[name] == rates[best]]:
        return f"{opening}, and so {'does' if len(level) == 1 else 'do'} {listed(level)}."
    tests = [t for t in report["contrasts"]["differences"] if best in (t["higher"], t["lower"])]
    span = " to ".join(dict.fromkeys(_percent(rates[name]) for name in (others[-1], others[0])))
    rest = titles[others[0]] if len(others) == 1 else "the other metrics"
    if not tests:
        return f"{opening}, against {span} for {rest}. These are too few sets for a test."
    beaten = {test["lower"] for test in tests if test["significant"] and test["higher"] == best}
    if rival := next((name for name in others if name not in beaten), None):
        theirs = f"{titles[rival]} ({_percent(rates[rival])})"
        return f"{opening}, which is not significantly more often than {theirs}."
    return f"{opening}, significantly more often than {rest} ({span})."


def weak_spots(report: Summary) -> list[Spot]:
    """Those whose interval lies furthest below chance, or else those with the lowest rate."""
    variants = report["contrasts"]["variants"] if "contrasts" in report else {}
    spots = [
        Spot(metric, variant, each)
        for variant, meaning in variants.items()
        if meaning == "changed"
        for metric, each in win_rates(report, variant).items()
    ]
    if not any(spot.figures["interval"] for spot in spots):
        return []
    lowest = min(map(_rank, spots))
    if lowest[0] < CHANCE:
        return [spot for spot in spots if _rank(spot) == lowest]
    rate = min(spot.figures["rate"] for spot in spots)
    return [spot for spot in spots if spot.figures["rate"] == rate]


def blind_spot(report: Summary) -> str:
    """The weakest spot, in a sentence."""
    if not (spots := weak_spots(report)):
        return ""
    metric, variant, figures = spots[0]
    title = report["metrics"][metric]["title"]
    said = f"{title} on “{variant_label(variant)}”, where it {record(figures)}"
    if _rank(spots[0])[0] >= CHANCE:
        return f"No metric is clearly below chance on any change. None does worse than {said}."
    opening = "One of the clearest blind spots" if len(spots) > 1 else "The clearest blind spot"
    return f"{opening} is {said}."


def record(figures: ContrastSummary) -> str:
    """What a metric does in some comparisons, to follow its name.

    >>> record({"n": 400, "rate": 0.0025, "ties": 3, "interval": None})
    'wins 1 of 400 comparisons (0.2%) and ties 3'
    """
    wins, ties = round(figures["rate"] * figures["n"]), figures["ties"]
    said = f"wins {wins:,} of {counted(figures['n'], 'comparison')} ({_percent(figures['rate'])})"
    return f"{said} and ties {ties:,}" if ties else said


def _percent(rate: float) -> str:
    """In whole percent, unless that would round to never or always."""
    for form in (".0%", ".1%", ".2%"):
        if rate in (0, 1) or float(format(rate, form)[:-1]) not in (0, 100):
            break
    return format(rate, form)


def _rank(spot: Spot) -> tuple[float, float]:
    """The top of its interval, and its rate. Without an interval it could be anywhere."""
    interval = spot.figures["interval"]
    return interval[1] if interval else 1, spot.figures["rate"]
