"""The verdict on one value from all runs over seeds."""

from collections.abc import Sequence
from dataclasses import replace

from rparity.compare.equivalence import CONFIDENCE
from rparity.compare.over_seeds import Tested, judge_runs
from rparity.compare.reference import published
from rparity.config.model import Rule
from rparity.errors import ParityError
from rparity.judging.value import Case, against_each_other, against_published
from rparity.result import Distribution, ValueResult
from rparity.values.model import single_number

_MOST_TESTS = 6


def judge_over_seeds(cases: Sequence[Case], unfixed: str | None) -> ValueResult:
    """Run 0 is the scripts as they stand, so it alone is held to a published number."""
    first = cases[0]
    result = _equivalence(cases, unfixed)
    if (distribution := _distribution(cases)) is not None:
        result = replace(result, distribution=distribution, notes=(*result.notes, *_standing(distribution)))
    return against_published(first, result)


def _equivalence(cases: Sequence[Case], unfixed: str | None) -> ValueResult:
    request = cases[0].request
    if unjudged := next((case for case in cases if case.comparison.unjudged), None):
        return against_each_other(unjudged)
    try:
        tests = judge_runs([case.comparison for case in cases], request.rule, unfixed)
    except ParityError as error:
        return ValueResult(request.name, "error", details=(f"It cannot be judged over seeds: {error}.",))
    if not tests:
        results = (against_each_other(case) for case in cases)
        return next((result for result in results if result.verdict != "pass"), against_each_other(cases[0]))
    tests.sort(key=lambda test: test.result.outcome == "equivalent")
    lead = tests[0]
    return ValueResult(
        request.name,
        "pass" if lead.result.outcome == "equivalent" else "fail",
        difference=f"ratio {lead.result.estimate:.3g}"
        if lead.by_distance
        else _gap(lead, lead.result.estimate, request.rule),
        tolerance=f"ratio below {request.rule.distance_limit:g}"
        if lead.by_distance
        else f"margin {request.rule.margin}",
        reason=request.rule.reason,
        details=tuple(_finding(test, request.rule, len(cases)) for test in tests[:_MOST_TESTS]),
    )


def _gap(test: Tested, size: float, rule: Rule) -> str:
    return (
        f"{100 * size / abs(test.r_mean):+.3g}%" if rule.margin.relative and test.r_mean else f"{size:+.3g}"
    )


def _finding(test: Tested, rule: Rule, runs: int) -> str:
    result = test.result
    interval = f"{2 * CONFIDENCE - 1:.0%} interval"
    if test.by_distance:
        found = (
            f"Python lies {result.estimate:.3g} times as far from R as R from itself "
            f"({interval} {result.low:.3g} to {result.high:.3g}; limit {rule.distance_limit:g})"
        )
    else:
        estimate, low, high = (_gap(test, size, rule) for size in (result.estimate, result.low, result.high))
        found = f"Python's mean is off by {estimate} ({interval} {low} to {high}; margin {rule.margin})"
    needed = f" About {result.seeds_needed:,} seeds would settle it." if result.seeds_needed else ""
    return f"{test.place}: {result.outcome} over {runs} seeds. {found}.{needed}"


def _distribution(cases: Sequence[Case]) -> Distribution | None:
    r, python = (
        tuple(number for case in cases if (number := single_number(getattr(case, side))) is not None)
        for side in ("r", "python")
    )
    if not len(r) == len(python) == len(cases) or len(set(r)) == len(set(python)) == 1:
        return None
    reference = cases[0].request.rule.reference
    return Distribution(r, python, float(published(reference.texts[0])) if reference else None)


def _standing(distribution: Distribution) -> list[str]:
    if (number := distribution.published) is None:
        return []
    r, python = (
        sum(run < number for run in side) / len(side) for side in (distribution.r, distribution.python)
    )
    return [f"The published number lies above {r:.0%} of R's runs and {python:.0%} of Python's."]
