"""The calls that differ between operating systems."""

import contextlib
import hashlib
import os
import pickle
import re
import signal
import stat
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NoReturn, TypeVar

Answer = TypeVar("Answer")

# Windows has no fork, and macOS aborts one that is made after its system libraries have loaded.
CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")

UTF_8_LOCALE = "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"

# Where a process reads its own peak memory. ru_maxrss will not do, for it starts from that of the parent.
STATUS_FILE = "/proc/self/status" if sys.platform == "linux" else ""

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


def peak_bytes_in(status: str) -> int | None:
    """From the text of a process's STATUS_FILE."""
    peak = re.search(r"^VmHWM:\s*(\d+) kB", status, re.MULTILINE)
    return int(peak[1]) * 1024 if peak else None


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


@contextlib.contextmanager
def time_limit(seconds: float, error: type[BaseException]) -> Iterator[None]:
    """Raises the error in Python code that runs for longer. Windows has no such timer."""
    if not hasattr(signal, "setitimer"):
        yield
        return

    def stop(number: int, frame: object) -> None:
        raise error

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 0.001), 0.05)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def confine(keep: Collection[int]) -> None:
    """From now on, for good, this process writes only to these descriptors.

    What it has open for writing leads nowhere. On Linux the kernel also refuses it every new file, process
    and connection, which stops native code too.
    """
    for number in map(int, os.listdir("/dev/fd")) if sys.platform != "win32" else ():  # noqa: PTH208
        with contextlib.suppress(OSError):  # the listing's own is closed already
            if number not in keep and _leads_outside(number):
                with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
                    os.dup2(nowhere.fileno(), number)
    if sys.platform == "linux" and os.uname().machine == "x86_64":
        _refuse_system_calls()


def _leads_outside(descriptor: int) -> bool:
    import fcntl

    is_writable = fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_WRONLY | os.O_RDWR)
    return bool(is_writable and stat.S_IFMT(os.fstat(descriptor).st_mode))  # an event has no file type


# x86-64's numbers for the calls that connect, start or signal a process, or change a file by its name.
_REFUSED_CALLS = (
    *(
        41,
        42,
        57,
        58,
        59,
        62,
        76,
        82,
        83,
        84,
        85,
        86,
        87,
        88,
        90,
        91,
        92,
        93,
        94,
        132,
        133,
        188,
        189,
        190,
        197,
        198,
    ),
    *(199, 235, 258, 259, 260, 261, 263, 264, 265, 266, 268, 280, 316, 322, 425, 437, 452),
)


def _refuse_system_calls() -> None:
    """A seccomp filter, for every thread."""
    import ctypes

    load, equals, has_bits, answer = 0x20, 0x15, 0x45, 0x06
    allow, refuse, unknown = ((answer, 0, 0, action) for action in (0x7FFF0000, 0x50000 | 1, 0x50000 | 38))
    writing, thread = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0x10000
    program = [(load, 0, 0, 0)]
    for number in _REFUSED_CALLS:
        program += [(equals, 0, 1, number), refuse]
    program += [(equals, 0, 1, 435), unknown]  # clone3, so that the C library falls back to clone
    # open, openat and clone, by the flags in one of their arguments
    for number, argument, bits, outcomes in (
        (2, 1, writing, (refuse, allow)),
        (257, 2, writing, (refuse, allow)),
        (56, 0, thread, (allow, refuse)),
    ):
        program += [
            (equals, 0, 4, number),
            (load, 0, 0, 16 + 8 * argument),
            (has_bits, 0, 1, bits),
            *outcomes,
        ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in (*program, allow)))
    libc = ctypes.CDLL(None, use_errno=True)
    no_new_privileges, seccomp, set_filter, all_threads = 38, 317, 1, 1
    header = struct.pack("HP", len(program) + 1, ctypes.addressof(code))
    if libc.prctl(no_new_privileges, 1, 0, 0, 0) or libc.syscall(seccomp, set_filter, all_threads, header):
        raise OSError(ctypes.get_errno(), "this process cannot be confined")


def in_confined_fork(work: Callable[[], Answer], seconds: float) -> Answer | None:
    """None if the work fails, crashes or takes too long."""
    import select
    import warnings

    reading, writing = os.pipe()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of threads; a fork that they lock is killed
        child = os.fork()
    if not child:
        try:
            confine(keep=[writing])
            os.write(writing, pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)
    try:
        answer = os.read(reading, 1 << 16) if select.select([reading], [], [], seconds)[0] else b""
    finally:
        os.close(reading)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None
