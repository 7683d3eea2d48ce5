"""The R processes behind `run_r`, which last as long as the test session."""

import threading
from functools import partial

from rparity.errors import ParityError
from rparity.running.environment import Environment
from rparity.running.process import Worker, WorkerLostError
from rparity.trace import Trace
from rparity.workers.snippet_request import run_snippet
from rparity.workers.snippets import Snippet

_MOST_WORKERS = 4


class LiveWorkers:
    """One for each set of packages, since a loaded package changes R for good."""

    def __init__(self) -> None:
        self._workers: dict[tuple[str, ...], Worker] = {}
        self._lock = threading.Lock()

    def run(self, snippet: Snippet, timeout: float) -> Trace:
        with self._lock:
            worker = self._workers.pop(snippet.packages, None) or Worker(
                "R", environment=Environment((snippet.root,))
            )
            is_clean = False
            try:
                trace, is_clean = worker.ask(partial(run_snippet, snippet), timeout)
            except WorkerLostError as error:
                raise ParityError(f"{snippet.path.name}: {error}") from None
            finally:
                if is_clean:
                    self._workers[snippet.packages] = worker
                else:
                    worker.close()
            if len(self._workers) > _MOST_WORKERS:
                self._workers.pop(next(iter(self._workers))).close()  # the one unused for longest
            return trace

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()
