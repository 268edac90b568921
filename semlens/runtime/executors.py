"""The joblib backends behind `semlens.runtime.batching`.

joblib's own don't suit a dashboard. Its local pool is shared by the whole process, so cancelling
one run would kill another's workers. Its Dask backend waits for ever on a batch that kills its
workers, and bypasses a cluster that has a single thread.
"""

import asyncio
import hashlib
import os
import signal
import sys
import threading
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from typing import Any

import joblib
from joblib.externals.loky import ProcessPoolExecutor, process_executor

from semlens.base import paths
from semlens.errors import WorkerError

CONNECT_SECONDS = 5
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_KEPT = "What was finished is kept, and another run goes on from there."


class Pool(joblib.ParallelBackendBase):
    """An executor of its own, which starts with the first batch and stays for the next metric."""

    supports_retrieve_callback = True
    fewest_batches = 1  # that are worth sending out
    losses: tuple[type[BaseException], ...]
    loss_message: str

    def __init__(self, jobs: int) -> None:
        super().__init__(nesting_level=0)
        self._jobs = jobs
        self._executor: Any = None

    @abstractmethod
    def _start(self) -> Any:
        """A new executor."""

    @abstractmethod
    def _stop(self, executor: Any) -> None:
        """End an executor without waiting for its batches."""

    def run(
        self,
        work: Callable[[Any], Any],
        batches: Sequence[Any],
        receive: Callable[[int, Any], None],
        in_order: bool,
    ) -> None:
        self._executor = self._executor or self._start()
        parallel = joblib.Parallel(
            self._jobs,
            backend=self,
            batch_size=1,
            return_as="generator" if in_order else "generator_unordered",
        )
        calls = (joblib.delayed(_numbered)(work, *each) for each in enumerate(batches))
        try:
            results = parallel(calls)
            for number, result in results:
                try:
                    receive(number, result)
                except BaseException as error:
                    results.throw(error)  # joblib aborts now, not once the generator is collected
                    raise
        except self.losses as error:
            raise WorkerError(f"{self.loss_message} {_KEPT}") from error

    def close(self) -> None:
        self.abort_everything()

    # What joblib asks of a backend.

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, n_jobs)  # told of one job, joblib would do the work itself

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Future[Any]:
        try:
            future = self._executor.submit(func)
        except Exception as error:  # raised from joblib's callback, it would reach nobody
            future = Future()
            future.set_exception(error)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        return future.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        executor, self._executor = self._executor, None
        if executor:
            self._stop(executor)


class Processes(Pool):
    """Processes on this machine, which share its cores evenly."""

    fewest_batches = 2
    losses = (BrokenExecutor,)
    loss_message = (
        "a worker process died. Each loads its own models: if memory ran out, use fewer jobs."
    )

    def _start(self) -> Any:
        threads = str(max(1, joblib.cpu_count() // self._jobs))
        return ProcessPoolExecutor(
            self._jobs,
            initializer=_follow,
            initargs=(os.getpid(),),
            env={name: os.environ.get(name, threads) for name in _THREAD_LIMITS},
        )

    def _stop(self, executor: Any) -> None:
        executor.shutdown(kill_workers=True)


class Cluster(Pool):
    """A Dask cluster that is already running."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
            from distributed.client import FutureCancelledError
        except ImportError as error:
            raise WorkerError(
                "a Dask scheduler needs the distributed package: pip install 'semlens[dask]'"
            ) from error
        try:
            with ThreadPoolExecutor(1) as thread:  # in a notebook, this one already runs a loop
                thread.submit(asyncio.run, _greet(address)).result()
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except Exception as error:  # a bad address raises whatever its parser meets first
            raise WorkerError(
                f"could not reach a Dask scheduler at {address}: {str(error) or 'no answer'}"
            ) from error
        try:
            super().__init__(self._threads(address))
        except BaseException:
            self._client.close()
            raise
        self.losses = CancelledError, FutureCancelledError, distributed.KilledWorker
        self.loss_message = f"the Dask cluster at {address} lost its scheduler or its workers."

    def close(self) -> None:
        super().close()
        self._client.close()

    def _threads(self, address: str) -> int:
        """The cluster's size, once its workers are known to score as this machine would."""
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            raise WorkerError(f"the Dask cluster at {address} has no workers") from error
        ours = _code_digest()
        for worker, theirs in self._client.run(_code_digest, on_error="return").items():
            if theirs != ours:
                raise WorkerError(
                    f"the Dask worker at {worker} lacks this version of semlens: "
                    "install the same on the scheduler and every worker"
                )
        return sum(self._client.nthreads().values())

    def _start(self) -> Any:
        return self._client.get_executor(pure=False)

    def _stop(self, executor: Any) -> None:
        if self._client.status == "running":
            executor.shutdown(wait=False)


def _numbered(work: Callable[[Any], Any], number: int, batch: Any) -> tuple[int, Any]:
    return number, work(batch)


async def _greet(address: str) -> None:
    """Dask's own timeout spares the greeting, so it would wait for ever on another service."""
    from distributed import Security
    from distributed.comm import connect

    arguments = Security().get_connection_args("client")
    connection = connect(address, timeout=CONNECT_SECONDS, **arguments)
    await (await asyncio.wait_for(connection, CONNECT_SECONDS)).close()


def _code_digest() -> str:
    """A checkout has no version number, and other code would store its scores as ours."""
    files = (
        path
        for part in ("amr", "parsers", "metrics")
        for path in (paths.PACKAGE / part).rglob("*.py")
    )
    code = "".join(sorted(path.read_text(encoding="utf-8") for path in files))
    return hashlib.sha256(code.encode()).hexdigest()


def _follow(parent: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and don't outlive a parent that is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # loky would take the next metric's model for a leak, and restart the worker with a warning.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere a process keeps its parent's number
        threading.Thread(target=watch, daemon=True).start()
