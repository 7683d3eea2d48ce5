"""The calls that differ between operating systems."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable

# Windows has no fork, and macOS aborts one that is made after its system libraries have loaded.
CAN_FORK = sys.platform == "linux"

# Windows reports a crash as an exit status with both top bits set.
_WINDOWS_FAULT = 0xC0000000


def guard_process_tree(process: "subprocess.Popen[bytes]") -> Callable[[], None]:
    """Gives a function that kills a process, started in a new session, with all that it has started.

    Except on Windows, that also happens if we are killed outright.
    """
    if sys.platform == "win32":
        return lambda: _kill_descendants(process.pid)
    # The shell waits for the end of its input, which comes when we close the pipe or cease to exist.
    guard = subprocess.Popen(
        ["/bin/sh", "-c", f"read line; kill -s KILL -- -{process.pid}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )

    def kill() -> None:
        guard.communicate(b"\n")  # a line, since a fork of ours may hold the pipe open

    return kill


def _kill_descendants(process_id: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        root = psutil.Process(process_id)
        for process in (*root.children(recursive=True), root):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def crash_of(status: int) -> str | None:
    """What a process died of, if its exit status says that it did not end by itself."""
    if status < 0:
        return signal.strsignal(-status)
    return f"fault {status:#x}" if status >= _WINDOWS_FAULT else None


def take_standard_streams() -> tuple[int, int]:
    """Our input and output under new descriptors, so that a script can neither read nor print to them."""
    taken = os.dup(0), os.dup(1)
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 0)
        os.dup2(nowhere.fileno(), 1)
    return taken
