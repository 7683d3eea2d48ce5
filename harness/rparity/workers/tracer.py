"""Runs a script statement by statement and notes what each did. The same for both languages."""

import hashlib
import os
import resource
import time
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from rparity.errors import ParityError
from rparity.rules import Selector
from rparity.trace import Observation, Origin, Role, Step, Trace
from rparity.values.display import shorten
from rparity.values.model import Data, Null, Opaque, Value
from rparity.values.names import python_name
from rparity.workers.job import Job
from rparity.workers.seeds import SeedSwap

MAX_WARNINGS = 20
NOT_REQUESTED = Opaque("not asked for")


class Target(NamedTuple):
    """A name that a statement's text assigns."""

    name: str
    line: int
    role: Role
    certain: bool = True  # False in a branch that may not run


class Statement(NamedTuple):
    line: int
    targets: Sequence[Target]


@dataclass
class Effects:
    """What has happened since the last statement."""

    names: Collection[str]  # every variable that exists now
    rebound: Sequence[str]
    stream: Data | None  # the state of R's generator, once it is seeded
    drew: bool = False
    simulated: bool = False
    warnings: Sequence[str] = ()


class ScriptError(Exception):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(shorten(message.strip(), 2000))
        self.line = line


class Language(Protocol):
    lines: list[str]
    statements: list[Statement]

    def preload(self, packages: Collection[str] = ()) -> None:
        """Load these packages and those that the script names, without running it."""

    def begin(self, swap: SeedSwap, given: Mapping[str, Value]) -> None: ...

    def execute(self, step: int) -> None: ...

    def effects(self) -> Effects: ...

    def is_name(self, selector: Selector) -> bool: ...

    def is_code(self, name: str) -> bool: ...

    def read(self, name: str) -> Value: ...

    def evaluate(self, expression: str) -> Value: ...

    def end(self, trace: Trace) -> Trace:
        """Close what the script left open, and add what only this language knows."""


class Tracer:
    def __init__(self, language: Language, job: Job, position_file: int) -> None:
        self._language = language
        self._job = job
        self._position_file = position_file
        self._origins: dict[str, Origin] = {}
        self._assignments: Counter[str] = Counter()
        self._earlier: dict[str, Observation] = {}
        self._warnings: dict[str, None] = {}
        self._steps: list[Step] = []
        self._now = Origin(0)
        self._wanted = {(python_name(selector.text), selector.assignment) for selector in job.selectors}

    def run(self, run: int) -> Trace:
        job = self._job
        os.chdir(job.workdir)
        self._language.begin(SeedSwap(run, job.hold_seeds), job.given[run] if job.given else {})
        self._note(Statement(1, ()))
        for step, statement in enumerate(self._language.statements):
            self._execute(step, statement)
        peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        observations = {name: self._final(name, origin) for name, origin in self._origins.items()}
        observations |= self._earlier
        final_stream = self._now.stream
        for selector in job.selectors:
            if selector.assignment is None and not self._language.is_name(selector):
                observations[selector.key] = self._expression(selector.text)
        self._collect(self._language.effects(), line=None)  # an expression may warn too
        trace = Trace(observations, tuple(self._steps), tuple(self._warnings))
        return self._language.end(replace(trace, final_stream=final_stream, peak_bytes=peak_bytes))

    def _execute(self, step: int, statement: Statement) -> None:
        os.pwrite(self._position_file, b"%-10d" % statement.line, 0)
        self._now = replace(self._now, step=step)
        started = time.perf_counter()
        try:
            self._language.execute(step)
        except ScriptError as error:
            self._collect(self._language.effects(), statement.line)
            line = error.line or statement.line
            warnings = "".join(f"\nwarning at {warning}" for warning in self._warnings)
            raise ParityError(
                f"{self._job.label}:{line}: {error}\n    {self._source(line)}{warnings}"
            ) from None
        self._steps.append(Step(statement.line, time.perf_counter() - started))
        self._note(statement)

    def _note(self, statement: Statement) -> None:
        effects = self._language.effects()
        self._collect(effects, statement.line)
        stream = None if effects.stream is None else hashlib.sha256(effects.stream.tobytes()).hexdigest()[:16]
        last_draw = self._now.step if effects.drew else self._now.last_draw
        last_simulation = self._now.step if effects.simulated else self._now.last_simulation
        self._now = replace(self._now, stream=stream, last_draw=last_draw, last_simulation=last_simulation)
        for name in self._origins.keys() - effects.names:
            del self._origins[name]
        # The text shows assignments of an equal value; the bindings show those made inside a call.
        rebound = set(effects.rebound)
        written: dict[str, Target] = {}
        for target in statement.targets:
            if target.name in effects.names and (target.certain or target.name in rebound):
                written.pop(target.name, None)
                written[target.name] = target
        for name in effects.rebound:
            if name not in written:
                self._assign(Target(name, statement.line, "value"), indirect=True)
        for target in written.values():
            self._assign(target, indirect=False)

    def _assign(self, target: Target, indirect: bool) -> None:
        name = target.name
        self._assignments[name] += 1
        count = self._assignments[name]
        source = self._source(target.line)
        self._origins.pop(name, None)
        origin = replace(
            self._now, line=target.line, source=source, role=target.role, assignments=count, indirect=indirect
        )
        self._origins[name] = origin
        if (python_name(name), count) in self._wanted:
            observation = Observation(self._language.read(name), replace(origin, assignments=1))
            self._earlier[Selector(name, count).key] = observation

    def _collect(self, effects: Effects, line: int | None) -> None:
        place = self._job.label if line is None else f"{self._job.label}:{line}"
        for warning in effects.warnings:
            if len(self._warnings) < MAX_WARNINGS:
                self._warnings[f"{place}: {shorten(warning.strip(), 500)}"] = None

    def _final(self, name: str, origin: Origin) -> Observation:
        if self._language.is_code(name):
            return Observation(Opaque("a function or module"), replace(origin, role="code"))
        wanted = self._job.everything or (python_name(name), None) in self._wanted
        return Observation(self._language.read(name) if wanted else NOT_REQUESTED, origin)

    def _expression(self, expression: str) -> Observation:
        try:
            value = self._language.evaluate(expression)
        except ScriptError as error:
            value = Opaque(f"an expression that fails: {error}")
        if isinstance(value, Null):
            value = Opaque("an expression that gives nothing, as a misspelt member does")
        return Observation(value, replace(self._now, step=len(self._steps), source=expression))

    def _source(self, line: int) -> str:
        return shorten("".join(self._language.lines[line - 1 : line]).strip(), 200)
