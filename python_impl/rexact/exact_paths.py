"""A switch that turns off every shortcut, so that tests can hold the fast paths against the exact ones."""

import contextlib
from collections.abc import Iterator

_is_forced = False


def shortcuts_allowed() -> bool:
    """Models hand this to their kernels as an argument, so that the switch compiles nothing."""
    return not _is_forced


@contextlib.contextmanager
def exact_paths_only() -> Iterator[None]:
    """Within the block, and in every thread, kernels do R's own arithmetic in R's order."""
    global _is_forced
    before, _is_forced = _is_forced, True
    try:
        yield
    finally:
        _is_forced = before
