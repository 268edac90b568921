"""Long runs in the background, which go on whatever page the user turns to."""

import threading
import time
from collections.abc import Callable

from semlens.base import hosting
from semlens.base.progress import Progress
from semlens.errors import SemlensError
from semlens.runtime import visits

_JOBS: dict[str, "Job"] = {}
_STARTING = threading.Lock()


class _Cancelled(BaseException):
    """No Exception, so that no library on the way mistakes it for a fault of its own."""


class Job:
    """`error` says why a job that is over did not finish, unless it was cancelled."""

    def __init__(self, title: str, work: Callable[[Progress], None]) -> None:
        self.title, self.task, self.done, self.total = title, "Starting", 0, 0
        self.error, self.cancelled = "", False
        self._since = time.monotonic(), 0
        self._thread = threading.Thread(target=self._run, args=(visits.carried(work),), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def seconds_left(self) -> float | None:
        """For the current task, at its pace so far."""
        started, done_then = self._since
        if not self.total or self.done <= done_then:
            return None
        return (time.monotonic() - started) * (self.total - self.done) / (self.done - done_then)

    def cancel(self) -> None:
        """It stops at its next report. What it has stored stays."""
        self.cancelled = True

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _report(self, task: str, done: int, total: int) -> None:
        if self.cancelled:
            raise _Cancelled
        if task != self.task or done < self.done:
            self._since = time.monotonic(), done
        self.task, self.done, self.total = task, done, total

    def _run(self, work: Callable[[Progress], None]) -> None:
        try:
            work(self._report)
        except _Cancelled:
            pass
        except SemlensError as error:
            self.error = str(error)
        except Exception as error:
            self.error = "the run stopped on a fault of semlens"
            self.error += "" if hosting.is_public() else f": {error!r}"
            raise


def start(key: str, title: str, work: Callable[[Progress], None]) -> Job:
    """Start a job, unless one with this key is still running."""
    known = _jobs()
    with _STARTING:
        if key not in known or not known[key].running:
            known[key] = Job(title, work)
        return known[key]


def latest(key: str) -> Job | None:
    return _jobs().get(key)


def running() -> dict[str, Job]:
    return {key: job for key, job in list(_jobs().items()) if job.running}


def _jobs() -> dict[str, Job]:
    visit = visits.current()
    return visit.part("jobs", dict) if visit else _JOBS
