"""Runs experiments and probes from settings to Result, for the command line and the pytest plugin.

The judging and the recordings, which need numpy, are imported only once the workers are under way.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from rparity.config.experiments import Entry
from rparity.config.model import Experiment
from rparity.draw_log import DrawReplay
from rparity.errors import ParityError, RecordingError, message_of
from rparity.files import shown_path
from rparity.recording.source import source_of
from rparity.result import ExperimentResult, FunctionResult, Result, Side
from rparity.rules import Selector
from rparity.running.jobs import Borrowed, python_job, r_job
from rparity.running.pool import Pool
from rparity.values.names import python_name
from rparity.workers.job import Job

if TYPE_CHECKING:
    from rparity.trace import Trace

Outcome = TypeVar("Outcome")


def run_entries(entries: Sequence[Entry], recorded: bool = False, show_progress: bool = False) -> Result:
    """One that is broken does not stop the others."""

    def run(entry: Entry, pool: Pool) -> ExperimentResult | FunctionResult:
        if isinstance(entry, Experiment):
            return _run(entry, pool, recorded)
        from rparity.probing.probe import probe

        return probe(entry, pool, recorded)

    results = _side_by_side(entries, run, show_progress)
    return Result(
        experiments=tuple(each for each in results if isinstance(each, ExperimentResult)),
        functions=tuple(each for each in results if isinstance(each, FunctionResult)),
    )


def record_entries(entries: Sequence[Entry], show_progress: bool = False) -> tuple[bool | str, ...]:
    """For each, whether its recording changed, or else what went wrong."""

    def record(entry: Entry, pool: Pool) -> bool | str:
        from rparity.probing.probe import record_function

        try:
            return _record(entry, pool) if isinstance(entry, Experiment) else record_function(entry, pool)
        except Exception as error:
            return message_of(error)

    return _side_by_side(entries, record, show_progress)


def _side_by_side(
    entries: Sequence[Entry], work: Callable[[Entry, Pool], Outcome], show_progress: bool
) -> tuple[Outcome, ...]:
    # The pool closes first, which on Ctrl-C frees the threads that wait for it.
    with ThreadPoolExecutor(min(len(entries), 64)) as threads, Pool(show_progress) as pool:
        return tuple(threads.map(lambda entry: work(entry, pool), entries))


def _record(experiment: Experiment, pool: Pool) -> bool:
    from rparity.pairing.listed import unreadable
    from rparity.recording.store import refuse_untracked, save

    job = r_job(experiment, watch_files=True)
    source = source_of(experiment, job)
    declared = source.declared_digests()
    traces = pool.submit(job).result()
    if problems := list(unreadable(traces[0], job.selectors)):
        raise ParityError("\n".join(problems))
    if not experiment.declares_inputs:
        refuse_untracked(traces)
    return save(source, declared, [_without_housekeeping(trace, experiment) for trace in traces])


def _without_housekeeping(trace: "Trace", experiment: Experiment) -> "Trace":
    """Times would change the recording each time, and settings may be secret."""
    from rparity.trace import NOT_KEPT

    wanted = {
        python_name(name) for name in (*experiment.use_r, *(each.r.key for each in experiment.requests))
    }
    events = (
        replace(event, value=NOT_KEPT)
        if event.nature == "housekeeping" and python_name(event.name) not in wanted
        else event
        for event in trace.events
    )
    return replace(trace, events=tuple(events))


def _run(experiment: Experiment, pool: Pool, recorded: bool) -> ExperimentResult:
    r_script, port = (shown_path(script, experiment.root) for script in (experiment.r, experiment.python))
    sides = Side(r_script, recorded), Side(port)
    blank = ExperimentResult(experiment.name, *sides, experiment.title, experiment.notes, experiment.seeds)
    blank = replace(blank, source=experiment.source)
    errors: list[str] = []

    def attempt(work: Callable[[], Outcome]) -> Outcome | None:
        try:
            return work()
        except Exception as error:
            errors.append(message_of(error))
            return None

    original = attempt(lambda: r_job(experiment, watch_files=False))
    ported = attempt(lambda: python_job(experiment))
    if not original or not ported:
        return replace(blank, errors=tuple(errors))
    submit = partial(pool.submit, keep=experiment.what_if > 0)
    r_run = None if recorded else submit(original)
    python_run = None if experiment.use_r or experiment.same_draws or recorded else submit(ported)

    from rparity.judging.experiment import Judge
    from rparity.judging.sides import side_of

    r = attempt(r_run.result if r_run else lambda: _recording(experiment, original))
    if python_run is None and r:
        python_run = attempt(lambda: submit(_given_rs_work(ported, experiment, r)))
    python = attempt(python_run.result) if python_run else None
    blank = replace(blank, r=side_of(blank.r, r), python=side_of(blank.python, python))
    runs = {"R": r_run, "Python": python_run}
    workers = {side: worker for side, run in runs.items() if run and (worker := pool.worker_of(run))}

    def judged(r: "list[Trace]", python: "list[Trace]") -> ExperimentResult:
        earlier, remarks = (None, ()) if recorded else _earlier_answer(experiment, original)
        remarks = (*original.script.remarks, *ported.script.remarks, *remarks)
        judge = Judge(experiment, r, python)
        result = judge.result(replace(blank, remarks=remarks), earlier)
        if experiment.same_draws:
            result = _given_same_draws(
                result, experiment, _given_rs_work(ported, experiment, r), r, python[0], pool
            )
        if not (workers and (first := result.first_divergence) and first.name in judge.matches):
            return result
        from rparity.what_if import with_causes

        return with_causes(
            result, judge, workers, {"R": original.script, "Python": ported.script}, experiment.what_if
        )

    result = attempt(lambda: judged(r, python)) if r and python else None
    for worker in workers.values():
        worker.close()
    return result or replace(blank, errors=tuple(errors))


def _given_rs_work(port: Job, experiment: Experiment, r: "Sequence[Trace]") -> Job:
    from rparity.judging.same_draws import replay_of

    replay = replay_of(experiment, r[0]) if experiment.same_draws else None
    return replace(port, borrowed=_borrowed(experiment, r), replay=replay)


def _given_same_draws(
    result: ExperimentResult, experiment: Experiment, port: Job, r: "list[Trace]", python: "Trace", pool: Pool
) -> ExperimentResult:
    from rparity.judging.experiment import Judge
    from rparity.judging.same_draws import given_draws

    tried = []

    def passes(replay: DrawReplay) -> bool:
        tried.append(replay)
        try:
            [other] = pool.submit(replace(port, replay=replay)).result()
        except ParityError:  # other draws may well break the port
            return False
        has_parted = bool(other.served and other.served.parting)
        return not has_parted and Judge(experiment, r, [other]).result(result).verdict == "pass"

    assert port.replay
    judged = given_draws(result, port.replay, python, passes)
    if tried and python.files.written:
        pool.submit(port).result()  # its files must not be left as a trial wrote them
    return judged


def _recording(experiment: Experiment, job: Job) -> "list[Trace]":
    from rparity.recording.store import load

    return load(source_of(experiment, job))


def _earlier_answer(experiment: Experiment, job: Job) -> "tuple[Trace | None, tuple[str, ...]]":
    """A live run does not depend on the recording, so a bad one is only worth a remark."""
    if experiment.recording is None or not experiment.recording.exists():
        return None, ()
    try:
        return _recording(experiment, job)[0], ()
    except (RecordingError, OSError) as error:
        return None, (f"For the gate, {error}".replace("\n", " "),)


def _borrowed(experiment: Experiment, runs: "Sequence[Trace]") -> Borrowed:
    from rparity.pairing.listed import select, unreadable

    selectors = [Selector(name) for name in experiment.use_r]
    if problems := [problem for trace in runs for problem in unreadable(trace, selectors)]:
        raise ParityError(f"use_r: {problems[0]}")
    return tuple(
        {python_name(each.text): event.value for each in selectors if (event := select(trace, each))}
        for trace in runs
    )
