"""What only the port shows or writes, and when that leaves a verdict in doubt."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from rparity.pairing.by_value import agreeing_in_order
from rparity.pairing.contents import (
    TELLING_DIGITS,
    are_among,
    decimals_in,
    digits_of,
    is_telling,
    loosest_tolerance,
    numbers_in,
    pool_of,
)
from rparity.pairing.results import subject_of
from rparity.pairing.search import Search
from rparity.rules import Tolerance
from rparity.values.model import Array, Data, Model, Opaque, Value, core_of

# A loose number this near to one of a model's parts is most likely meant to be that part.
_NEAR = 0.25
_MOST_SOURCES = 10
_SHORT_PART = 8  # numbers


def strays(search: Search, compared: Collection[str], tolerance: Tolerance) -> Iterator[tuple[int, str]]:
    """Each with the doubt that it raises, if any. `compared` are the port's variables that R has too."""
    events = search.python
    spare = [
        at
        for at in search.outputs()
        if events[at].counts
        and search.is_free(at)
        and not (events[at].action == "shown" and _is_compared(search, at, compared))
    ]
    if not spare:
        return
    known = _Known(search, tolerance)
    serving = {
        search.variables.get(at, at): result
        for result, partner in search.partners.items()
        for at in partner.positions
    }
    only_held = next((result for result in search.partners if _is_only_held(search, result)), None)
    for position in spare:
        event = events[position]
        numbers = numbers_in(
            core_of(event.value) if isinstance(event.value, Model) and event.value.core else event.value
        )
        if isinstance(event.value, Opaque) and event.value.refused:
            yield position, f"The port's output is {event.value.why}."
        elif len(numbers) and known.holds(numbers):
            continue
        elif not len(numbers) and all(map(known.rounds_to, decimals_in(event.value))):
            yield position, ""
        elif (source := _result_behind(search, position, serving)) is not None:
            yield (
                position,
                f"R has no such number, and the port computes it from {subject_of(search.r[source])}.",
            )
        elif only_held is not None:
            shown = search.r[only_held]
            yield (
                position,
                f"R has no such result, and shows {subject_of(shown)}, which the port only holds.",
            )
        else:
            yield position, _near_miss(search, numbers) if len(numbers) else ""


def _result_behind(search: Search, position: int, serving: Mapping[int, int]) -> int | None:
    """One of R's results that this was computed from: its partner, or a second copy that the port has."""
    sources = sorted(search.python_trace.ancestors([position]).intersection(search.usable), reverse=True)
    if (result := next((serving[at] for at in sources if at in serving), None)) is not None:
        return result
    computed = [at for at in sources if search.python[at].counts][:_MOST_SOURCES]
    telling = (result for result in search.results if computed and is_telling(search.r[result].value))
    return next((result for result in telling if agreeing_in_order(search, [result], computed[::-1])), None)


def _is_compared(search: Search, position: int, compared: Collection[str]) -> bool:
    """It shows a variable's last value, or its summary, and R has that variable."""
    event = search.python[position]
    is_last = any(search.python[at].is_final and search.python[at].name == event.name for at in event.inputs)
    return (
        event.name in compared
        and is_last
        and (position in search.variables or isinstance(event.value, Model))
    )


def _is_only_held(search: Search, result: int) -> bool:
    positions = set(search.partners[result].positions)
    is_held = all(search.python[at].action == "assigned" for at in positions)
    names = {search.python[at].name for at in positions}
    is_shown = (
        any(
            event.action == "shown" and event.name in names and not positions.isdisjoint(event.inputs)
            for event in search.python
        )
        if is_held
        else True
    )
    return search.r[result].action != "assigned" and not is_shown


def _near_miss(search: Search, numbers: Data) -> str:
    for result, partner in search.partners.items():
        model = search.r[result].value
        if not isinstance(model, Model) or isinstance(search.python[partner.positions[0]].value, Model):
            continue
        found = {part.name for part in partner.value.parts} if isinstance(partner.value, Model) else set()
        for part in (each for each in model.parts if each.name not in found):
            wanted = numbers_in(part.value)
            is_alike = (
                len(numbers) in (1, len(wanted)) and 0 < len(wanted) <= max(2, len(numbers)) and wanted.any()
            )
            if is_alike and are_among(numbers, pool_of([part.value]), Tolerance(_NEAR)).all():
                return f"It is near the {part.name} of {subject_of(search.r[result])}, and differs from it."
    return ""


class _Known:
    """The numbers that R has. A short one must be among those that R shows, or holds singly."""

    def __init__(self, search: Search, tolerance: Tolerance) -> None:
        results = set(search.results)
        plain_sight: list[Value] = []
        inside: list[Value] = []
        for position, event in enumerate(search.r):
            is_single = isinstance(event.value, Array) and event.value.data.size == 1
            is_seen = position in results or event.action != "assigned" or is_single
            if not isinstance(event.value, Model):
                (plain_sight if is_seen else inside).append(event.value)
        self._tolerance = tolerance
        self._plain_sight, self._inside = pool_of(plain_sight), inside
        models = [event.value for event in search.r if isinstance(event.value, Model)]
        self._models = [_pool_and_tolerance(model, tolerance) for model in models]
        self._short_parts = [_pool_and_tolerance(_short_parts(model), tolerance) for model in models]

    def rounds_to(self, decimal: str) -> bool:
        """Whether a number in a text may be one of R's, rounded or as a percentage."""
        half_step = Tolerance(rtol=1e-9, atol=0.5 * 10.0 ** -len(decimal.partition(".")[2]))
        return any(are_among(np.array([float(decimal)]), pool, half_step)[0] for pool in self._printable)

    @cached_property
    def _printable(self) -> tuple[Data, Data]:
        sizes = np.unique(np.abs(np.concatenate([self._plain_sight, *(pool for pool, _ in self._models)])))
        return sizes, 100 * sizes

    def holds(self, numbers: Data) -> bool:
        # Chance would find a few short numbers somewhere in a model's long parts, such as its clusters.
        is_slight = len(numbers) <= _SHORT_PART and not _are_telling(numbers)
        models = self._short_parts if is_slight else self._models
        for pool, tolerance in [(self._plain_sight, self._tolerance), *models]:
            numbers = numbers[~are_among(numbers, pool, tolerance)]
        if not len(numbers):
            return True
        return _are_telling(numbers) and bool(
            are_among(numbers, pool_of(self._inside), self._tolerance).all()
        )


def _are_telling(numbers: Data) -> bool:
    return sum(map(digits_of, np.unique(numbers)[:TELLING_DIGITS].tolist())) >= TELLING_DIGITS


def _short_parts(model: Model) -> Model:
    return replace(
        model, parts=tuple(part for part in model.parts if len(numbers_in(part.value)) <= _SHORT_PART)
    )


def _pool_and_tolerance(model: Model, tolerance: Tolerance) -> tuple[Data, Tolerance]:
    return pool_of([model]), replace(tolerance, rtol=max(tolerance.rtol, loosest_tolerance(model)))
