"""The requests that run a script, once or once for each seed, and leave the outcomes in the mailbox."""

import gc
import os
import signal
from typing import TYPE_CHECKING, NoReturn

from rparity.errors import message_of
from rparity.system import confine, core_count, end_with
from rparity.workers.job import Job
from rparity.workers.mailbox import Mailbox, receive, send
from rparity.workers.session import Session

if TYPE_CHECKING:
    from rparity.workers.language import Language
    from rparity.workers.replay import Findings, Subject


def run_once(job: Job, run: int, session: Session) -> None:
    session.language = _script(job)
    _run(session.language, job, session.mailbox, run)


def run_in_forks(job: Job, session: Session) -> None:
    _fork_runs(_script(job), job, session.mailbox)


def investigate_subject(subject: "Subject", seconds: float, session: Session) -> "Findings":
    """After this the worker can no longer write, start a process or connect."""
    from rparity.workers.replay import investigate

    assert session.language is not None
    if "replay" not in session.kept:
        confine(keep=session.channels)
        session.kept["replay"] = session.language.replay()
    return investigate(session.kept["replay"], subject, seconds)


def _script(job: Job) -> "Language":
    if job.side == "R":
        from rparity.workers.r.language import RScript
        from rparity.workers.r.values import load_own_models as load_own_r_models

        load_own_r_models(job.root)
        return RScript(job)
    from rparity.values.model_table import load_own_models
    from rparity.workers.python.language import PythonScript

    load_own_models(job.root)
    return PythonScript(job)


def _run(script: "Language", job: Job, mailbox: Mailbox, run: int) -> None:
    from rparity.workers.tracer import Tracer

    os.environ["RPARITY_RUN"] = str(run)
    process = os.getpid()
    with mailbox.position(run).open("wb", buffering=0) as position:
        trace = Tracer(script, job, position.fileno()).run(run)
    if os.getpid() == process:  # the script itself may have forked
        send(mailbox.outcome(run), trace)


def _fork_runs(script: "Language", job: Job, mailbox: Mailbox) -> None:
    """Start-up is paid once. This process never runs the script itself, so it is safe to fork."""
    script.preload()
    waiting = list(reversed(range(job.runs)))
    running: dict[int, int] = {}
    while waiting or running:
        gc.freeze()  # a fork's collector would otherwise visit, and so copy, every object
        while waiting and len(running) < core_count():
            run = waiting.pop()
            if not (child := os.fork()):
                _run_in_fork(script, job, mailbox, run)
            running[child] = run
        child, status = os.wait()
        if child not in running:  # a package started it while loading
            continue
        run = running.pop(child)
        if status or not mailbox.outcome(run).exists():
            _give_up(run, status, running, mailbox)
        if run == 0 and waiting:  # it shows which packages load only when they are needed
            script.preload(receive(mailbox.outcome(0)).versions)


def _give_up(failed: int, status: int, running: dict[int, int], mailbox: Mailbox) -> NoReturn:
    """Ends as the earliest run that fails did, so that the message does not depend on which was quickest."""
    for child, run in running.items():
        if run > failed:
            os.kill(child, signal.SIGKILL)
        ending = os.waitpid(child, 0)[1]
        if run < failed and (ending or not mailbox.outcome(run).exists()):
            failed, status = run, ending
    end_with(status)


def _run_in_fork(script: "Language", job: Job, mailbox: Mailbox, run: int) -> NoReturn:
    try:
        _run(script, job, mailbox, run)
        # Threads that the script left running must not keep the process alive.
        os._exit(0)
    except Exception as fault:
        send(mailbox.outcome(run), message_of(fault))
    os._exit(1)
