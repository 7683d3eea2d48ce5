"""A bar for long fits, on a terminal."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator

_QUIET_SECONDS = 1.0
_bar_in_use = threading.Lock()


def on_terminal() -> bool:
    """Whether someone watches: at a terminal, or in a notebook."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextlib.contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount of work done.

    Only the outermost bar shows, and only once the work has taken a second. Without a label there is none.
    """
    if not (label and on_terminal() and _bar_in_use.acquire(blocking=False)):
        yield lambda amount: None
        return
    with contextlib.ExitStack() as stack:
        stack.callback(_bar_in_use.release)
        began, done, bar = time.monotonic(), 0, None

        def advance(amount: int) -> None:
            nonlocal done, bar
            done += amount
            if bar is not None:
                bar.update(amount)
            elif done < total and time.monotonic() - began >= _QUIET_SECONDS:
                from tqdm import tqdm

                bar = stack.enter_context(tqdm(desc=label, total=total, initial=done, leave=False))

        yield advance
