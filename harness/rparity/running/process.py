"""Runs one job in a process of its own, and leaves no process behind."""

import contextlib
import fcntl
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rparity.errors import ParityError
from rparity.r_installation import r_search_path, require_r, steady_blas
from rparity.workers.job import Job
from rparity.workers.mailbox import Mailbox, receive, send

if TYPE_CHECKING:
    from rparity.trace import Trace

_POLL_SECONDS = 0.1


def run_job(job: Job, cancelled: threading.Event, on_position: Callable[[str], None]) -> "list[Trace]":
    """A trace for each run. Anything less than a finished script raises ParityError."""
    if job.side == "R":
        require_r()
    if not job.script.is_file():
        raise ParityError(f"the {job.side} script {job.label} does not exist.")
    if not job.workdir.is_dir():
        raise ParityError(f"the working directory {job.workdir} does not exist.")
    with tempfile.TemporaryDirectory(prefix="rparity-", ignore_cleanup_errors=True) as folder:
        mailbox = Mailbox(Path(folder))
        send(mailbox.job, job)
        with _worker(job, mailbox) as process:
            in_time = _wait(process, job, mailbox, cancelled, on_position)
        return _traces(job, mailbox, process.returncode if in_time else None)


@contextlib.contextmanager
def _worker(job: Job, mailbox: Mailbox) -> Iterator["subprocess.Popen[bytes]"]:
    lifeline, held_end = os.pipe()
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "rparity.workers", str(mailbox.folder), job.side],
            env=_environment(job, mailbox.folder),
            cwd=mailbox.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[lifeline],
            start_new_session=True,
        )
        # If we are killed outright our end closes, and the kernel ends the worker's group with SIGIO.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -process.pid)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        try:
            yield process
        finally:
            # R swallows SIGINT, and the group includes any cluster workers that the script started.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    finally:
        os.close(lifeline)
        os.close(held_end)


def _environment(job: Job, scratch: Path) -> dict[str, str]:
    environment = {**os.environ, "TMPDIR": str(scratch), "PYTHONUTF8": "1", "MPLBACKEND": "Agg"}
    if search := environment.get("PYTHONPATH"):  # the worker starts in another folder
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, search.split(os.pathsep)))
    if job.runs > 1:  # the runs fill the cores already
        environment |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
    if job.side == "R":
        environment |= {"PATH": r_search_path(), "LC_ALL": "C.UTF-8", "LANGUAGE": "en", "CLI_NO_THREAD": "1"}
        environment |= {"R_PROFILE_USER": os.devnull, "R_ENVIRON_USER": os.devnull}
        environment |= {"OPENBLAS_NUM_THREADS": "1", **steady_blas()}  # R's last bits depend on both
    return environment


def _wait(
    process: "subprocess.Popen[bytes]",
    job: Job,
    mailbox: Mailbox,
    cancelled: threading.Event,
    on_position: Callable[[str], None],
) -> bool:
    """False if the time ran out. Over seeds, the clock starts again whenever a run finishes."""
    finished, deadline = 0, time.monotonic() + job.timeout
    while not cancelled.is_set() and time.monotonic() < deadline:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
            return True
        if (count := mailbox.finished()) > finished:
            finished, deadline = count, time.monotonic() + job.timeout
        on_position(f"run {finished}/{job.runs}" if job.runs > 1 else f"line {mailbox.running()[1] or 0}")
    return False


def _traces(job: Job, mailbox: Mailbox, status: int | None) -> "list[Trace]":
    finished = [run for run in range(job.runs) if mailbox.outcome(run).exists()]
    outcomes = [receive(mailbox.outcome(run)) for run in finished]
    for run, outcome in zip(finished, outcomes, strict=True):
        if isinstance(outcome, str):
            raise ParityError(_in_run(run) + outcome)
    if len(outcomes) == job.runs:
        return outcomes
    run, line = mailbox.running()
    raise ParityError(f"{_in_run(run)}{job.label}{f':{line}' if line else ''}: {_ending(job, status)}")


def _in_run(run: int) -> str:
    return f"in run {run} over seeds, " if run else ""


def _ending(job: Job, status: int | None) -> str:
    if status is None:
        return f"timed out after {job.timeout:g} s. If it needs longer, raise the timeout."
    if status < 0:
        return f"{job.side} crashed: {signal.strsignal(-status)}."
    cause = "q()" if job.side == "R" else "os._exit()"
    return f"the script ended early, with exit status {status}, as after {cause}."
