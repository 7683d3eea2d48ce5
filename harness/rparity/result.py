"""What a run found. Reports render this and compute nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["pass", "fail", "error"]
EXIT_STATUS: Mapping[Verdict, int] = {"pass": 0, "fail": 1, "error": 2}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """No verdict at all is an error: a pass means that something was compared."""
    return max(verdicts, key=EXIT_STATUS.__getitem__, default="error")


@dataclass(frozen=True)
class Shown:
    """One side of a compared value."""

    text: str = ""  # the number itself, or a description such as "250 numbers"
    number: float | int | None = None  # set where the value is a single finite number
    line: int | None = None  # None for an expression, or an absent value
    source: str = ""  # the script's text at that line, or the expression
    seconds: float | None = None  # spent since the previous compared value


@dataclass(frozen=True)
class Points:
    """R's numbers against Python's: at most a few hundred, the worst among them."""

    r: tuple[float, ...]
    python: tuple[float, ...]
    differs: tuple[bool, ...]
    total: int


@dataclass(frozen=True)
class Distribution:
    """A single number in every run over seeds."""

    r: tuple[float, ...]
    python: tuple[float, ...]
    published: float | None = None


@dataclass(frozen=True)
class ValueResult:
    name: str
    verdict: Verdict
    r: Shown = Shown()
    python: Shown = Shown()
    reference: str | tuple[str, ...] | None = None  # the published number or numbers, as printed
    difference: str = ""  # short, for a table: "0", "3.1e-15", "structure"
    tolerance: str = ""  # short, for a table: "1e-09", "margin 2%"
    reason: str = ""  # the user's reason for the tolerance
    accepted: str = ""  # the user's reason for a known difference, which is within its bound
    details: tuple[str, ...] = ()  # what differs or went wrong; over seeds, what the test found
    hints: tuple[str, ...] = ()  # likely causes and remedies
    notes: tuple[str, ...] = ()  # worth knowing whatever the verdict
    points: Points | None = None
    distribution: Distribution | None = None


@dataclass(frozen=True)
class Side:
    """How one script ran."""

    script: str
    recorded: bool = False  # True if the figures come from a recording
    seconds: float | None = None  # None if the script did not finish
    peak_bytes: int | None = None
    versions: Mapping[str, str] = field(default_factory=dict)  # the language first, then its packages
    setting: Mapping[str, str] = field(default_factory=dict)  # platform, sampler, collation
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Line:
    name: str
    side: Literal["R", "Python"]
    x: tuple[float, ...]
    y: tuple[float, ...]


@dataclass(frozen=True)
class Curve:
    title: str
    x_label: str
    y_label: str
    lines: tuple[Line, ...]
    baseline: tuple[str, float] | None = None  # a named level, drawn as a dashed red line


@dataclass(frozen=True)
class NotCompared:
    name: str
    why: str


@dataclass(frozen=True)
class ExperimentResult:
    name: str
    r: Side
    python: Side
    title: str = ""
    notes: str = ""  # the user's own text, from rparity.toml
    runs: int = 1
    errors: tuple[str, ...] = ()  # why the experiment as a whole could not be judged
    values: tuple[ValueResult, ...] = ()  # in the order that R assigns them
    not_compared: tuple[NotCompared, ...] = ()
    remarks: tuple[str, ...] = ()  # on the random streams and the recording
    curves: tuple[Curve, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return "error" if self.errors else worst(value.verdict for value in self.values)

    @property
    def first_divergence(self) -> ValueResult | None:
        return next((value for value in self.values if value.verdict == "fail"), None)


@dataclass(frozen=True)
class Result:
    experiments: tuple[ExperimentResult, ...] = ()
    errors: tuple[str, ...] = ()  # why nothing could be run, such as a mistake in rparity.toml

    @property
    def verdict(self) -> Verdict:
        return "error" if self.errors else worst(experiment.verdict for experiment in self.experiments)
