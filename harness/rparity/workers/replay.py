"""Runs the statements behind a value again, with arguments changed. The same for both languages."""

import hashlib
import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from rparity.values.model import Array, Frame, Value

MAX_LOCALS = 20_000
_NEAR = 0.01
_SHRUNK = 0.3  # a gap that a tighter tolerance cuts to this share, or less, is the solver's


@dataclass(frozen=True)
class Subject:
    """A value that differs, and how to get it again."""

    statements: tuple[int, ...]  # in order; what else they read has kept its value to the end
    expression: str  # gives the value after the last of them, or else names an output of that statement
    output: tuple[int, int] | None  # its line, and how many like it come before
    edited: frozenset[str]  # variables that these statements change in place
    is_same: Callable[[Value], bool]  # as in the real run
    gap: Callable[[Value], float]  # to the other side's value: 0 if they agree
    numbers: tuple[float, ...] = ()  # those in the other side's statements
    history: tuple[int, ...] = ()  # the statements that built the variable, if it is a frame


class Change(NamedTuple):
    """One argument of one call, given otherwise."""

    key: object  # the language's own account of it
    argument: object  # two changes of the same argument do not go together
    text: str  # "equal_var=False"
    function: str
    line: int | None
    rank: int = 0  # the likelier ones are tried first
    tightens: bool = False  # a solver's tolerance


class Cause(NamedTuple):
    changes: tuple[Change, ...]
    gap: float = 0.0  # what is left, after a tighter tolerance


class Stage(NamedTuple):
    """A frame on its way through a statement's pipe."""

    statement: int
    text: str  # empty for a statement that has only one stage
    rows: int
    columns: dict[str, str]  # a digest of each, whatever the order of its rows


class Local(NamedTuple):
    """A number or array that a function or a loop assigned on the way."""

    name: str
    function: str
    size: int
    magnitude: float


class Findings(NamedTuple):
    cause: Cause | None = None
    stages: tuple[Stage, ...] = ()
    locals: tuple[Local, ...] = ()


class TrialError(Exception):
    """A statement failed, ran out of time, or tried to reach outside the process."""

    def __init__(self, statement: int | None = None) -> None:
        self.statement = statement


class Replay(Protocol):
    def start(self, subject: Subject, statements: Sequence[int], seconds: float) -> Value:
        """Runs the statements unchanged, and notes their calls."""

    def changes(self) -> Iterable[Change]: ...

    def value_with(self, changes: Sequence[Change], seconds: float) -> Value: ...

    def stages(self, statement: int, seconds: float) -> Iterable[tuple[str, Value]]: ...

    def locals(self, seconds: float) -> Iterable[Local]: ...


def investigate(replay: Replay, subject: Subject, seconds: float) -> Findings:
    deadline = time.monotonic() + seconds

    def left() -> float:
        return max(deadline - time.monotonic(), 0.001)

    if (value := _reproduced(replay, subject, left)) is None:
        return Findings()
    stages = tuple(_stages(replay, subject, left))
    try:
        inner = tuple(replay.locals(left() / 3))
    except TrialError:
        inner = ()
    return Findings(_search(replay, subject, deadline, subject.gap(value)), stages, inner)


def _reproduced(replay: Replay, subject: Subject, left: Callable[[], float]) -> Value | None:
    """A statement that cannot be run again is left out. The value then tells whether it was needed."""
    statements = list(subject.statements)
    while left() > 0.001:
        try:
            value = replay.start(subject, statements, left())
            return value if subject.is_same(value) else None
        except TrialError as error:
            if error.statement not in statements[: -1 if subject.output else None]:
                return None
            statements.remove(error.statement)
    return None


def _search(replay: Replay, subject: Subject, deadline: float, gap_as_is: float) -> Cause | None:
    def outcome(*changes: Change) -> Value | None:
        try:
            return replay.value_with(changes, (deadline - time.monotonic()) / 3)
        except TrialError:
            return None

    effective: list[tuple[float, Change]] = []
    changes = sorted(replay.changes(), key=lambda change: change.rank)
    tighter = [change for change in changes if change.tightens]
    # A tight tolerance can keep a solver busy for long, and explains only a small gap.
    for change in (each for each in changes if gap_as_is < _NEAR or not each.tightens):
        if time.monotonic() > deadline:
            break
        if (value := outcome(change)) is not None and not subject.is_same(value):
            if not (gap := subject.gap(value)):
                return Cause((change,))
            effective.append((gap, change))
            # So near, the rest may be a solver's.
            for other in tighter if gap < _NEAR and not change.tightens else ():
                if (value := outcome(change, other)) is not None and not subject.gap(value):
                    return Cause((change, other))
    tightened = (
        Cause((change,), gap)
        for gap, change in effective
        if change.tightens and gap <= _SHRUNK * gap_as_is < math.inf
    )
    if cause := min(tightened, key=lambda cause: cause.gap, default=None):
        return cause
    effective.sort(key=lambda each: (each[1].rank, each[0]))
    # The likeliest pairs first: those among the first two changes, then the first three, and so on.
    pairs = ((earlier, change) for at, (_, change) in enumerate(effective) for _, earlier in effective[:at])
    for pair in itertools.takewhile(lambda _: time.monotonic() < deadline, pairs):
        if (
            pair[0].argument != pair[1].argument
            and (value := outcome(*pair)) is not None
            and not subject.gap(value)
        ):
            return Cause(pair)
    return None


def _stages(replay: Replay, subject: Subject, left: Callable[[], float]) -> Iterator[Stage]:
    for statement in subject.history:
        try:
            frames = [
                (text, each) for text, each in replay.stages(statement, left() / 3) if isinstance(each, Frame)
            ]
        except TrialError:
            return
        for text, frame in frames:
            columns = {
                name: _digest(each) for name, each in zip(frame.names or (), frame.columns, strict=False)
            }
            yield Stage(statement, text, frame.rows, columns)


def _digest(column: Value) -> str:
    if not isinstance(column, Array):
        return ""
    present = column.data[~column.gaps]
    content = (
        repr(sorted(map(str, present.tolist()))).encode()
        if present.dtype == object
        else np.sort(present).tobytes()
    )
    return hashlib.sha256(content).hexdigest()
