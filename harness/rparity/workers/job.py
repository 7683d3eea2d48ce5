"""What a worker is asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rparity.rules import Selector

if TYPE_CHECKING:
    from rparity.values.model import Value


@dataclass(frozen=True)
class Job:
    side: Literal["R", "Python"]
    script: Path
    label: str  # the script's name in messages
    workdir: Path
    timeout: float
    sample_kind: str
    collation: str
    selectors: tuple[Selector, ...] = ()
    everything: bool = True  # False keeps only the values that the selectors ask for
    runs: int = 1
    hold_seeds: int = 0
    watch_files: bool = False
    given: tuple[Mapping[str, "Value"], ...] = ()  # for each run, variables that exist before it starts
