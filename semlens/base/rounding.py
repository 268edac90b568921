"""Rounding that keeps a printed sum true."""

from collections.abc import Sequence


def adding_up(parts: Sequence[float], total: float, decimals: int = 3) -> list[float]:
    """Parts rounded so that they add up to their rounded total, each moved as little as can be.

    >>> adding_up([0.6964, -0.4016], 0.2948, 3)
    [0.697, -0.402]
    """
    unit = 10**decimals
    whole = [round(part * unit) for part in parts]
    lacking = round(round(total, decimals) * unit) - sum(whole)
    step = 1 if lacking > 0 else -1
    nearest = sorted(range(len(parts)), key=lambda at: step * (whole[at] - parts[at] * unit))
    for at in nearest[: abs(lacking)]:
        whole[at] += step
    return [each / unit for each in whole]
