"""Tells the calls on which R's own answer is rounding noise, which only the same arithmetic can match."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.probing.calls import Call, Vector, map_vectors
from rparity.rules import Rule, Tolerance
from rparity.workers.answers import Answer

UNSTABLE = "unstable"
_NUDGES = (1, 2, 3)
_RULE = Rule(Tolerance(whole_numbers_exact=False))


def are_unstable(
    asked: Sequence[tuple[Call, Answer]], ask_r: Callable[[Sequence[Call]], Sequence[Answer | None]]
) -> list[bool]:
    """Whether each answer changes, by the default rules, when the data change in their last bits."""
    found = [False] * len(asked)
    for nudge in _NUDGES:
        waiting = [at for at, (_, answer) in enumerate(asked) if answer.value is not None and not found[at]]
        for at, after in zip(waiting, ask_r([_nudged(asked[at][0], nudge) for at in waiting]), strict=True):
            if (before := asked[at][1].value) and after and after.value:
                found[at] = compare(before, after.value, _RULE, Address("", "")).differs
    return found


def _nudged(call: Call, nudge: int) -> Call:
    change = partial(_nudged_vector, nudge)
    return call._replace(
        arguments=tuple(each._replace(value=map_vectors(each.value, change)) for each in call.arguments)
    )


def _nudged_vector(nudge: int, vector: Vector) -> Vector:
    """By an amount that depends on the number alone, so that ties stay ties."""
    if vector.type != "double" or vector.is_scalar:
        return vector
    items = (
        item + math.ulp(item) * (hash((item, nudge)) % 7 - 3) if item and math.isfinite(item) else item
        for item in vector.items
    )
    return vector._replace(items=tuple(items))
