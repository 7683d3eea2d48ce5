"""The calls that differ between operating systems."""

import contextlib
import hashlib
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

# Windows has no fork, and macOS aborts one that is made after its system libraries have loaded.
CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")

UTF_8_LOCALE = "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"

# Windows reports a crash as an exit status with both top bits set.
_WINDOWS_FAULT = 0xC0000000


def core_count() -> int:
    """Only Linux tells which of the machine's cores we may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def has_avx512() -> bool:
    """False where the system does not say."""
    try:
        return b"avx512f" in Path("/proc/cpuinfo").read_bytes()
    except OSError:
        return False


def peak_bytes() -> int:
    """The most memory that this process has held, or 0 where the system does not say."""
    with contextlib.suppress(ImportError):
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with contextlib.suppress(ImportError):  # a port's own environment may lack it
        import psutil

        return int(getattr(psutil.Process().memory_info(), "peak_wset", 0))
    return 0


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One of this user's processes at a time. The lock stays out of the folder, which git may track."""
    from filelock import FileLock

    name = hashlib.sha256(os.fsencode(os.path.expanduser("~") + os.path.realpath(folder))).hexdigest()  # noqa: PTH111
    with FileLock(Path(tempfile.gettempdir()) / f"rparity-{name[:32]}.lock"):
        yield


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


def limit_memory(most_bytes: int) -> None:
    """A larger allocation then fails in this process. Only Linux enforces it."""
    if sys.platform == "linux":
        import resource

        current, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if current == resource.RLIM_INFINITY or current > most_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, ceiling))


def end_with(status: int) -> NoReturn:
    """Ends this process as the fork with this wait status ended."""
    if sys.platform != "win32" and os.WIFSIGNALED(status):
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.waitstatus_to_exitcode(status))
