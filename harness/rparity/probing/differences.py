"""How two answers to a call differ, and which differences have one cause."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rparity.compare.address import Address
from rparity.compare.comparison import Comparison, compare
from rparity.explain.evidence import is_real, reals
from rparity.probing.calls import Call
from rparity.probing.traits import traits_of
from rparity.result import FindingKind
from rparity.rules import Rule
from rparity.values.model import Array, Null, Opaque, leaves
from rparity.workers.answers import Answer

ADDRESS = Address("result", "result")
EDITS = "edits an argument"
_NOISE = 1e-14  # only sorts differences; it excuses none
_MOST_GROUPS = 6  # of one symptom


class Symptom(NamedTuple):
    kind: FindingKind
    sign: str  # what tells it from others of its kind


class CallOutcome(NamedTuple):
    call: Call
    r: Answer
    python: Answer
    symptom: Symptom | None = None
    comparison: Comparison | None = None  # if both answered

    def resembles(self, other: "CallOutcome") -> bool:
        """Shrinking must not slide into a degenerate call, on which the two may differ for another reason."""
        return self.symptom == other.symptom and self._degeneracy() <= other._degeneracy()

    def _degeneracy(self) -> set[str]:
        arrays = [leaf for leaf in leaves(self.r.value) if isinstance(leaf, Array)] if self.r.value else []
        return {*["warned"] * self.r.warned, *("gaps" for array in arrays if array.gaps.any())}

    @property
    def is_judged(self) -> bool:
        """R gave data, and the port was held to them."""
        if self.r.value is None or isinstance(self.r.value, Opaque | Null):
            return False
        if self.symptom or self.comparison is None:
            return True
        unjudged = self.comparison.unjudged
        return not unjudged or (bool(self.comparison.pairs) and not any(each.refused for each in unjudged))


def outcome_of(call: Call, r: Answer, python: Answer, rule: Rule) -> CallOutcome:
    if python.is_lost or (python.value is None and r.value is not None):
        sign = f"{python.error.partition(':')[0]} {python.place or _gist(python.error)}"
        return CallOutcome(call, r, python, Symptom("raises", sign))
    if r.is_lost or (r.value is None and python.value is not None):
        return CallOutcome(call, r, python, Symptom("lenient", _gist(r.error)))
    if r.value is None or python.value is None:
        return CallOutcome(call, r, python)
    comparison = compare(r.value, python.value, rule, ADDRESS)
    if python.edited and not comparison.differs:
        return CallOutcome(call, r, python, Symptom("wrong", EDITS))
    return CallOutcome(
        call, r, python, Symptom("wrong", _sign(comparison)) if comparison.differs else None, comparison
    )


def _gist(message: str) -> str:
    return re.sub(r"[-\d.]+", "", message)[:60]


def _sign(comparison: Comparison) -> str:
    if comparison.mismatches:
        return comparison.mismatches[0].kind
    first = comparison.differences[0]
    if first.pair.is_row_labels:
        return "names"
    sides = first.pair.r, first.pair.python
    r, python = (side.gaps.ravel()[first.positions] for side in sides)
    if (r != python).any():
        return "gaps in R" if (r & ~python).any() else "gaps in Python"
    if all(is_real(side) and (abs(reals(side)[first.positions]) < _NOISE).all() for side in sides):
        return "noise"
    return "rounding" if first.largest < 1e-6 else "values"


class Group(NamedTuple):
    smallest: CallOutcome
    members: list[CallOutcome]

    @property
    def witnesses(self) -> list[CallOutcome]:
        """A few members, from the simplest to the most involved."""
        return self.members[:: len(self.members) // 5 + 1]


def grouped(
    outcomes: Sequence[CallOutcome],
    shrunk: Callable[[CallOutcome], CallOutcome],
    still_alike: Callable[[CallOutcome, Sequence[CallOutcome]], Sequence[bool]],
) -> Iterator[Group]:
    """The calls of each cause.

    What a call still has after shrinking is what it needs to fail. Calls of that symptom which have it too
    are taken to fail for the same reason, if they are `still_alike` without the options that it lacks.
    """
    by_symptom: dict[Symptom | None, list[CallOutcome]] = {}
    for outcome in outcomes:
        by_symptom.setdefault(outcome.symptom, []).append(outcome)
    for alike in by_symptom.values():
        waiting = [(traits_of(each.call), each) for each in alike]
        waiting.sort(key=lambda entry: (len(entry[0]), len(repr(entry[1].call))))
        groups: dict[object, Group] = {}
        for _ in range(_MOST_GROUPS):
            if not waiting:
                break
            (traits, first), *waiting = waiting
            smallest = shrunk(first)
            needed = frozenset(trait for trait in traits_of(smallest.call) if trait[1] != "vector")
            suspects = [each for held, each in waiting if needed & traits <= held]
            members = list(itertools.compress(suspects, still_alike(smallest, suspects)))
            last = groups.setdefault(needed, Group(smallest, []))
            last.members.extend([first, *members])
            taken = set(map(id, members))
            waiting = [entry for entry in waiting if id(entry[1]) not in taken]
        last.members.extend(each for _, each in waiting)
        yield from groups.values()
