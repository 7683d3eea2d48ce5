"""How near a trial comes. These go to the workers, and run there."""

import math

from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.pairing.shared_names import shared_parts
from rparity.rules import Rule, Tolerance
from rparity.values.model import Value

_SAME = Rule(Tolerance(1e-13))


def gap_between(r: Value, python: Value, rule: Rule, unshared: str | None = None) -> float:
    """0 if they agree, and otherwise the largest relative difference.

    `unshared` is what was left out of two variables that are no results. A trial may leave out no more.
    """
    if unshared is not None:
        shared, left = shared_parts(r, python, rule)
        if shared is None or left != unshared:
            return math.inf
        r, python = shared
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


def gap_to_python(python: Value, rule: Rule, unshared: str | None, r: Value) -> float:
    return gap_between(r, python, rule, unshared)
