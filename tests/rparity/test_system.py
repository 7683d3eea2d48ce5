"""The harness works without the calls that only Linux has. sitecustomize hides them in the workers too."""

import os
import re
import subprocess
import sys

import pytest

from pairs import ROOT
from rparity import system

LIKE_MACOS = """
    import os, sys

    def refuse(event, arguments):
        if event == "open" and str(arguments[0]).startswith("/proc/cpuinfo"):
            raise FileNotFoundError(arguments[0])

    sys.addaudithook(refuse)
    del os.sched_getaffinity, os.fork
"""
LIKE_WINDOWS = f"""{LIKE_MACOS}
    del os.pwrite, os.killpg, os.wait
    sys.modules["fcntl"] = sys.modules["resource"] = None
"""


def rparity(project, hidden, *arguments):
    hider = project.write("hidden/sitecustomize.py", hidden)
    search = os.pathsep.join([str(hider.parent), *sys.path])
    return subprocess.run(
        [sys.executable, "-m", "rparity", *arguments],
        cwd=project.folder,
        env={**os.environ, "PYTHONPATH": search},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("settings", ["", "seeds = 2"])
def test_recording_and_the_gate_work_without_linuxs_calls(project, settings):
    port = "import os\nassert not hasattr(os, 'fork')\nx = int(os.environ['RPARITY_RUN']) + 1 / 3"
    project.experiment('x <- as.integer(Sys.getenv("RPARITY_RUN")) + 1 / 3', port, settings)
    done = rparity(project, LIKE_MACOS, "record")
    assert done.returncode == 0, done.stderr
    done = rparity(project, LIKE_WINDOWS, "run", "--recorded", "--out", "out")
    assert done.returncode == 0, done.stdout + done.stderr


def test_memory_is_in_bytes_on_each_system(monkeypatch):
    on_linux = system.peak_bytes()
    assert on_linux > 10e6
    monkeypatch.setattr(sys, "platform", "darwin")
    assert system.peak_bytes() == pytest.approx(on_linux / 1024, rel=0.1)


def test_no_other_module_makes_such_calls():
    unportable = re.compile(r"import (fcntl|resource)\b|os\.(pwrite|sched_|killpg)|/proc/\w|C\.UTF-8")
    modules = (ROOT / "harness").rglob("*.py")
    assert [path.name for path in modules if unportable.search(path.read_text())] == ["system.py"]
