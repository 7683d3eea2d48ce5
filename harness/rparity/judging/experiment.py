"""The verdict on an experiment, from the traces of its two sides."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rparity.compare.fixed_data import ChangingData
from rparity.compare.pairing import find_key, pair_values, why_absent
from rparity.config.model import Experiment
from rparity.errors import ConfigError
from rparity.explain.drift import drift_remark, moved_values
from rparity.explain.streams import Checkpoint, old_sampler_hint, stream_hint, stream_remark
from rparity.judging.conditions import shared_files, unmet_conditions
from rparity.judging.figures import curve_of, points_of
from rparity.judging.sides import shown_values
from rparity.judging.value import Case, judge_value
from rparity.result import ExperimentResult, NotCompared, Shown, ValueResult
from rparity.rules import Request, Selector
from rparity.trace import Observation, Trace
from rparity.values.display import some
from rparity.values.model import Opaque

# Hints look for a value's inputs among this many of R's variables before it.
_INPUTS_IN_SIGHT = 30


def judge(
    experiment: Experiment,
    r: Sequence[Trace],
    python: Sequence[Trace],
    blank: ExperimentResult,
    recording: Trace | None = None,
) -> ExperimentResult:
    """Fills in `blank`. `recording` is what R gave before, for a live run that has one."""
    return _Judge(experiment, r, python).result(blank, recording)


def _observation(trace: Trace, selector: Selector) -> Observation | None:
    return trace.observations.get(find_key(trace, selector) or "")


class _Judge:
    def __init__(self, experiment: Experiment, r: Sequence[Trace], python: Sequence[Trace]) -> None:
        self._experiment = experiment
        self._runs = list(zip(r, python, strict=True))
        self._r, self._python = self._runs[0]
        self._pairing = pair_values(experiment, self._r, self._python)
        self._changing_data = ChangingData(r, experiment.use_r)
        self._cases: dict[str, Case] = {}
        self._checkpoints: list[Checkpoint] = []
        borrowed = (_observation(self._r, Selector(name)) for name in experiment.use_r)
        self._matched_draws = {seen.origin.step for seen in borrowed if seen}

    def result(self, blank: ExperimentResult, recording: Trace | None) -> ExperimentResult:
        values, left_out = [], list(self._pairing.left_out)
        for request in self._pairing.requests:
            value = self._value(request)
            values.append(value)
            if value.verdict == "pass":
                unjudged = self._cases[value.name].comparison.unjudged
                left_out += [NotCompared(value.name, each.text) for each in unjudged]
        values = self._with_origins(values)
        names = [value.name for value in values]
        errors = [
            *unmet_conditions(self._experiment, self._pairing, names),
            *shared_files(self._runs),
        ]
        curves = []
        for spec in self._experiment.curves if all(value.verdict != "error" for value in values) else ():
            try:
                curves.append(curve_of(spec, self._cases))
            except ConfigError as error:
                errors.append(str(error))
        remarks = list(self._remarks(values))
        if recording is not None:
            values, remarks = self._with_drift(values, remarks, recording)
        return replace(
            blank,
            errors=tuple(errors),
            values=tuple(values),
            not_compared=tuple(left_out),
            remarks=(*blank.remarks, *remarks),
            curves=tuple(curves),
        )

    def _value(self, request: Request) -> ValueResult:
        cases: list[Case] = []
        origins = []
        for run, (r_trace, python_trace) in enumerate(self._runs):
            r, python = _observation(r_trace, request.r), _observation(python_trace, request.python)
            if r is None or python is None:
                sides = (("R", r, r_trace, request.r), ("Python", python, python_trace, request.python))
                why = tuple(
                    why_absent(trace, selector, side) for side, seen, trace, selector in sides if seen is None
                )
                when = [f"In run {run} over seeds:"] if run else []
                return ValueResult(request.name, "error", details=(*when, *why))
            origins.append(r.origin)
            if not cases:
                self._checkpoints.append(Checkpoint(request.name, r.origin, python.origin))
            cases.append(Case(request, r.value, python.value, whole=bool(self._experiment.requests)))
        point = self._checkpoints[-1]
        case = cases[0] = self._cases[request.name] = self._with_context(cases[0], point)
        if len(cases) == 1:
            value = judge_value(case)
        else:
            from rparity.judging.seeds import judge_over_seeds  # scipy takes a while to load

            value = judge_over_seeds(cases, self._changing_data.before(origins[-1]))
        if case.comparison.agrees and point.r.last_draw == point.r.step:
            self._matched_draws.add(point.r.step)
        hint = old_sampler_hint(self._r) if value.verdict == "fail" and case.r_misses else None
        return replace(value, hints=(*value.hints, *filter(None, [hint])), points=points_of(case.comparison))

    def _with_context(self, case: Case, point: Checkpoint) -> Case:
        if not case.comparison.differs:
            return case
        earlier = [
            (name, seen.value)
            for name, seen in self._r.observations.items()
            if seen.origin.step < point.r.step and not isinstance(seen.value, Opaque)
        ]
        hint = stream_hint(point, self._python, self._matched_draws)
        return replace(case, inputs=dict(earlier[-_INPUTS_IN_SIGHT:]), stream_hint=hint)

    def _with_origins(self, values: list[ValueResult]) -> list[ValueResult]:
        requests = {request.name: request for request in self._pairing.requests}

        def shown(trace: Trace, side: str) -> dict[str, Shown]:
            found = (
                (value.name, _observation(trace, getattr(requests[value.name], side))) for value in values
            )
            return shown_values(trace, [(name, seen) for name, seen in found if seen])

        r, python = shown(self._r, "r"), shown(self._python, "python")
        return [
            replace(each, r=r.get(each.name, Shown()), python=python.get(each.name, Shown()))
            for each in values
        ]

    def _remarks(self, values: Sequence[ValueResult]) -> Iterator[str]:
        if name := self._pairing.ends_with:
            yield (
                f"R ends with {name}, which cannot be compared, so the verdict says nothing of it. "
                "Assign the numbers that matter to variables, on both sides."
            )
        all_agree = all(value.verdict == "pass" for value in values)
        if len(self._runs) == 1 and (
            remark := stream_remark(self._checkpoints, self._r, self._python, all_agree)
        ):
            yield remark
        overwritten = [
            f"{point.name} (assignments: {point.r.assignments} in R, {point.python.assignments} in Python)"
            for point in self._checkpoints
            if max(point.r.assignments, point.python.assignments) > 1
        ]
        if overwritten:
            yield f"Overwritten, so only the last value was seen: {some(overwritten)}."

    def _with_drift(
        self, values: list[ValueResult], remarks: list[str], recording: Trace
    ) -> tuple[list[ValueResult], list[str]]:
        moved = moved_values(self._pairing.requests, self._r, recording)
        if not moved:
            return values, remarks

        def blamed(value: ValueResult) -> ValueResult:
            if value.verdict != "fail" or value.name not in moved:
                return value
            case = self._cases[value.name]
            before = _observation(recording, case.request.r)
            if before is None or not replace(case, r=before.value).comparison.agrees:
                return value
            return replace(value, hints=("The port still gives R's recorded value: it is R that has moved.",))

        return list(map(blamed, values)), [
            drift_remark(self._experiment.name, moved, self._r, recording),
            *remarks,
        ]
