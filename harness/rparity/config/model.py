"""The settings of an experiment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rparity.rules import Request, Rule
from rparity.values.names import python_name

SAMPLE_KINDS = ("Rejection", "Rounding")
MAX_SEEDS = 10_000


@dataclass(frozen=True)
class CurveSpec:
    y: tuple[str, ...]
    x: str | None = None
    baseline: str | None = None
    title: str = ""
    x_label: str = ""
    y_label: str = ""


@dataclass(frozen=True)
class Experiment:
    name: str
    root: Path  # the folder that relative paths start from
    r: Path
    python: Path
    requests: tuple[Request, ...] = ()  # none: all of R's results
    rule: Rule = field(default_factory=Rule)
    up_to: Mapping[str, frozenset[str]] = field(default_factory=dict)
    use_r: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()  # names, and places such as "port.py:12"
    same_draws: bool = False
    by_column: tuple[str, ...] = ()  # the port's files and places whose arrays of draws are filled by column
    sample_kind: str = "Rejection"
    collation: str = "en_US"
    seeds: int = 1
    hold_seeds: int = 0
    timeout: float = 600.0
    what_if: float = 2.0  # seconds for finding the cause of a difference by experiment
    workdir: Path | None = None
    interpreter: Path | None = None  # the Python that runs the port, if not our own
    inputs: tuple[Path, ...] = ()
    declares_inputs: bool = False  # the user has said what R reads, even if that is no file
    slow: bool = False
    min_speedup: float = 0.0  # `bench` fails below it
    title: str = ""
    source: str = ""  # where the analysis and its published numbers come from
    notes: str = ""
    curves: tuple[CurveSpec, ...] = ()
    recording: Path | None = None  # the recording's folder; a pair from the command line has none

    def borrows(self, request: Request) -> bool:
        """Such a value would be compared with itself."""
        borrowed = set(map(python_name, self.use_r))
        return request.python.text in borrowed or python_name(request.r.key) in borrowed
