"""Runs experiments from settings to Result. The command line and the pytest plugin both call this.

The judging and the recordings, which need numpy, are imported only once the workers are under way.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from rparity.config.model import Experiment
from rparity.errors import ParityError, RecordingError, message_of
from rparity.files import shown_path
from rparity.recording.source import source_of
from rparity.result import ExperimentResult, Side
from rparity.rules import Selector
from rparity.running.jobs import Given, python_job, r_job
from rparity.running.pool import Pool
from rparity.values.names import python_name

if TYPE_CHECKING:
    from rparity.trace import Trace

Outcome = TypeVar("Outcome")


def run_experiments(
    experiments: Sequence[Experiment], recorded: bool = False, show_progress: bool = False
) -> tuple[ExperimentResult, ...]:
    """One broken experiment does not stop the others."""
    return _side_by_side(
        experiments, lambda experiment, pool: _run(experiment, pool, recorded), show_progress
    )


def record_experiments(
    experiments: Sequence[Experiment], show_progress: bool = False
) -> tuple[bool | str, ...]:
    """For each experiment, whether its recording changed, or else what went wrong."""
    return _side_by_side(experiments, _record, show_progress)


def _side_by_side(
    experiments: Sequence[Experiment], work: Callable[[Experiment, Pool], Outcome], show_progress: bool
) -> tuple[Outcome, ...]:
    # The pool closes first, which on Ctrl-C frees the threads that wait for it.
    with ThreadPoolExecutor(min(len(experiments), 64)) as threads, Pool(show_progress) as pool:
        return tuple(threads.map(lambda experiment: work(experiment, pool), experiments))


def _record(experiment: Experiment, pool: Pool) -> bool | str:
    from rparity.compare.pairing import unreadable
    from rparity.recording.store import save

    try:
        job = r_job(experiment, watch_files=True)
        source = source_of(experiment, job)
        declared = source.declared_digests()
        traces = pool.submit(job).result()
        if problems := list(unreadable(traces[0], job.selectors)):
            return "\n".join(problems)
        return save(source, declared, traces)
    except Exception as error:
        return message_of(error)


def _run(experiment: Experiment, pool: Pool, recorded: bool) -> ExperimentResult:
    r_script, port = (shown_path(script, experiment.root) for script in (experiment.r, experiment.python))
    sides = Side(r_script, recorded), Side(port)
    blank = ExperimentResult(experiment.name, *sides, experiment.title, experiment.notes, experiment.seeds)
    errors: list[str] = []

    def attempt(work: Callable[[], Outcome]) -> Outcome | None:
        try:
            return work()
        except Exception as error:
            errors.append(message_of(error))
            return None

    r_run = None if recorded else pool.submit(r_job(experiment, watch_files=False))
    python_run = None if experiment.use_r or recorded else pool.submit(python_job(experiment, ()))

    from rparity.judging.experiment import judge
    from rparity.judging.sides import side_of

    r = attempt(r_run.result if r_run else lambda: _recording(experiment))
    if python_run is None and r:
        python_run = attempt(lambda: pool.submit(python_job(experiment, _borrowed(experiment, r))))
    python = attempt(python_run.result) if python_run else None
    blank = replace(blank, r=side_of(blank.r, r), python=side_of(blank.python, python))
    if r and python:
        earlier, remarks = (None, ()) if recorded else _earlier_answer(experiment)
        if result := attempt(lambda: judge(experiment, r, python, replace(blank, remarks=remarks), earlier)):
            return result
    return replace(blank, errors=tuple(errors))


def _recording(experiment: Experiment) -> "list[Trace]":
    from rparity.recording.store import load

    return load(source_of(experiment, r_job(experiment, watch_files=False)))


def _earlier_answer(experiment: Experiment) -> "tuple[Trace | None, tuple[str, ...]]":
    """A live run does not depend on the recording, so a bad one is only worth a remark."""
    if experiment.recording is None or not experiment.recording.exists():
        return None, ()
    try:
        return _recording(experiment)[0], ()
    except (RecordingError, OSError) as error:
        return None, (f"For the gate, {error}".replace("\n", " "),)


def _borrowed(experiment: Experiment, runs: "Sequence[Trace]") -> Given:
    from rparity.compare.pairing import find_key, unreadable

    selectors = [Selector(name) for name in experiment.use_r]
    if problems := [problem for trace in runs for problem in unreadable(trace, selectors)]:
        raise ParityError(f"use_r: {problems[0]}")
    return tuple(
        {
            python_name(selector.text): trace.observations[find_key(trace, selector) or ""].value
            for selector in selectors
        }
        for trace in runs
    )
