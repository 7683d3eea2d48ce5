"""A worker process: runs one script, once or once for each seed, and leaves the outcomes in its mailbox."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from rparity.cores import core_count
from rparity.errors import message_of
from rparity.workers.job import Job
from rparity.workers.mailbox import Mailbox, receive, send

if TYPE_CHECKING:
    from rparity.workers.tracer import Language


def main(mailbox: Mailbox, side: str) -> None:
    # R's libraries must load before numpy's, which the job may hold.
    if side == "R":
        from rparity.workers.r.startup import start_r

        start_r()
        from rparity.workers.r.language import RScript as Script
    else:
        from rparity.workers.python.language import PythonScript as Script  # type: ignore[assignment]

    job: Job = receive(mailbox.job)
    script = Script(job)
    if job.runs == 1:
        _run(script, job, mailbox, 0)
    else:
        _fork_runs(script, job, mailbox)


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
                _finish(partial(_run, script, job, mailbox, run), mailbox.outcome(run))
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
    if os.WIFSIGNALED(status):
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


def _finish(work: Callable[[], None], outcome: Path) -> NoReturn:
    try:
        work()
        # Threads that the script left running must not keep the process alive.
        os._exit(0)
    except Exception as fault:
        send(outcome, message_of(fault))
    os._exit(1)


if __name__ == "__main__":
    _mailbox = Mailbox(Path(sys.argv[1]))
    _finish(lambda: main(_mailbox, sys.argv[2]), _mailbox.outcome(0))
