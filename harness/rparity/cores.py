"""How many processes can run at once."""

import os


def core_count() -> int:
    return len(os.sched_getaffinity(0))
