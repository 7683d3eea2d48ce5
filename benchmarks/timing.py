"""How every benchmark is timed, and the row in which it is reported."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

import rexact

ROOT = Path(__file__).parent.parent
RPARITY = [sys.executable, "-m", "rparity"]

_clock: ContextVar[Callable[[], float]] = ContextVar("clock", default=time.perf_counter)


class Row(NamedTuple):
    """The target is the least acceptable `ratio`: 10 for "ten times faster", 1 / 1.5 for "within 1.5 times".

    A row without a rival reports a time alone.
    """

    case: str
    seconds: float
    rival: str = ""
    rival_seconds: float = math.nan
    target: float | None = None

    @property
    def ratio(self) -> float:
        return self.rival_seconds / self.seconds

    @property
    def missed(self) -> bool:
        return self.target is not None and not self.ratio >= self.target


Group = Callable[[], Iterable[Row]]
"""A function that measures some rows. The first line of its docstring is their heading."""


def seconds_of(work: Callable[[], object], budget: float = 0.2) -> float:
    """The shortest of the runs that fit in the budget, since noise only ever adds time."""
    best, clock = math.inf, _clock.get()
    deadline = time.perf_counter() + budget
    while True:
        start = clock()
        work()
        best = min(best, clock() - start)
        if time.perf_counter() >= deadline:
            return best


def warm_seconds_of(work: Callable[[], object], budget: float = 0.2) -> float:
    """After one run that fills the caches."""
    work()
    return seconds_of(work, budget)


@contextmanager
def one_thread() -> Iterator[None]:
    """For rexact and every BLAS. The clock is then CPU time, which other programs disturb less."""
    elapsed = _clock.set(time.process_time)
    rexact.set_threads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        rexact.set_threads(None)
        _clock.reset(elapsed)


def run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> str:
    """Run a whole process from the repository's root, and return what it printed."""
    variables = {**os.environ, **(environment or {})}
    done = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
