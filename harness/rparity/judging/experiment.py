"""The verdict on an experiment, from the traces of its two sides."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rparity.compare.fixed_data import ChangingData
from rparity.config.model import Experiment
from rparity.errors import ConfigError
from rparity.explain.drift import drift_remark, moved_values
from rparity.explain.processor import arm_remarks
from rparity.explain.streams import Checkpoint, old_sampler_hint, stream_hint, stream_remark
from rparity.judging.captions import crossed_captions
from rparity.judging.conditions import borrowing_remarks, shared_files, unmet_conditions
from rparity.judging.figures import curve_of, points_of
from rparity.judging.lineage import Lineage
from rparity.judging.phrases import differing_phrases
from rparity.judging.sides import shown_values, told_apart
from rparity.judging.value import Case, judge_value
from rparity.pairing.listed import listed_match, select
from rparity.pairing.outcome import Match
from rparity.pairing.partners import pair_values
from rparity.pairing.results import subject_of
from rparity.pairing.shared_names import shared_parts
from rparity.result import Coverage, ExperimentResult, NotCompared, Shown, ValueResult
from rparity.rules import Selector
from rparity.trace import Trace
from rparity.values.model import Opaque

# Hints look for a value's inputs among this many of R's variables before it.
_INPUTS_IN_SIGHT = 30


class Judge:
    def __init__(self, experiment: Experiment, r: Sequence[Trace], python: Sequence[Trace]) -> None:
        self._experiment = experiment
        self._runs = list(zip(r, python, strict=True))
        self.r, self.python = self._runs[0]
        self._pairing = pair_values(experiment, self.r, self.python)
        self._changing_data = ChangingData(r, experiment.use_r)
        self.matches = {match.request.name: match for match in self._pairing.matches}
        self.cases: dict[str, Case] = {}
        self._checkpoints: list[Checkpoint] = []
        self._not_compared: list[NotCompared] = []
        borrowed = [event for name in experiment.use_r if (event := select(self.r, Selector(name)))]
        self._lineage = Lineage(self.r, borrowed)
        self._matched_draws = {event.origin.step for event in borrowed}
        self._borrowed_draws = {event.origin.last_draw for event in borrowed}

    def result(self, blank: ExperimentResult, recording: Trace | None = None) -> ExperimentResult:
        """Fills in `blank`. `recording` is what R gave before, for a live run that has one."""
        values = self._with_origins(
            [value for match in self._pairing.matches if (value := self._value(match))]
        )
        only_python = list(self._pairing.only_python)
        if any(value.verdict == "fail" for value in values):  # which explains a number that R lacks
            only_python += [
                match.python
                for match in self._pairing.matches
                if match.python and not match.r and not self._experiment.requests
            ]
            values = [value for value in values if self.matches[value.name].r or self._experiment.requests]
        if len(self._runs) == 1 and not self._experiment.requests:
            values += differing_phrases(self.r, self.python, self._experiment.ignore)
            values += crossed_captions(self._pairing.matches)
        errors = [*unmet_conditions(self._experiment, self._pairing, self.r), *shared_files(self._runs)]
        curves = []
        for spec in self._experiment.curves if all(value.verdict != "error" for value in values) else ():
            try:
                curves.append(curve_of(spec, self.cases))
            except ConfigError as error:
                errors.append(str(error))
        remarks = list(self._remarks(values))
        if recording is not None:
            values, remarks = self._with_drift(values, remarks, recording)
        results = [value.verdict for value in values if value.is_result]
        return replace(
            blank,
            errors=tuple(errors),
            values=tuple(values),
            not_compared=(*self._pairing.left_out, *self._pairing.not_compared, *self._not_compared),
            remarks=(*blank.remarks, *remarks),
            curves=tuple(curves),
            coverage=Coverage(
                len(results) + len(self._pairing.left_out),
                len(results) - results.count("error"),
                results.count("pass"),
            ),
            is_listed=bool(self._experiment.requests),
            left_out=self._pairing.left_out,
            only_python=tuple(f"{subject_of(event)} ({event.place})" for event in only_python),
        )

    def _in_each_run(self, match: Match) -> Iterator[Match]:
        yield match
        for r, python in self._runs[1:]:
            if match.by == "list":
                yield listed_match(match.request, r, python)
            elif match.r and match.python:
                ours, theirs = self.r.counterpart(match.r, r), self.python.counterpart(match.python, python)
                problem = () if ours and theirs else (f"{'the port' if ours else 'R'} does not give it.",)
                yield replace(match, r=ours, python=theirs, problem=problem)

    def _value(self, match: Match) -> ValueResult | None:
        name = match.request.name
        cases: list[Case] = []
        for run, each in enumerate(self._in_each_run(match)):
            if each.r is None or each.python is None:
                details = (*([f"In run {run} over seeds:"] if run else []), *each.problem)
                return ValueResult(
                    name, "error", details=details, hints=self._remedy(match), is_result=match.is_result
                )
            values, left = (each.r.value, each.python.value), ""
            if not match.is_result:
                shared, left = shared_parts(*values, match.request.rule)
                self._not_compared += [NotCompared(name, left)] if left and not run else []
                if shared is None and not run:
                    return None
                values = shared or values
            cases.append(
                Case(match.request, *values, whole=match.is_result, with_functions=match.by != "list")
            )
            last_origin = each.r.origin
        assert match.r and match.python
        self._checkpoints.append(point := Checkpoint(name, match.r, match.python))
        case = cases[0] = self.cases[name] = self._with_context(cases[0], point)
        if len(cases) == 1:
            value = judge_value(case)
        else:
            from rparity.judging.seeds import judge_over_seeds  # scipy takes a while to load

            value = judge_over_seeds(
                cases, self._changing_data.before(last_origin), self._is_drawn_apart(point)
            )
        if case.comparison.agrees and match.r.origin.last_draw == match.r.origin.step:
            self._matched_draws.add(match.r.origin.step)
        if value.verdict == "pass":
            self._lineage.agreed(match)
            self._not_compared += [NotCompared(name, each.text) for each in case.comparison.unjudged]
        elif value.verdict == "fail":
            hint = old_sampler_hint(self.r) if case.r_misses else None
            value = replace(value, hints=(*value.hints, *filter(None, [hint])))
            value = self._lineage.placed(
                value, case, match, may_inherit=len(cases) == 1 and match.by != "list"
            )
        points = points_of(case.comparison, marks_differences=not value.is_statistical)
        return replace(value, points=points, is_result=match.is_result, paired_by=match.by)

    def _is_drawn_apart(self, point: Checkpoint) -> bool:
        """Whether R's value rests on draws that the port neither borrows nor makes alike."""
        streams = (
            (point.r.origin.stream, point.python.origin.stream),
            (self.r.final_stream, self.python.final_stream),
        )
        are_alike = any(ours is not None and ours == theirs for ours, theirs in streams)
        return point.r.origin.last_draw not in {None, *self._borrowed_draws} and not are_alike

    def _remedy(self, match: Match) -> tuple[str, ...]:
        if self._experiment.requests or not (event := match.r or match.python):
            return ()
        is_plain = match.r and match.request.name == event.name
        entry = event.name if is_plain else str(event.place)
        giving = "Have the port give it, or leave" if match.r else "If that is as meant, leave"
        return (f"{giving} it out with --ignore {shlex.quote(entry)}.",)

    def _with_context(self, case: Case, point: Checkpoint) -> Case:
        if case.comparison.doubts:
            case = replace(case, statement=self._lineage.maker_of(point.r))
        if not case.comparison.differs:
            return case
        earlier = [
            (name, seen.value)
            for name, seen in self.r.observations.items()
            if seen.origin.step < point.r.origin.step and not isinstance(seen.value, Opaque)
        ]
        hint = stream_hint(point, self.python, self._matched_draws)
        return replace(
            case,
            inputs=dict(earlier[-_INPUTS_IN_SIGHT:]),
            stream_hint=hint,
            source=self._lineage.source_of(point.r),
        )

    def _with_origins(self, values: list[ValueResult]) -> list[ValueResult]:
        matches = [self.matches[value.name] for value in values]
        r = shown_values(self.r, [(each.request.name, each.r) for each in matches if each.r])
        python = shown_values(
            self.python, [(each.request.name, each.python) for each in matches if each.python]
        )
        return [
            told_apart(replace(each, r=r.get(each.name, Shown()), python=python.get(each.name, Shown())))
            for each in values
        ]

    def _remarks(self, values: Sequence[ValueResult]) -> Iterator[str]:
        if not self.r.has_outputs:
            yield (
                "This recording has format 1, which holds R's variables but not what R shows or writes. "
                f"To judge those too, run `rparity record {self._experiment.name}` on a machine with R."
            )
        all_agree = all(value.verdict == "pass" for value in values)
        if len(self._runs) == 1 and (
            remark := stream_remark(self._checkpoints, self.r, self.python, all_agree)
        ):
            yield remark
        if len(self._runs) > 1 and all_agree:
            from rparity.judging.seeds import blind_spot

            yield blind_spot(len(self._runs))
        if any(value.verdict == "fail" for value in values):
            yield from arm_remarks(self.r)
        yield from borrowing_remarks(self._experiment, self.python)

    def _with_drift(
        self, values: list[ValueResult], remarks: list[str], recording: Trace
    ) -> tuple[list[ValueResult], list[str]]:
        moved = moved_values(self._pairing.matches, self.r, recording)
        if not moved:
            return values, remarks

        def blamed(value: ValueResult) -> ValueResult:
            if value.verdict != "fail" or value.name not in moved:
                return value
            if not replace(self.cases[value.name], r=moved[value.name]).comparison.agrees:
                return value
            return replace(value, hints=("The port still gives R's recorded value: it is R that has moved.",))

        return list(map(blamed, values)), [
            drift_remark(self._experiment.name, list(moved), self.r, recording),
            *remarks,
        ]
