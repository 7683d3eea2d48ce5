"""The verdict on one value from all runs over seeds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rparity.compare.equivalence import CONFIDENCE, Equivalence, rarest_fault
from rparity.compare.over_seeds import Tested, judge_runs
from rparity.compare.reference import published
from rparity.config.model import MAX_SEEDS
from rparity.errors import ParityError
from rparity.judging.value import Case, against_each_other, against_published
from rparity.result import Distribution, ValueResult
from rparity.rules import Rule
from rparity.values.model import single_number

_MOST_TESTS = 6
_MAIN = ("means", "distance", "agreement")  # a pass shows only these
_WORST_FIRST = ("different", "undecided", "equivalent")


def judge_over_seeds(cases: Sequence[Case], unfixed: str | None, drawn_apart: bool = False) -> ValueResult:
    """Run 0 is the scripts as they stand, so it alone is held to a published number."""
    result = _equivalence(cases, unfixed, drawn_apart)
    if (distribution := _distribution(cases)) is not None:
        result = replace(result, distribution=distribution, notes=(*result.notes, *_standing(distribution)))
    return against_published(cases[0], result)


def blind_spot(runs: int) -> str:
    """What a pass leaves open."""
    return (
        f"A fault that shows in fewer than {100 * rarest_fault(runs):.2g}% of runs "
        f"could have been missed by these {runs:,}."
    )


def _equivalence(cases: Sequence[Case], unfixed: str | None, drawn_apart: bool) -> ValueResult:
    name, rule = cases[0].request.name, cases[0].request.rule
    if incomplete := next((case for case in cases if case.is_incomplete), None):
        return against_each_other(incomplete)
    try:
        tests = judge_runs([case.comparison for case in cases], rule, unfixed, drawn_apart)
    except ParityError as error:
        return ValueResult(name, "error", details=(f"It cannot be judged over seeds: {error}.",))
    if not tests:
        return _by_ordinary_rules(cases)
    tests.sort(key=_rank)
    if cases[0].doubts and tests[0].result.outcome == "equivalent":
        return ValueResult(name, "error", details=cases[0].doubts[:3])
    lead = tests[0]
    passes = lead.result.outcome == "equivalent"
    shown = [
        test for test in tests if (test.method in _MAIN if passes else test.result.outcome != "equivalent")
    ]
    shown = shown[:_MOST_TESTS]
    difference, tolerance = _cells(lead, rule)
    return ValueResult(
        name,
        "pass" if passes else "fail",
        difference=difference,
        tolerance=tolerance,
        reason=rule.reason,
        details=tuple(_finding(test, rule, len(cases)) for test in shown),
        is_statistical=True,
        hints=() if passes else tuple(_hints(shown, rule)),
    )


def _rank(test: Tested) -> tuple[int, bool, float]:
    is_main = test.method in _MAIN
    return _WORST_FIRST.index(test.result.outcome), not is_main, -abs(test.result.estimate) * is_main


def _by_ordinary_rules(cases: Sequence[Case]) -> ValueResult:
    first = against_each_other(cases[0])
    if first.verdict == "pass":
        for run, result in enumerate(map(against_each_other, cases[1:]), 1):
            if result.verdict != "pass":
                return replace(result, details=(f"In run {run} over seeds:", *result.details))
    elif cases[0].stream_hint is not None and not cases[0].comparison.mismatches:
        # The hint about streams would advise judging over seeds.
        hints = tuple(hint for hint in first.hints if hint != cases[0].stream_hint)
        unmoved = (
            "This difference does not change with the seed, so it gets no margin. If the value is random, "
            "each script needs a seed call that --hold-seeds does not hold."
        )
        return replace(first, hints=(*hints, unmoved))
    return first


def _cells(test: Tested, rule: Rule) -> tuple[str, str]:
    """The difference and the tolerance, for a table."""
    if test.method == "certain":
        return "in every run", str(rule.tolerance)
    result = test.result
    if test.method == "means":
        return _gap(test, result.estimate, rule), f"margin {_margin(test, rule)}"
    if test.method == "agreement":
        return "none seen", f"margin {100 * result.limit:g}%"
    if test.method in ("bias", "element"):
        return f"bias {result.estimate:.2f} sd", f"bias below {result.limit:.2g} sd"
    if test.method in ("spread", "together"):
        return f"spread ratio {result.estimate:.2f}", f"ratio {_both_ways(result.limit)}"
    return f"ratio {result.estimate:.2f}", f"ratio below {rule.distance_limit:g}"


def _is_relative(test: Tested, rule: Rule) -> bool:
    return rule.margin.relative and not test.near_zero


def _gap(test: Tested, size: float, rule: Rule) -> str:
    return f"{100 * size / abs(test.r_mean):+.3g}%" if _is_relative(test, rule) else f"{size:+.3g}"


def _margin(test: Tested, rule: Rule) -> str:
    """The part of it that binds."""
    size, sds, limit = rule.margin.size, rule.margin.sds, test.result.limit
    if size is not None and math.isclose(limit, size * (abs(test.r_mean) if rule.margin.relative else 1)):
        return str(replace(rule.margin, sds=None))
    return f"{_gap(test, limit, rule).lstrip('+')} = {sds:g} sd"


def _both_ways(limit: float) -> str:
    return f"{1 / limit:.2g} to {limit:.2g}"


def _finding(test: Tested, rule: Rule, runs: int) -> str:
    if test.method == "certain":
        return f"{test.address}: different. Some of it differs whatever the seed, and so gets no margin."
    result = test.result
    return f"{test.address}: {result.outcome} over {runs} seeds. {_found(test, rule)}.{_outlook(result)}"


def _found(test: Tested, rule: Rule) -> str:
    result = test.result
    interval = f"{2 * CONFIDENCE - 1:.0%} interval"
    if test.method == "means":
        estimate, low, high = (_gap(test, size, rule) for size in (result.estimate, result.low, result.high))
        return (
            f"Python's mean is off by {estimate} ({interval} {low} to {high}; margin {_margin(test, rule)})"
        )
    if test.method == "agreement":
        return (
            f"The sides draw other numbers, so a flag that agrees in these runs may differ in "
            f"{100 * result.high:.2g}% of others (margin {100 * result.limit:g}%)"
        )
    size = f"{result.estimate:.2f}"
    found, limit = {
        "distance": (f"Python lies {size} times as far from R as R from itself", f"{result.limit:.3g}"),
        "spread": (f"Python's spread is {size} times R's", _both_ways(result.limit)),
        "together": (
            f"Python's elements move together {size} times as much as R's",
            _both_ways(result.limit),
        ),
    }.get(test.method, (f"Python's mean is off by {size} of R's sds", f"{result.limit:.2g}"))
    units = ", with each element in units of its own noise" if test.scaled else ""
    return f"{found}{units} ({interval} {result.low:.2f} to {result.high:.2f}; limit {limit})"


def _outlook(result: Equivalence) -> str:
    if result.outcome != "undecided":
        return ""
    if result.seeds_needed is None:
        return " These runs cannot tell how many seeds would settle it."
    if result.seeds_needed > MAX_SEEDS:
        return f" It would take more than {MAX_SEEDS:,} seeds to settle it."
    return f" About {result.seeds_needed:,} seeds would settle it."


def _hints(tests: Sequence[Tested], rule: Rule) -> Iterator[str]:
    if rule.margin.relative and any(test.near_zero for test in tests):
        yield (
            "R's runs lie around zero, where a relative margin leaves next to no room. "
            "Set an absolute one, such as --margin 0.01, or one in R's sds, such as --margin 1sd."
        )
    elif any(test.method == "means" and test.result.limit == 0 for test in tests):
        yield "R's value never changes, so its sd leaves no room. Set a margin, such as --margin 1%."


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
    r, python = (sum(run < number for run in side) for side in (distribution.r, distribution.python))
    return [
        f"The published number lies above {r} of R's {len(distribution.r)} runs and {python} of Python's."
    ]
