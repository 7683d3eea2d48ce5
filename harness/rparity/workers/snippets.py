"""A piece of R code that `run_r` runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rparity.values.model import Value

# Where a snippet's trace holds the last expression's value, or else the message of its error.
LAST_VALUE, LAST_ERROR = ".Last.value", ".Last.error"


class Snippet(NamedTuple):
    code: str
    path: Path  # what R takes for the script's own name
    workdir: Path
    root: Path
    inputs: Mapping[str, "Value"]
    packages: tuple[str, ...]  # loaded beforehand, and so the same for every snippet of one worker
    sample_kind: str
    collation: str
    watch_files: bool
