"""Runs jobs side by side, and shows their progress on a terminal."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Self

from rparity.errors import ParityError
from rparity.running.environment import Environment
from rparity.running.process import Worker
from rparity.running.scripts import run_job
from rparity.scripts.model import LanguageName
from rparity.system import core_count
from rparity.workers.job import Job

if TYPE_CHECKING:
    from rparity.trace import Trace

Traces = Future[list["Trace"]]


class Pool:
    """Leaving the `with` block, for whatever reason, ends every worker."""

    def __init__(self, show_progress: bool = False) -> None:
        self._executor = ThreadPoolExecutor(max(2, core_count()))
        self._cancelled = threading.Event()
        self._shows_progress = show_progress and sys.stderr.isatty()
        self._lock = threading.Lock()
        self._positions: dict[str, str] = {}
        self._submitted = self._finished = 0
        self._bar: Any = None
        self._workers: list[Worker] = []
        self._kept: dict[Traces, list[Worker]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._cancelled.set()
        self._executor.shutdown(cancel_futures=True)
        with self._lock:
            for worker in self._workers:
                worker.close()
        if self._bar is not None:
            self._bar.close()

    def start(
        self, side: LanguageName, single_threaded: bool = False, environment: Environment | None = None
    ) -> Worker:
        """A worker that ends with the pool, if it is not closed before."""
        with self._lock:
            if self._cancelled.is_set():
                raise ParityError("interrupted")
            self._workers.append(Worker(side, single_threaded, self._cancelled, environment))
            return self._workers[-1]

    def submit(self, job: Job, keep: bool = False) -> Traces:
        """With `keep`, the worker of a single run stays alive afterwards: see `worker_of`."""
        with self._lock:
            self._submitted += 1
        kept: list[Worker] = []
        traces = self._executor.submit(self._run, job, kept.append if keep else Worker.close)
        if keep:
            self._kept[traces] = kept
        return traces

    def worker_of(self, traces: Traces) -> Worker | None:
        """The worker that gave these traces, if it was kept. Close it when done, to free its memory."""
        return next(iter(self._kept.pop(traces, ())), None)

    def _run(self, job: Job, afterwards: Callable[[Worker], None]) -> "list[Trace]":
        name = job.script.path.name
        try:
            return run_job(job, self.start, afterwards, lambda position: self._show(name, position))
        except OSError as error:
            raise ParityError(f"{job.label} could not be run: {error}") from None
        finally:
            with self._lock:
                self._finished += 1
                self._positions.pop(name, None)

    def _show(self, name: str, position: str) -> None:
        if not self._shows_progress:
            return
        from tqdm import tqdm

        with self._lock:
            if self._bar is None:
                layout = "{n}/{total} scripts [{elapsed}] {desc}"
                self._bar = tqdm(
                    total=1, bar_format=layout, leave=False, delay=1, dynamic_ncols=True, miniters=0
                )
            self._positions[name] = f"{name} {position}"
            self._bar.total = self._submitted
            self._bar.set_description_str(", ".join(self._positions.values()), refresh=False)
            self._bar.update(self._finished - self._bar.n)
