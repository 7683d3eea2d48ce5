"""Calls the port: on the survey's calls, and then on those that shrink, group and explain a difference."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from rparity.config.functions import Function
from rparity.errors import ParityError
from rparity.explain.causes import cause_hints
from rparity.explain.gaps import gap_between, is_same
from rparity.explain.hints import as_keywords
from rparity.probing.calls import Call, Data, Vector
from rparity.probing.differences import CallOutcome, Group, grouped, outcome_of
from rparity.probing.findings import finding_of
from rparity.probing.live_function import ENDLESS, LiveFunction
from rparity.probing.port_calls import PortCalls
from rparity.probing.shrinking import shrink
from rparity.probing.spelling import python_data
from rparity.probing.stability import UNSTABLE, are_unstable
from rparity.probing.survey import ProbeCase, Survey, r_answers, wanted_cases
from rparity.result import Finding
from rparity.values.model import Items, Null

_MOST_INQUIRIES = 3
_INQUIRY_SECONDS = 2.0


class Trials:
    def __init__(
        self, function: Function, survey: Survey, port: LiveFunction, r: LiveFunction | None
    ) -> None:
        """Without a live `r`, a finding shows the simplest of the recorded calls."""
        self._function, self._survey, self._port, self._r = function, survey, port, r
        self._required = [name for name, is_required in survey.formals.items() if is_required]
        port.use_files(survey.copies)
        self.port_calls = PortCalls(survey.formals, port.tell("parameters"), function.rename)
        for case in survey.cases[: survey.examples]:
            self.port_calls.pair_by_position(case.call)

    def outcomes(self, cases: Sequence[ProbeCase]) -> list[CallOutcome]:
        calls = [case.call for case in cases]
        answers = self._port.answers(
            calls, [(self.port_calls.spelt("port", call), call.seed) for call in calls]
        )
        pairs = zip(cases, answers, strict=True)
        return [
            outcome_of(case.call, case.r, answer, self._function.rule) for case, answer in pairs if answer
        ]

    def findings(self, outcomes: Sequence[CallOutcome]) -> Iterator[Finding]:
        """Comes last, since its trials rewrite the port."""
        for side in filter(None, (self._port, self._r)):
            side.losses = 0  # shrinking has an allowance of its own
        groups = list(grouped([each for each in outcomes if each.symptom], self._shrunk, self._still_alike))
        hints = [tuple(self._other_option(group)) or self._noise(group) for group in groups]
        largest = sorted(
            (group for group in groups if group.smallest.comparison), key=lambda each: -len(each.members)
        )
        asked = list(map(id, largest[:_MOST_INQUIRIES]))
        for group, found in zip(groups, hints, strict=True):
            tried = found or (self._other_argument(group) if id(group) in asked else ())
            yield finding_of(self._function, self.port_calls, group, tried)

    def _other_argument(self, group: Group) -> tuple[str, ...]:
        """The what-if trials of a script, on the calls inside the port."""
        witnesses = [group.smallest, *group.witnesses]
        # Among many trials, one is bound to hit a number or two.
        if len(witnesses) < 4 or any(each.r.drew for each in witnesses):
            return ()
        codes = (f"'{at}': {self.port_calls.spelt('port', each.call)}" for at, each in enumerate(witnesses))
        wanted = Items(
            tuple(each.r.value or Null() for each in witnesses), tuple(map(str, range(len(witnesses))))
        )
        gap_of = partial(gap_between, wanted, rule=self._function.rule)
        try:
            cause = self._port.tell("what_if", f"{{{', '.join(codes)}}}", gap_of, is_same, _INQUIRY_SECONDS)
        except ParityError:  # a trial may bring its worker down
            return ()
        gap = max(each.comparison.largest for each in witnesses if each.comparison)
        return tuple(map(as_keywords, cause_hints(None, cause, gap, lambda side, change: "")))

    def _new_cases(self, r: LiveFunction, calls: Sequence[Call]) -> list[ProbeCase]:
        pairs = zip(calls, r_answers(self._function, r, calls), strict=True)
        cases = wanted_cases(self._function, r, [(call, answer) for call, answer in pairs if answer])
        return [case for case in cases if case.excuse < 0]

    def _shrunk(self, outcome: CallOutcome) -> CallOutcome:
        if (r := self._r) is None or outcome.r.error == ENDLESS:
            return outcome
        smallest = outcome

        def first_alike(calls: Sequence[Call]) -> Call | None:
            nonlocal smallest
            # One at a time where each may cost a restart.
            for batch in [[call] for call in calls] if _is_lost(outcome) else [list(calls)]:
                for tried in self.outcomes(self._new_cases(r, batch)):
                    if tried.resembles(outcome):
                        smallest = tried
                        return tried.call
            return None

        shrink(outcome.call, self._required, first_alike)
        return smallest

    def _still_alike(self, smallest: CallOutcome, others: Sequence[CallOutcome]) -> list[bool]:
        if self._r is None or _is_lost(smallest):
            return [True] * len(others)
        needed = {"", *self._required, *(argument.name for argument in smallest.call.arguments)}

        def bare(call: Call) -> Call:
            for position in reversed(range(len(call.arguments))):
                call = call if call.arguments[position].name in needed else call.without(position)
            return call

        calls = [bare(each.call) for each in others]
        changed = [call for call, each in zip(calls, others, strict=True) if call is not each.call]
        tried = self.outcomes(self._new_cases(self._r, changed))
        unlike = {id(each.call) for each in tried if each.symptom != smallest.symptom}
        return [id(call) not in unlike for call in calls]

    @cached_property
    def _choices(self) -> list[tuple[str, Data]]:
        given = (argument for case in self._survey.cases for argument in case.call.arguments)
        choices = {
            (name, value): None
            for name, value, _ in given
            if isinstance(value, Vector) and value.is_scalar and value.type in ("logical", "character")
            if self._survey.formals.get(name) is False
        }
        return [(name, value) for name, value in choices if self.port_calls.partner(name)]

    def _other_option(self, group: Group) -> Iterator[str]:
        """An option of the port's under which it gives R's answers: most likely a default that differs."""
        is_of_values = group.smallest.comparison and group.smallest.symptom != ("wrong", "names")
        for name, value in self._choices if is_of_values else ():
            for witness in (group.smallest, *group.witnesses):
                tried = self.outcomes([ProbeCase(witness.call.setting(name, value), witness.r)])
                if not tried or tried[0].symptom or not tried[0].is_judged:
                    break
            else:
                yield f"With {self.port_calls.partner(name)}={python_data(value)}, the port gives R's result."
                return

    def _noise(self, group: Group) -> tuple[str, ...]:
        if self._r is None or not group.smallest.comparison:
            return ()
        asked = [(each.call, each.r) for each in (group.smallest, *group.witnesses)]
        if not all(are_unstable(asked, partial(r_answers, self._function, self._r))):
            return ()
        return (f"R's own answer changes with the data's last bit. `never` can leave out {UNSTABLE} calls.",)


def _is_lost(outcome: CallOutcome) -> bool:
    return outcome.r.is_lost or outcome.python.is_lost
