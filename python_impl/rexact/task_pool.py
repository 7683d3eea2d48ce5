"""Runs the user's own function on all cores, each batch of tasks on a random stream of its own."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rexact.parallel import run_all, set_threads, thread_count
from rexact.stream import Rng, current_rng


class Batch(NamedTuple):
    stream: Rng
    positions: range


_Outcome = tuple[list[Any], Rng]
_inherited: list[Callable[[int], _Outcome]] = []  # in a fork, its work


def run_batches(
    fun: Callable[[Any], Any], items: Sequence[Any], batches: Sequence[Batch], fork: bool
) -> tuple[list[Any], list[Rng]]:
    """The results in the order of the items, and each batch's stream as it ends."""

    def work(index: int) -> _Outcome:
        stream, positions = batches[index]
        before = current_rng.set(stream)
        try:
            return [fun(items[position]) for position in positions], stream
        finally:
            current_rng.reset(before)

    processes = min(thread_count(), len(batches))
    # macOS's own libraries are not safe to fork, and Windows cannot.
    if fork and processes > 1 and sys.platform == "linux" and hasattr(os, "fork"):
        outcomes = _in_forks(work, len(batches), processes)
    else:
        outcomes = run_all(work, range(len(batches)))
    results: list[Any] = [None] * len(items)
    for batch, (values, _) in zip(batches, outcomes, strict=True):
        for position, value in zip(batch.positions, values, strict=True):
            results[position] = value
    return results, [stream for _, stream in outcomes]


def _in_forks(work: Callable[[int], _Outcome], count: int, processes: int) -> list[_Outcome]:
    """Python code holds the GIL, so threads would take turns. A fork inherits `work` without pickling it."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _begin, (work,)) as pool:
        return list(pool.map(_work_on, range(count), chunksize=1 + count // (8 * processes)))


def _begin(work: Callable[[int], _Outcome]) -> None:
    _inherited[:] = [work]
    set_threads(1)


def _work_on(index: int) -> _Outcome:
    return _inherited[0](index)
