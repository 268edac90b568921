import math

from components.shell import progress_bars
from semlens.base.progress import Transfer


def test_only_a_download_is_reported_in_the_first_moment(monkeypatch):
    monkeypatch.setattr(progress_bars, "_MOMENT_SECONDS", math.inf)
    shown = []
    report = progress_bars.once_slow(lambda task, done, total: shown.append(task))
    report("Parsing", 0, 2)
    report(Transfer("Downloading tiny"), 0, 0)
    assert shown == ["Downloading tiny"]
