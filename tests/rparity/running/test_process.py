"""A worker answers until it is closed, and its loss is reported."""

from dataclasses import dataclass
from operator import attrgetter

import psutil
import pytest

from rparity import system
from rparity.config.model import Experiment
from rparity.errors import ParityError
from rparity.running.jobs import python_job
from rparity.running.pool import Pool
from rparity.running.process import Worker, WorkerLostError


@dataclass
class Evaluate:
    """Arrives as a function of the session, because a worker cannot import this module."""

    code: str

    def __reduce__(self):
        return eval, (f"lambda session, load=__import__: {self.code}", {})


def test_a_worker_keeps_its_state_and_survives_a_failed_request():
    with Worker("Python") as worker:
        worker.ask(Evaluate("session.kept.update(x=bytes(10**6)) or print('noise', flush=True)"), 60)
        with pytest.raises(ParityError, match="ZeroDivisionError"):
            worker.ask(Evaluate("1 / 0"), 60)
        assert worker.ask(attrgetter("kept"), 60) == {"x": bytes(10**6)}


@pytest.mark.parametrize(
    ("code", "timeout", "message"),
    [("load('os').abort()", 60, "Python crashed"), ("load('time').sleep(99)", 0.2, "timed out")],
)
def test_a_lost_worker_leaves_no_process(code, timeout, message):
    with Worker("Python") as worker:
        child = psutil.Process(worker.ask(Evaluate("load('subprocess').Popen(['sleep', '99']).pid"), 60))
        with pytest.raises(WorkerLostError, match=message):
            worker.ask(Evaluate(code), timeout)
        assert worker.is_closed
    psutil.wait_procs([child], 1)
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE


def test_a_kept_worker_still_has_its_script(project):
    script = project.write("port.py", "x = 1")
    with Pool() as pool:
        traces = pool.submit(python_job(Experiment("demo", project.folder, script, script), ()), keep=True)
        traces.result()
        worker = pool.worker_of(traces)
        assert worker.ask(Evaluate("len(session.language.statements)"), 60) == 1
    assert worker.is_closed


def test_seeds_need_no_fork(project, monkeypatch):
    monkeypatch.setattr(system, "CAN_FORK", False)
    script = project.write("port.py", "import os\nx = int(os.environ['RPARITY_RUN'])\nparent = os.getppid()")
    with Pool() as pool:
        job = python_job(Experiment("demo", project.folder, script, script, seeds=3), ())
        seen = [trace.observations for trace in pool.submit(job).result()]
    assert [each["x"].value.data.item() for each in seen] == [0, 1, 2]
    assert {each["parent"].value.data.item() for each in seen} == {psutil.Process().pid}
