"""Runs one job's script in workers, and collects its traces."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from rparity import system
from rparity.errors import ParityError
from rparity.running.environment import Environment
from rparity.running.process import Worker, WorkerLostError
from rparity.scripts.model import LanguageName
from rparity.workers.job import Job
from rparity.workers.mailbox import receive
from rparity.workers.runs import run_in_forks, run_once
from rparity.workers.session import Session

if TYPE_CHECKING:
    from rparity.trace import Trace


def run_job(
    job: Job,
    start: Callable[[LanguageName, bool, Environment], Worker],
    afterwards: Callable[[Worker], None],
    on_position: Callable[[str], None],
) -> "list[Trace]":
    """A trace for each run. Anything less than a finished script raises ParityError.

    The worker of a single run that finishes is handed, alive, to `afterwards`.
    """
    if not job.workdir.is_dir():
        raise ParityError(f"the working directory {job.workdir} does not exist.")

    environment = Environment((job.script.path.parent, job.workdir), job.interpreter)

    def run_in_worker(request: Callable[[Session], None], runs: Sequence[int]) -> "list[Trace]":
        # Over seeds, the runs fill the cores already.
        worker = start(job.side, job.runs > 1, environment)
        done: Callable[[Worker], None] = Worker.close
        try:
            traces = _traces(worker, request, job, runs, on_position)
            done = afterwards if job.runs == 1 else done
            return traces
        finally:
            done(worker)

    if job.runs == 1:
        return run_in_worker(partial(run_once, job, 0), [0])
    if system.CAN_FORK:
        return run_in_worker(partial(run_in_forks, job), range(job.runs))
    with ThreadPoolExecutor(system.core_count()) as threads:
        each = threads.map(lambda run: run_in_worker(partial(run_once, job, run), [run]), range(job.runs))
        return [trace for (trace,) in each]


def _traces(
    worker: Worker,
    request: Callable[[Session], None],
    job: Job,
    runs: Sequence[int],
    on_position: Callable[[str], None],
) -> "list[Trace]":
    mailbox, finished, lost = worker.mailbox, 0, None

    def has_advanced() -> bool:
        """Over seeds, the clock starts again whenever a run finishes."""
        nonlocal finished
        before, finished = finished, mailbox.finished()
        over_seeds = job.runs > 1
        on_position(
            f"run {runs[0] + finished}/{job.runs}" if over_seeds else f"line {mailbox.running()[1] or 0}"
        )
        return finished > before

    try:
        worker.ask(request, job.timeout, has_advanced)
    except WorkerLostError as error:
        lost = error
    except ParityError as error:
        raise ParityError(f"{_in_run(runs[0])}{error}") from None
    outcomes = {run: receive(mailbox.outcome(run)) for run in runs if mailbox.outcome(run).exists()}
    for run, outcome in outcomes.items():
        if isinstance(outcome, str):
            raise ParityError(_in_run(run) + outcome)
    if len(outcomes) == len(runs):
        return list(outcomes.values())
    run, line = mailbox.running()
    raise ParityError(f"{_in_run(run)}{job.label}{f':{line}' if line else ''}: {lost}")


def _in_run(run: int) -> str:
    return f"in run {run} over seeds, " if run else ""
