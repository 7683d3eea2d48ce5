"""Seeks the cause of a difference by experiment, in the workers that ran the scripts. No verdict changes."""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from rparity.errors import ParityError, message_of
from rparity.explain.causes import blamed_stage, cause_hints, parting_hint
from rparity.explain.gaps import gap_between, gap_to_python, is_same
from rparity.explain.streams import OTHER_GENERATOR, UNSEEDED
from rparity.judging.experiment import Judge
from rparity.judging.value import Case
from rparity.pairing.contents import is_telling
from rparity.pairing.results import shown_variables
from rparity.pairing.shared_names import shared_parts
from rparity.result import ExperimentResult, Shown, ValueResult
from rparity.running.process import Worker
from rparity.scripts.model import Script
from rparity.trace import Event, Trace
from rparity.values.display import shorten
from rparity.values.model import Frame, Items, Value
from rparity.workers.replay import Change, Findings, Stage, Subject
from rparity.workers.runs import investigate_subject

_MOST_VALUES = 6
_MOST_STATEMENTS = 40
_NUMBER = re.compile(r"(?<![\w.])\d*\.?\d+(?:e-?\d+)?(?![\w.])")
_IMPORT = re.compile(r"(import|from) ")


def with_causes(
    result: ExperimentResult,
    judge: Judge,
    workers: Mapping[str, Worker],
    scripts: Mapping[str, Script],
    seconds: float,
) -> ExperimentResult:
    try:
        return _with_causes(result, judge, workers, scripts, time.monotonic() + seconds)
    except Exception as error:  # not even a fault of ours may change the verdict
        return replace(result, remarks=(*result.remarks, f"No cause was sought: {message_of(error)}"))


def _with_causes(
    result: ExperimentResult,
    judge: Judge,
    workers: Mapping[str, Worker],
    scripts: Mapping[str, Script],
    deadline: float,
) -> ExperimentResult:
    failures = [
        value
        for value in result.values
        if value.verdict == "fail" and judge.cases[value.name].comparison.differs
    ]
    # With other draws, no argument can make the two agree.
    failures = [
        value for value in failures if judge.cases[value.name].stream_hint not in (OTHER_GENERATOR, UNSEEDED)
    ]
    failures.sort(key=lambda value: (value is not result.first_divergence, bool(value.follows)))
    waiting, explained = failures[:_MOST_VALUES], {}
    short_hits: dict[object, list[tuple[str, _Inquiry]]] = defaultdict(list)
    while waiting and (left := deadline - time.monotonic()) > 0.05:
        value = waiting.pop(0)
        share = left * (0.6 if any(not each.follows for each in waiting) else 1)
        inquiry = _Inquiry(judge, value, scripts)
        explained[value.name], is_found = inquiry.answer(workers, share, left)
        if is_found:
            waiting = [each for each in waiting if each.follows != value.name]
        for side, cause in inquiry.causes.items() if not is_found else ():
            # One change that gives several short numbers is no chance hit.
            hits = short_hits[
                side, cause and tuple((each.text, each.function, each.line) for each in cause.changes)
            ]
            hits += [(value.name, inquiry)] if cause else []
            if len(hits) > 1 and is_telling(Items(tuple(each.target(side) for _, each in hits))):
                name, first = hits[0]
                explained[name] = (
                    first.explained(explained[name], [side]) if len(hits) == 2 else explained[name]
                )
    return replace(result, values=tuple(explained.get(value.name, value) for value in result.values))


class _Inquiry:
    def __init__(self, judge: Judge, value: ValueResult, scripts: Mapping[str, Script]) -> None:
        self._value, self._scripts = value, scripts
        self._case: Case = judge.cases[value.name]
        match = judge.matches[value.name]
        assert match.r and match.python
        self._events, self._traces = (
            {"R": match.r, "Python": match.python},
            {"R": judge.r, "Python": judge.python},
        )
        rule = self._case.request.rule
        unshared = None if match.is_result else shared_parts(match.r.value, match.python.value, rule)[1]
        self._gaps = {
            "R": partial(gap_to_python, match.python.value, rule, unshared),
            "Python": partial(gap_between, match.r.value, rule=rule, unshared=unshared),
        }

    def answer(self, workers: Mapping[str, Worker], seconds: float, most: float) -> tuple[ValueResult, bool]:
        with ThreadPoolExecutor(2) as threads:
            r, python = threads.map(
                lambda side: self._ask(workers.get(side), side, seconds, most), ("R", "Python")
            )
        self.causes = {"R": r.cause, "Python": python.cause}
        # Among many trials, one is bound to hit a short number.
        is_sure = [side for side in self.causes if is_telling(self.target(side))]
        value = self.explained(self._value, is_sure)
        is_found = value is not self._value
        if not is_found and (hint := parting_hint(r.locals, python.locals)):
            value = replace(value, hints=(*value.hints, hint))
        for side, own, other in (("R", r, python), ("Python", python, r)):
            frame = self._case.r if side == "R" else self._case.python
            if blamed := blamed_stage(own.stages, other.stages, frame, self._case.comparison, self._case.r):
                value = self._at_stage(value, side, *blamed)
        return value, is_found

    def explained(self, value: ValueResult, sides: Collection[str]) -> ValueResult:
        """Once a cause is known, no tolerance is offered. The values alone may still add to it."""
        r, python = (self.causes[side] if side in sides else None for side in ("R", "Python"))
        if not (hints := tuple(cause_hints(r, python, self._case.comparison.largest, self._place_of))):
            return value
        says_more = python is None or self._case.comparison.mismatches
        return replace(
            value, hints=(*hints, *(hint for hint in value.hints if says_more and "--" not in hint))
        )

    def target(self, side: str) -> Value:
        return self._case.python if side == "R" else self._case.r

    def _ask(self, worker: Worker | None, side: str, seconds: float, most: float) -> Findings:
        if worker is None or (subject := self._subject(side, seconds)) is None:
            return Findings()
        try:
            return worker.ask(partial(investigate_subject, subject, 0.8 * seconds), most)
        except ParityError:  # a trial may crash or hang its worker, whose work is done
            return Findings()

    def _subject(self, side: str, seconds: float) -> Subject | None:
        trace, event = self._traces[side], self._events[side]
        if (position := _source_of(trace, event)) is None:
            return None
        made = trace.events[position]
        steps = _steps_behind(trace, position, seconds / 3)
        sources = [
            each
            for at in (position, *trace.ancestors([position]))
            if (each := trace.events[at]).origin.step in steps
        ]
        edited = {
            each.name for each in sources if any(trace.events[at].name == each.name for at in each.inputs)
        }
        other = (
            self._traces["R" if side == "Python" else "Python"],
            self._events["R" if side == "Python" else "Python"],
        )
        output = None
        if made.action == "shown":
            line = next(
                (
                    at
                    for at, each in enumerate(self._scripts[side].positions, 1)
                    if each.within(self._scripts[side].label) == str(made.place)
                ),
                made.place.line,
            )
            alike = [
                each
                for each in trace.events[:position]
                if (each.origin.step, each.place, each.expression)
                == (made.origin.step, made.place, made.expression)
            ]
            output = line or 0, len(alike)
        history = [
            each.origin.step
            for each in sources
            if each.name == made.name and isinstance(event.value, Frame) and not output
        ]
        name = made.name.partition(" (assignment ")[0]
        is_odd_name = side == "R" and made.action == "assigned"
        return Subject(
            tuple(trace.steps[step].statement for step in sorted(steps)),
            made.expression if made.action in ("shown", "written") else f"`{name}`" if is_odd_name else name,
            output,
            frozenset(edited),
            partial(is_same, event.value),
            self._gaps[side],
            _numbers_behind(*other),
            tuple(trace.steps[step].statement for step in sorted(set(history))),
        )

    def _place_of(self, side: str, change: Change) -> str:
        script, shown = self._scripts[side], self._value.r if side == "R" else self._value.python
        place = script.position(change.line).within(script.label) if change.line else shown.location
        return "" if place == shown.location else f" at {place}"

    def _at_stage(self, value: ValueResult, side: str, stage: Stage, deed: str) -> ValueResult:
        trace, name = self._traces[side], self._events[side].name
        made = [each for each in trace.events if each.name == name and each.action == "assigned"]
        is_several = len(made) > 1
        place = next(
            each.place for each in made if trace.steps[each.origin.step].statement == stage.statement
        )
        shown: Shown = replace(
            value.r if side == "R" else value.python,
            line=place.line,
            source=place.source,
            location=str(place),
        )
        told = f"{place}{f', at {shorten(stage.text, 100)},' if stage.text else ''} {deed}."
        value = replace(value, details=(*value.details, told)) if stage.text or is_several else value
        return replace(value, r=shown) if side == "R" else replace(value, python=shown)


def _source_of(trace: Trace, event: Event) -> int | None:
    """The event that computed the value. Of a statement that writes, only the expression runs again."""
    position = next((at for at, each in enumerate(trace.events) if each.place is event.place), None)
    if position is None or event.action != "written":
        return position if position is None else shown_variables(trace).get(position, position)
    return next((at for at in event.inputs if trace.events[at].name == event.expression), position)


def _steps_behind(trace: Trace, position: int, seconds: float) -> set[int]:
    """The latest statements behind the value, as many as are quick, and all that remake what they read."""
    events = trace.events
    writing = {each.origin.step for each in events if each.action == "written"}
    steps: set[int] = set()
    for at in sorted((position, *trace.ancestors([position])), reverse=True):
        event, step = events[at], events[at].origin.step
        if step >= len(trace.steps) or event.place.line is None or step in writing:
            continue
        readers = (
            each for each in events[at : position + 1] if each.origin.step in steps and at in each.inputs
        )
        is_needed = at == position or (not event.is_final and any(readers))
        if not is_needed and _IMPORT.match(event.place.source):
            continue
        seconds -= trace.steps[step].seconds * (step not in steps)
        if is_needed or (seconds > 0 and len(steps) < _MOST_STATEMENTS):
            steps.add(step)
    return steps


def _numbers_behind(trace: Trace, event: Event) -> tuple[float, ...]:
    """The numbers in the last statements behind a value, lists of data aside."""
    texts = [
        event.place.source,
        *(
            trace.events[at].place.source
            for at in sorted(trace.ancestors(event.inputs) | set(event.inputs), reverse=True)[:5]
        ),
    ]
    found = (numbers for text in texts if len(numbers := _NUMBER.findall(text)) <= 6)
    distinct = dict.fromkeys(
        float(number) for numbers in found for number in numbers if float(number) <= 10_000
    )
    return tuple(int(number) if number.is_integer() else number for number in distinct)[:8]
