"""A script that does not finish ends in status 2, with its line, and leaves no process behind."""

import os
import pty
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('stop("out of luck")', "out of luck"),
        ("y <- 1 +* 2", "unexpected '*'"),
        ("base::q()", "ended early"),
        ("library(notapackage)", "there is no package called"),
        ("tools::pskill(Sys.getpid(), 11)", "crashed"),
        ('name <- readline("Name? ")', "waits for input"),
        ('name <- readLines("stdin")', "waits for input"),
        ("name <- scan()", "waits for input"),
        ('menu(c("a", "b"))', "non-interactively"),
        ("f <- function() f(); f()", "recursion"),
    ],
)
def test_a_fault_in_r(project, line, message):
    outcome = project.check(f"x <- 1\n{line}\nx <- 1", "x = 1")
    assert (outcome.status, outcome.result["verdict"]) == (2, "error")
    assert "original.R:2" in outcome.text
    assert message in outcome.text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("y = 1 +* 2", "SyntaxError"),
        ("import sys; sys.exit(0)", "ended early"),
        ("import os; os._exit(0)", "ended early"),
        ("import notapackage", "No module named 'notapackage'"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("name = input()", "waits for input"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    ],
)
def test_a_fault_in_python(project, line, message):
    outcome = project.check("x <- 1", f"x = 1\n{line}\nx = 1")
    assert (outcome.status, outcome.result["verdict"]) == (2, "error")
    assert "port.py:2" in outcome.text
    assert message in outcome.text
    assert "Traceback" not in outcome.text


def test_endless_loops_time_out(project):
    outcome = project.check(
        "x <- 1\nrepeat try(Sys.sleep(1))", "import time\nwhile True: time.sleep(1)", "--timeout", 6
    )
    assert outcome.status == 2
    assert "original.R:2: timed out after 6 s" in outcome.text
    assert "port.py:2: timed out after 6 s" in outcome.text


def test_a_script_in_another_encoding_is_refused(project):
    outcome = project.check("x <- 1\ny <- '\u4e2d\u6587'".encode("gbk"), "x = 1")
    assert (outcome.status, "original.R:2 is not UTF-8" in outcome.text) == (2, True)


def test_no_r_is_an_error_that_says_how_to_get_it(project, monkeypatch):
    monkeypatch.setenv("R_HOME", str(project.folder))
    outcome = project.check("x <- 1", "x = 1")
    assert (outcome.status, "Install R" in outcome.text) == (2, True)


def test_one_broken_experiment_does_not_stop_the_others(project):
    more = '[experiments.{}]\nr = "absent.R"\npython = "port.py"\nslow = {}\n'
    outcome = project.run("x <- 1", "x = 1", more.format("broken", "false") + more.format("slow", "true"))
    verdicts = {each["name"]: each["verdict"] for each in outcome.result["experiments"]}
    assert (outcome.status, verdicts) == (2, {"demo": "pass", "broken": "error"})


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupt_leaves_no_process(project, ending):
    project.pair(
        'cat(Sys.getpid(), "\n", file = "r.id")\nrepeat Sys.sleep(1)',
        "import subprocess\nchild = subprocess.Popen(['sleep', '99'])\n"
        "with open('child.id', 'w') as file: print(child.pid, file=file)\nchild.wait()",
    )
    files = [project.folder / "r.id", project.folder / "child.id"]
    command = [sys.executable, "-m", "rparity", "check", "original.R", "port.py"]
    with subprocess.Popen(command, cwd=project.folder, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: all(path.exists() and path.read_text().endswith("\n") for path in files))
        process.send_signal(ending)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode not in (0, 1)
    wait_until(lambda: not any(is_running(int(path.read_text())) for path in files))


def test_a_long_run_shows_progress_on_a_terminal(project):
    project.pair("x <- 1", "import os, time\nwhile not os.path.exists('seen'): time.sleep(0.05)\nx = 1")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [sys.executable, "-m", "rparity", "check", "original.R", "port.py", "--timeout", "60"]
    with subprocess.Popen(command, cwd=project.folder, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"port.py line 2" not in shown:
            shown += os.read(screen, 1000)
        project.write("seen", "")
    os.close(screen)
    assert process.returncode == 0
