"""Independent jobs on all cores. Kernels release the GIL, so threads are enough."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from rexact.errors import RexactError
from rexact.progress import progress_bar

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_THREAD_PREFIX = "rexact"
_limit: int | None = None


def set_threads(count: int | None) -> None:
    """Limit the threads on which independent fits and predictions run. No result depends on their number.

    Parameters
    ----------
    count : int or None
        At least 1. None restores the default: NUMBA_NUM_THREADS, or else every core.

    Examples
    --------
    >>> import rexact as R
    >>> from rexact.parallel import thread_count
    >>> R.set_threads(1)
    >>> thread_count()
    1
    >>> R.set_threads(None)
    """
    global _limit
    if count is not None and count < 1:
        raise RexactError(f"The number of threads must be at least 1, not {count}.")
    _limit = count


def thread_count() -> int:
    """The threads that the caller may use: one, inside a job that already runs beside others."""
    import numba

    if threading.current_thread().name.startswith(_THREAD_PREFIX):
        return 1
    return _limit or int(numba.config.NUMBA_NUM_THREADS)


def run_all(work: Callable[[Job], Outcome], jobs: Sequence[Job], progress: str = "") -> list[Outcome]:
    """The outcomes in the order of the jobs. A `progress` label shows a bar on a terminal."""
    threads = min(thread_count(), len(jobs))
    if threads <= 1:
        return _collect(map(work, jobs), len(jobs), progress)
    with ThreadPoolExecutor(threads, _THREAD_PREFIX) as pool:
        return _collect(pool.map(work, jobs), len(jobs), progress)


def _collect(outcomes: Iterable[Outcome], total: int, progress: str) -> list[Outcome]:
    collected = []
    with progress_bar(progress, total) as advance:
        for outcome in outcomes:
            collected.append(outcome)
            advance(1)
    return collected
