"""How near a trial comes. These go to the workers, and run there."""

import math

from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.pairing.shared_names import shared_parts
from rparity.rules import Rule, Tolerance
from rparity.values.model import Value

_SAME = Rule(Tolerance(1e-13))


def gap_between(r: Value, python: Value, rule: Rule, is_whole: bool = True) -> float:
    """0 if they agree, and otherwise the largest relative difference."""
    if not is_whole:
        r, python = shared_parts(r, python, rule)[0] or (r, python)
    comparison = compare(r, python, rule, Address("", ""))
    return (
        0.0
        if comparison.agrees
        else math.inf
        if comparison.mismatches or comparison.unjudged
        else comparison.largest or math.inf
    )


def is_same(real: Value, again: Value) -> bool:
    return not compare(real, again, _SAME, Address("", "")).differs


def gap_to_python(python: Value, rule: Rule, is_whole: bool, r: Value) -> float:
    return gap_between(r, python, rule, is_whole)
