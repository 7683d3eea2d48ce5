"""The verdict on one value in one run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from rparity.compare.address import Address
from rparity.compare.comparison import Comparison, compare
from rparity.compare.reference import misses
from rparity.explain.evidence import Evidence
from rparity.explain.gaps_and_times import merged_gaps
from rparity.explain.hints import hints_for
from rparity.judging.details import details_of, difference_of, tolerance_notes
from rparity.result import ValueResult
from rparity.rules import Request, Selector
from rparity.values.model import Opaque, Value, leaves


@dataclass(frozen=True)
class Case:
    """Both sides of a requested value."""

    request: Request
    r: Value
    python: Value
    inputs: Mapping[str, Value] = field(default_factory=dict)
    stream_hint: str | None = None
    source: str = ""  # R's statements behind the value
    whole: bool = True  # False lets R's value hold parts that are not data
    with_functions: bool = False  # lets it hold functions, which are never results
    statement: str = ""  # R's code that made the value

    @property
    def address(self) -> Address:
        return Address(_root(self.request.r), _root(self.request.python))

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.r, self.python, self.request.rule, self.address)

    @property
    def is_incomplete(self) -> bool:
        """Whether a part that had to be compared could not be."""
        unjudged = self.comparison.unjudged
        if not unjudged or any(each.refused for each in unjudged) or not self.whole:
            return any(each.refused for each in unjudged)
        opaque = (leaf for leaf in leaves(self.r) if isinstance(leaf, Opaque))
        return not (self.with_functions and all(leaf.why.endswith("class function") for leaf in opaque))

    @property
    def doubts(self) -> tuple[str, ...]:
        doubts = self.comparison.doubts
        return tuple(
            f"{each.text}." for each in doubts if not each.only_if or each.only_if.search(self.statement)
        )

    @cached_property
    def r_misses(self) -> list[str]:
        reference = self.request.rule.reference
        return misses(reference, "R", leaves(self.r)) if reference else []

    @cached_property
    def python_misses(self) -> list[str]:
        if (reference := self.request.rule.reference) is None:
            return []
        # As paired, so that a dict is read in R's order and what the user forgives is forgiven here too.
        paired = (pair.python for pair in self.comparison.value_pairs)
        return misses(reference, "Python", leaves(self.python) if self.comparison.mismatches else paired)


def _root(selector: Selector) -> str:
    return selector.text if selector.is_name or selector.text[-1] in ")]" else f"({selector.text})"


def judge_value(case: Case) -> ValueResult:
    """By the ordinary rules, and then against the published numbers."""
    return against_published(case, against_each_other(case))


def against_each_other(case: Case) -> ValueResult:
    rule, comparison = case.request.rule, case.comparison
    result = ValueResult(
        case.request.name,
        "pass",
        difference=difference_of(comparison),
        tolerance=", up to ".join([str(rule.tolerance), *sorted(rule.up_to)]),
        reason=rule.reason,
        largest=None if comparison.mismatches else comparison.largest,
        notes=tuple(filter(None, [merged_gaps(comparison), *tolerance_notes(comparison)])),
    )
    if comparison.differs:
        result = replace(result, verdict="fail", details=tuple(details_of(comparison, rule.tolerance)))
    elif case.is_incomplete or case.doubts:
        texts = (*details_of(comparison, rule.tolerance), *case.doubts[:3])
        return replace(result, verdict="error", difference="", details=texts)
    if rule.accepted is not None:
        return _with_acceptance(case, result)
    return replace(result, hints=_hints(case)) if comparison.differs else result


def against_published(case: Case, result: ValueResult) -> ValueResult:
    reference = case.request.rule.reference
    if reference is None:
        return result
    if result.verdict == "error":
        return replace(result, reference=reference.printed)
    bounds = [
        f"{key} {size:g}"
        for key, size in (("rtol", reference.rtol), ("atol", reference.atol))
        if size is not None
    ]
    missed = (*case.r_misses[:3], *case.python_misses[:3])
    return replace(
        result,
        verdict="fail" if missed else result.verdict,
        reference=reference.printed,
        tolerance=result.tolerance + (f"; published: {' or '.join(bounds)}" if bounds else ""),
        details=(*result.details, *missed),
        only_misses_published=bool(missed) and result.verdict == "pass",
    )


def _hints(case: Case) -> tuple[str, ...]:
    request = case.request
    other_draws = case.stream_hint is not None
    evidence = Evidence(
        request.name,
        case.r,
        case.python,
        request.rule,
        case.comparison,
        case.inputs,
        other_draws,
        case.source,
    )
    return hints_for(evidence) or tuple(filter(None, [case.stream_hint]))


def _with_acceptance(case: Case, result: ValueResult) -> ValueResult:
    """A known difference passes only while it is there and within its bound."""
    rule = case.request.rule
    assert rule.accepted is not None
    if not case.comparison.differs:
        gone = "The accepted difference has disappeared. Remove `accept` from this value."
        return replace(result, verdict="fail", details=(gone,))
    result = replace(result, tolerance=f"accepted up to {rule.accepted.bound}")
    bounded = compare(case.r, case.python, replace(rule, tolerance=rule.accepted.bound), case.address)
    if bounded.agrees and case.doubts:
        return replace(result, verdict="error", details=case.doubts[:3])
    if bounded.agrees:
        return replace(result, verdict="pass", accepted=rule.accepted.reason, details=())
    grown = f"The accepted difference ({rule.accepted.reason}) has grown past its bound."
    return replace(result, details=(grown, *details_of(bounded, rule.accepted.bound)))
