"""What a run found. Reports render this and compute nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["pass", "fail", "error"]
EXIT_STATUS: Mapping[Verdict, int] = {"pass": 0, "fail": 1, "error": 2}

CODE = "a function or module"  # why such a name is not compared
DRAWS = "random draws"  # names the finding that the two sides draw differently


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """No verdict at all is an error: a pass means that something was compared."""
    return max(verdicts, key=EXIT_STATUS.__getitem__, default="error")


@dataclass(frozen=True)
class Shown:
    """One side of a compared value."""

    text: str = ""  # the number itself, or a description such as "250 numbers"
    number: float | int | None = None  # set where the value is a single finite number
    line: int | None = None  # None for an expression, or an absent value
    source: str = ""  # the whole statement, or the expression
    seconds: float | None = None  # spent since the previous compared value
    location: str = ""  # "port.py:5", or "port.ipynb:cell 3:2"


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
    is_result: bool = True  # False for a variable that merely has the same name on both sides
    paired_by: str = ""  # "file", "name", "value", "place", "list" or "words"; empty if there is no partner
    follows: str = ""  # the earlier value that differs, if this one was computed from it
    is_independent: bool = False  # it differs, and was computed from no earlier value that does
    is_slight: bool = False  # it differs only in labels or in last digits
    largest: float | None = None  # the largest relative difference, where elements were compared
    is_statistical: bool = False  # judged by tests over seeds, not element by element
    only_misses_published: bool = False  # R and Python agree, but not with the published number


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
class Coverage:
    """How many results R has, and what became of them."""

    total: int = 0
    compared: int = 0
    agree: int = 0


@dataclass(frozen=True)
class StatementTime:
    location: str
    source: str  # its first line
    seconds: float


@dataclass(frozen=True)
class Timing:
    """One script, run alone and untraced. In elapsed seconds; all but `first` are of the later runs."""

    first: float
    later: tuple[float, ...]
    seconds: float  # their geometric mean
    start_and_exit: float
    peak_bytes: int | None
    statements: tuple[StatementTime, ...]


@dataclass(frozen=True)
class Speed:
    speedup: float  # R's time over the port's
    low: float  # its 95% interval
    high: float
    r: Timing
    python: Timing
    machine: str
    min_speedup: float = 0.0

    @property
    def is_too_slow(self) -> bool:
        return self.speedup < self.min_speedup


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
    coverage: Coverage = Coverage()
    same_draws: bool = False  # the port was given R's random draws
    is_listed: bool = False  # the user chose the values
    left_out: tuple[NotCompared, ...] = ()  # R's results that were not asked for, ignored or borrowed
    only_python: tuple[str, ...] = ()  # what only the port shows, each with its place
    source: str = ""  # where the analysis and its published numbers come from
    speed: Speed | None = None  # only `bench` measures it, and only for a port that passes

    @property
    def verdict(self) -> Verdict:
        """A difference outranks a result that has no partner, but not a listed value that is missing."""
        if self.errors:
            return "error"
        if self.speed and self.speed.is_too_slow:
            return "fail"
        return (
            "fail"
            if self.first_divergence and not self.is_listed
            else worst(each.verdict for each in self.values)
        )

    @property
    def first_divergence(self) -> ValueResult | None:
        """The first that differs materially, if any does."""
        failures = (value for value in self.values if value.verdict == "fail")
        return min(failures, key=lambda value: value.is_slight, default=None)


# The answers differ, only the port raises, or only R does. The last is a mere warning.
FindingKind = Literal["wrong", "raises", "lenient"]
FINDING_KINDS: tuple[FindingKind, ...] = ("wrong", "raises", "lenient")


@dataclass(frozen=True)
class Finding:
    """The smallest of the calls of a probe that differ for one cause."""

    kind: FindingKind
    count: int
    r_call: str
    python_call: str
    r: str  # each answer, in a few words
    python: str
    details: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Excused:
    """The calls that one entry of `accept` covers."""

    when: str
    reason: str
    calls: int
    differing: int


@dataclass(frozen=True)
class FunctionResult:
    name: str
    r: str  # where each function is, as the user wrote it
    python: str
    recorded: bool = False
    calls: int = 0
    compared: int = 0  # those that R answered with data, and the port was held to
    errors: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    accepted: tuple[Excused, ...] = ()
    not_ported: tuple[str, ...] = ()  # R's options that the port lacks
    never_tried: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    versions: Mapping[str, str] = field(default_factory=dict)  # of R and its packages

    @property
    def verdict(self) -> Verdict:
        if self.errors:
            return "error"
        if any(finding.kind != "lenient" for finding in self.findings):
            return "fail"
        return "pass" if self.compared else "error"


@dataclass(frozen=True)
class Project:
    name: str = ""
    description: str = ""
    commit: str = ""
    is_changed: bool = False  # tracked files differ from the commit


@dataclass(frozen=True)
class Result:
    experiments: tuple[ExperimentResult, ...] = ()
    errors: tuple[str, ...] = ()  # why nothing could be run, such as a mistake in rparity.toml
    not_run: tuple[str, ...] = ()  # the other experiments of the configuration
    functions: tuple[FunctionResult, ...] = ()
    project: Project = Project()

    @property
    def verdict(self) -> Verdict:
        verdicts = [each.verdict for each in self.experiments] + [each.verdict for each in self.functions]
        return "error" if self.errors else worst(verdicts)
