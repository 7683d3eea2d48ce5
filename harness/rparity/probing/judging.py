"""Holds the port to R's answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rparity.config.functions import Function
from rparity.errors import ParityError
from rparity.probing.differences import CallOutcome
from rparity.probing.live_function import LiveFunction
from rparity.probing.survey import ProbeCase, Survey
from rparity.probing.trials import Trials
from rparity.result import FINDING_KINDS, Excused, FunctionResult
from rparity.values.model import Opaque

# A pass needs this share of the calls, and this many, to have been answered by R and compared.
_LEAST_SHARE = 0.1
_LEAST_CALLS = 10


class ProbeJudge:
    def __init__(
        self, function: Function, survey: Survey, port: LiveFunction, r: LiveFunction | None
    ) -> None:
        self._function, self._survey = function, survey
        self._trials = Trials(function, survey, port, r)
        self._calls = self._trials.port_calls

    def result(self, blank: FunctionResult) -> FunctionResult:
        survey = self._survey
        self._check_examples()
        cases = [case for case in survey.cases if not self._calls.lacking(case.call)]
        held = [case for case in cases if case.excuse < 0]
        outcomes = self._trials.outcomes(held)
        accepted = tuple(self._accepted(cases))
        findings = sorted(
            self._trials.findings(outcomes), key=lambda each: (FINDING_KINDS.index(each.kind), -each.count)
        )
        given = dict.fromkeys(each.name for case in survey.cases for each in case.call.arguments if each.name)
        passed = {each.name for case in cases for each in case.call.arguments}
        lacking = [
            name
            for name in {**survey.formals, **given}
            if name not in passed and not self._calls.partner(name)
        ]
        remarks = [*survey.remarks, *self._partly_compared(outcomes)]
        if left_out := len(held) - len(outcomes):
            remarks.append(f"{left_out:,} calls were left out, after others crashed or did not end.")
        result = replace(
            blank,
            calls=len(survey.cases),
            compared=sum(outcome.is_judged for outcome in outcomes),
            findings=tuple(findings),
            accepted=accepted,
            not_ported=tuple(lacking),
            never_tried=tuple(name for name in survey.formals if name not in given and name not in lacking),
            remarks=tuple(remarks),
            versions=survey.provenance.versions,
        )
        return replace(result, errors=tuple(self._errors(result, outcomes)))

    def _check_examples(self) -> None:
        for case in self._survey.cases[: self._survey.examples] if self._function.calls else ():
            for name in self._calls.lacking(case.call):
                raise ParityError(
                    f"your call gives {name}, and the port has no such parameter. If it has another name "
                    f'there, say so in rparity.toml: rename = {{ "{name}" = "..." }}.'
                )

    def _accepted(self, cases: Sequence[ProbeCase]) -> Iterator[Excused]:
        for position, entry in enumerate(self._function.accept):
            covered = [case for case in cases if case.excuse == position]
            differing = sum(bool(outcome.symptom) for outcome in self._trials.outcomes(covered))
            yield Excused(entry.when, entry.reason, len(covered), differing)

    def _partly_compared(self, outcomes: Sequence[CallOutcome]) -> Iterator[str]:
        parts = (
            each.text
            for outcome in outcomes
            if outcome.comparison
            for each in outcome.comparison.unjudged
            if not each.refused
        )
        for text, count in Counter(parts).most_common(3):
            yield f"Not compared, in {count:,} calls: {text}"

    def _errors(self, result: FunctionResult, outcomes: Sequence[CallOutcome]) -> Iterator[str]:
        answered = sum(case.r.value is not None for case in self._survey.cases)
        least = max(_LEAST_SHARE * result.calls, min(_LEAST_CALLS, self._function.count / 2))
        refused = [
            each.text
            for outcome in outcomes
            if outcome.comparison and not outcome.symptom and not isinstance(outcome.r.value, Opaque)
            for each in outcome.comparison.unjudged
            if each.refused
        ]
        doubts = [
            each.text
            for outcome in outcomes
            if outcome.comparison and not outcome.symptom
            for each in outcome.comparison.doubts
            if not each.only_if
        ]
        if answered < least:
            errors = Counter(case.r.error for case in self._survey.cases if case.r.value is None)
            commonest = f" Most often it said: {errors.most_common(1)[0][0]}" if errors else ""
            yield f"R answered only {answered:,} of {result.calls:,} calls, too few to judge by.{commonest}"
        elif refused:
            yield f"the answers to {len(refused):,} calls cannot be compared: {refused[0]}"
        elif doubts and result.verdict != "fail":
            yield f"the answers to {len(doubts):,} calls are in doubt: {doubts[0]}."
        elif result.compared < least and result.verdict != "fail":
            yield (
                f"only {result.compared:,} of {result.calls:,} calls could be compared, too few to judge by. "
                "The others are accepted, use options that are not ported, or give no data."
            )
