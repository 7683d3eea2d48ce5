"""What one side did. Live R, a recording and a Python run all give this type."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from rparity.values.model import Value

# "counter" is a loop's own variable, "looped" is assigned inside a loop, "code" is a function or module.
Role = Literal["value", "looped", "counter", "code"]


@dataclass(frozen=True)
class Step:
    """A top-level statement."""

    line: int
    seconds: float


@dataclass(frozen=True)
class Origin:
    """Where a value was assigned, and the state of the random stream just after."""

    step: int  # an index into Trace.steps; one past the end for an expression
    line: int | None = None
    source: str = ""
    role: Role = "value"
    assignments: int = 1  # how many top-level statements assign the name
    indirect: bool = False  # assigned inside a call, such as source(), in an order that is not known
    stream: str | None = None  # a digest of R's generator, once it is seeded
    last_draw: int | None = None  # the latest step that drew from R's generator
    last_simulation: int | None = None  # the latest step that simulated data under a replaced seed


@dataclass(frozen=True)
class Observation:
    value: Value
    origin: Origin


@dataclass(frozen=True)
class FileUse:
    read: frozenset[Path] = frozenset()
    written: frozenset[Path] = frozenset()
    digests: Mapping[Path, str] = field(default_factory=dict)  # of what a recording depends on


@dataclass(frozen=True)
class Trace:
    observations: Mapping[str, Observation]  # by Selector.key; variables come in the order of last assignment
    steps: tuple[Step, ...] = ()
    warnings: tuple[str, ...] = ()
    versions: Mapping[str, str] = field(default_factory=dict)
    setting: Mapping[str, str] = field(default_factory=dict)
    files: FileUse = field(default_factory=FileUse)
    final_stream: str | None = None
    sampled: bool = False  # whether R's sample() was called
    peak_bytes: int = 0
