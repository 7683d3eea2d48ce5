"""A worker process, which answers requests until it is closed, and leaves no process behind."""

import contextlib
import pickle
import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Self, TypeVar

from rparity.errors import ParityError
from rparity.r_installation import require_r
from rparity.running.environment import Environment
from rparity.scripts.model import LanguageName
from rparity.system import crash_of, guard_process_tree
from rparity.workers.mailbox import Mailbox, read_messages, unpickled, write_message
from rparity.workers.session import Session

Answer = TypeVar("Answer")

# How often a wait looks up to show progress. An answer ends it at once.
_TICK_SECONDS = 0.1


class WorkerLostError(ParityError):
    """The worker crashed, quit or ran out of time, and is closed."""

    def __init__(self, side: LanguageName, status: int | None, timeout: float) -> None:
        self.timed_out = status is None
        if status is None:
            ending = f"timed out after {timeout:g} s. If it needs longer, raise the timeout."
        elif crash := crash_of(status):
            ending = f"{side} crashed: {crash}."
        else:
            cause = "q()" if side == "R" else "os._exit()"
            ending = f"the script ended early, with exit status {status}, as after {cause}."
        super().__init__(ending)


class Worker:
    """Starts at once, without waiting. One thread at a time may ask."""

    def __init__(
        self,
        side: LanguageName,
        single_threaded: bool = False,
        cancelled: threading.Event | None = None,
        environment: Environment | None = None,
    ) -> None:
        if side == "R":
            require_r()
        environment = environment or Environment()
        self.side = side
        self.is_closed = False
        self._cancelled = cancelled or threading.Event()
        self._closing = threading.Lock()
        self._scratch = tempfile.TemporaryDirectory(prefix="rparity-", ignore_cleanup_errors=True)
        self.mailbox = Mailbox(Path(self._scratch.name))
        self._process = subprocess.Popen(
            environment.command(side, self.mailbox.folder),
            env=environment.variables(side, single_threaded, self.mailbox.folder),
            cwd=self._scratch.name,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        # R swallows SIGINT, and the tree includes any cluster workers that a script started.
        self._kill = guard_process_tree(self._process)
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bytes | int] = queue.SimpleQueue()
        # Threads, since Windows cannot wait on a pipe with a time limit. The end of the pipe does not tell
        # of a crash, because a script's forks keep it open.
        pipes = self._process.stdin, self._process.stdout
        threading.Thread(target=self._exchange, args=pipes, daemon=True).start()
        threading.Thread(target=lambda: self._answers.put(self._process.wait()), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def ask(
        self,
        request: Callable[[Session], Answer],
        timeout: float,
        has_advanced: Callable[[], bool] = lambda: False,
    ) -> Answer:
        """Runs `request(session)` in the worker. The request and its answer must be picklable.

        If it raises, so does this, with ParityError, and the worker lives on; else see WorkerLostError.
        `has_advanced` is called now and then during the wait, and True starts the clock again.
        """
        if self.is_closed:
            raise ParityError(f"the {self.side} process has ended.")
        self._requests.put(pickle.dumps(request, pickle.HIGHEST_PROTOCOL))
        reply = None
        try:
            reply = self._wait(timeout, has_advanced)
        finally:
            if not isinstance(reply, bytes):  # a late answer must never be taken for the next one
                self._end()
        if not isinstance(reply, bytes):
            raise WorkerLostError(self.side, reply, timeout)
        answer: Answer
        fault, answer = unpickled(reply)
        if fault is not None:
            raise ParityError(fault)
        return answer

    def close(self) -> None:
        self._end()
        self._scratch.cleanup()

    def _end(self) -> None:
        """The mailbox stays, to tell how far the worker got."""
        with self._closing:
            if not self.is_closed:
                self.is_closed = True
                self._kill()
                self._process.wait()
                self._requests.put(b"")

    def _wait(self, timeout: float, has_advanced: Callable[[], bool]) -> bytes | int | None:
        """An answer, an exit status, or None if the time ran out."""
        deadline = time.monotonic() + timeout
        while not self._cancelled.is_set() and time.monotonic() < deadline:
            with contextlib.suppress(queue.Empty):
                return self._answers.get(timeout=_TICK_SECONDS)
            if has_advanced():
                deadline = time.monotonic() + timeout
        return None

    def _exchange(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        with contextlib.suppress(OSError, StopIteration), answers, requests:
            replies = read_messages(answers)
            while request := self._requests.get():
                write_message(requests, request)
                self._answers.put(next(replies))
