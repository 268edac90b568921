"""Long runs in the background, which go on whatever page the user turns to."""

import threading
import time
from collections.abc import Callable

from semlens.base.progress import Progress
from semlens.errors import SemlensError


class _Cancelled(BaseException):
    """No Exception, so that no library on the way mistakes it for a fault of its own."""


class Run:
    """Work in a thread of its own. `error` says why it did not finish, unless it was cancelled."""

    def __init__(self, title: str, work: Callable[[Progress], None]) -> None:
        self.title, self.task, self.done, self.total = title, "Starting", 0, 0
        self.error, self.cancelled = "", False
        self._since = time.monotonic(), 0
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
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
        except Exception:
            self.error = "the run stopped on a fault of semlens, which the server's log describes"
            raise


class BackgroundRuns:
    """One user's runs, by key."""

    def __init__(self) -> None:
        self._runs: dict[str, Run] = {}
        self._starting = threading.Lock()

    def start(self, key: str, title: str, work: Callable[[Progress], None]) -> Run:
        """Start a run, unless one with this key is still going."""
        with self._starting:
            if key not in self.running():
                self._runs[key] = Run(title, work)
            return self._runs[key]

    def latest(self, key: str) -> Run | None:
        """The last run that was started with this key."""
        return self._runs.get(key)

    def running(self) -> dict[str, Run]:
        """The runs that are still going."""
        return {key: run for key, run in list(self._runs.items()) if run.running}
