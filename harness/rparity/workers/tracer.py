"""Runs a script statement by statement and logs what each did. The same for both languages."""

import hashlib
import os
import time
from dataclasses import replace

from rparity import system
from rparity.errors import ParityError
from rparity.rules import Selector
from rparity.scripts.model import Condition
from rparity.trace import NOT_KEPT, Event, Origin, Place, Step, Trace
from rparity.values.display import shorten
from rparity.values.model import Array, Null, Opaque
from rparity.values.names import python_name
from rparity.workers.event_log import EventLog
from rparity.workers.job import Job
from rparity.workers.language import MAX_WARNINGS, Effects, Language, ScriptError, Statement
from rparity.workers.seeds import SeedSwap

_MISSING_FILE = ("No such file", "does not exist", "cannot open")
_CODE = Opaque("a function or module")
_LOST = Opaque("a value that was overwritten before it could be read", refused=True)


class Tracer:
    def __init__(self, language: Language, job: Job, position_file: int) -> None:
        self._language = language
        self._script = language.script
        self._job = job
        self._position_file = position_file
        self._log = EventLog(language.script)
        self._asked: list[Event] = []
        self._warnings: dict[str, None] = {}
        self._steps: list[Step] = []
        self._now = Origin(0)
        self._met: set[Condition] = set()
        self._resumes = 0  # the first line that may run
        self._wanted = {(python_name(each.text), each.assignment) for each in job.selectors}

    def run(self, run: int) -> Trace:
        job = self._job
        os.chdir(job.workdir)
        self._language.begin(SeedSwap(run, job.hold_seeds), job.borrowed[run] if job.borrowed else {})
        self._note(Statement(0, 0), job.label)
        for step, statement in enumerate(self._language.statements):
            if self._is_reached(statement):
                self._execute(step, statement)
        peak_bytes = system.peak_bytes()
        self._read_finals()
        for selector in job.selectors:
            if selector.assignment is None and not self._language.is_name(selector):
                self._asked.append(self._expression(selector.text))
        self._keep_warnings(self._language.effects(), job.label)  # an expression may warn too
        trace = Trace((*self._log.events, *self._asked), tuple(self._steps), tuple(self._warnings))
        return self._language.end(replace(trace, final_stream=self._now.stream, peak_bytes=peak_bytes))

    def _is_reached(self, statement: Statement) -> bool:
        """A document skips a chunk whose condition is false, and the rest of a cell after an error."""
        for condition in self._script.conditions:
            if (
                statement.line in condition.lines
                and statement.line >= self._resumes
                and condition not in self._met
            ):
                self._met.add(condition)
                try:
                    holds = self._language.evaluate(condition.expression)
                except ScriptError as error:
                    raise self._failure(error, statement, self._job.label) from None
                if not (isinstance(holds, Array) and holds.data.all()):
                    self._resumes = condition.lines.stop
        return statement.line >= self._resumes

    def _execute(self, step: int, statement: Statement) -> None:
        position = self._script.position(statement.line)
        location = position.within(self._script.label)
        os.lseek(self._position_file, 0, os.SEEK_SET)
        os.write(self._position_file, b"%-30s" % position._replace(file=None).within("")[1:].encode())
        started = time.perf_counter()
        try:
            self._language.execute(step)
        except ScriptError as error:
            if statement.line not in self._script.may_fail:
                raise self._failure(error, statement, location) from None
            self._warnings[f"{location}: {shorten(str(error), 500)}"] = None
            self._resumes = self._script.resumes_after(statement.line)
        self._steps.append(Step(position.line, time.perf_counter() - started, location, step))
        self._note(statement, location)

    def _failure(self, error: ScriptError, statement: Statement, location: str) -> ParityError:
        self._keep_warnings(self._language.effects(), location)
        lines = (error.line, error.line) if error.line else (statement.line, statement.last_line)
        place = self._log.place(*lines)
        parts = [f"{place}: {error}", *(f"    {line}" for line in place.source.splitlines())]
        parts += [f"  in {call}" for call in reversed(error.calls)]
        if any(words in str(error) + "".join(self._warnings) for words in _MISSING_FILE):
            parts.append(f"It ran in {os.getcwd()}; --workdir names another folder.")  # noqa: PTH109
        return ParityError("\n".join([*parts, *(f"warning at {warning}" for warning in self._warnings)]))

    def _note(self, statement: Statement, location: str) -> None:
        effects, log, step = self._language.effects(), self._log, max(len(self._steps) - 1, 0)
        self._keep_warnings(effects, location)
        stream = self._now.stream
        if effects.stream is not None:
            stream = (
                hashlib.sha256(effects.stream.tobytes()).hexdigest()[:16] if effects.stream.size else None
            )
        simulation = step if effects.simulated else self._now.last_simulation
        self._now = Origin(step, "value", 1, stream, step if effects.drew else None, simulation)
        for name, position in log.add(statement, effects, self._now).items():
            if self._job.everything and log.events[position].origin.role != "code":
                self._keep_earlier(name, position)
        for name in effects.assigned if self._wanted else ():
            if (python_name(name), count := log.assignments[name]) in self._wanted:
                (value,) = self._language.read([name])
                event = log.events[log.current[name]]
                self._asked.append(
                    replace(event, action="asked", name=Selector(name, count).key, value=value)
                )

    def _keep_earlier(self, name: str, position: int) -> None:
        """A value that fed nothing may be a result. Others are kept where that is cheap, for the hints."""
        may_be_result = self._log.events[position].counts and position not in self._log.used
        if (value := self._language.previous(name, only_if_cheap=not may_be_result)) or may_be_result:
            self._log.keep(position, value or _LOST)

    def _keep_warnings(self, effects: Effects, location: str) -> None:
        for warning in effects.warnings:
            if len(self._warnings) < MAX_WARNINGS:
                self._warnings[f"{location}: {shorten(warning.strip(), 500)}"] = None

    def _read_finals(self) -> None:
        log = self._log
        names = [
            name
            for name, position in log.current.items()
            if log.events[position].origin.role != "code"
            and (self._job.everything or (python_name(name), None) in self._wanted)
        ]
        values = dict(zip(names, self._language.read(names), strict=True))
        for name, position in log.current.items():
            is_code = log.events[position].origin.role == "code"
            log.keep(position, _CODE if is_code else values.get(name, NOT_KEPT), is_final=True)

    def _expression(self, expression: str) -> Event:
        try:
            value = self._language.evaluate(expression)
        except ScriptError as error:
            value = Opaque(f"an expression that fails: {error}")
        if isinstance(value, Null):
            value = Opaque("an expression that gives nothing, as a misspelt member does")
        draws = (event.origin.last_draw for event in self._log.events if event.origin.last_draw is not None)
        origin = replace(self._now, step=len(self._steps), last_draw=max(draws, default=None))
        return Event("asked", expression, value, origin, Place(self._job.label, source=expression))
