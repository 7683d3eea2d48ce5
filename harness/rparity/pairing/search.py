"""The state of a search for partners: R's results, the port's values, and which are taken."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rparity.compare.address import Address
from rparity.compare.comparison import Comparison, compare
from rparity.pairing.contents import are_of_one_kind, magnitude, scaled
from rparity.pairing.outcome import By
from rparity.pairing.results import shown_variables
from rparity.rules import Rule
from rparity.trace import NOT_KEPT, Event, Trace
from rparity.values.model import Array, Model, Value


class Partner(NamedTuple):
    positions: tuple[int, ...]  # in the port's log; several if the port groups the numbers otherwise
    value: Value
    by: By


class Search:
    def __init__(
        self,
        r: Trace,
        python: Trace,
        results: Sequence[int],
        rule_of: Callable[[Event], Rule],
        borrowed: Collection[str],
    ) -> None:
        self.r, self.python = r.events, python.events
        self.results = results
        self.rule_of = rule_of
        self.partners: dict[int, Partner] = {}
        self.variables = shown_variables(python)
        self._taken: set[int] = set()
        self.usable = [
            position
            for position, event in enumerate(python.events)
            if event.value != NOT_KEPT
            and event.nature not in ("plot", "message")
            and event.origin.role not in ("code", "counter")
            and (event.action == "written" or event.name not in borrowed)
        ]
        self.r_trace, self.python_trace = r, python

    def waiting(self) -> list[int]:
        return [position for position in self.results if position not in self.partners]

    def is_free(self, position: int) -> bool:
        """A variable and the showing of it are one value. A model's parts may serve again."""
        return self.variables.get(position, position) not in self._taken

    def outputs(self) -> list[int]:
        """What the port shows or writes, and has not served."""
        events = self.python
        return [at for at in self.usable if events[at].action in ("shown", "written") and self._may_serve(at)]

    def held(self) -> list[int]:
        """The variables that the port ends with or overwrote unused, and that have not served."""
        events = self.python
        return [
            at
            for at in self.usable
            if events[at].action == "assigned"
            and (events[at].is_final or at not in self.used)
            and self._may_serve(at)
        ]

    def _may_serve(self, position: int) -> bool:
        return self.is_free(position) or isinstance(self.python[position].value, Model)

    @cached_property
    def used(self) -> set[int]:
        return {source for event in self.python if event.counts for source in event.inputs}

    def pair(self, result: int, positions: Iterable[int], by: By, value: Value | None = None) -> None:
        positions = tuple(positions)
        self.partners[result] = Partner(positions, value or self.value_for(result, positions[0]), by)
        self.take(positions)

    def take(self, positions: Iterable[int]) -> None:
        self._taken.update(self.variables.get(position, position) for position in positions)

    def value_for(self, result: int, position: int) -> Value:
        """One side may show as a percentage what the other multiplies by 100 itself."""
        r, python = self.r[result], self.python[position]
        if r.is_percent == python.is_percent:
            return python.value
        choices = python.value, scaled(python.value, 100 if python.is_percent else 0.01)
        return min(choices, key=lambda value: abs(magnitude(value) - magnitude(r.value)))

    def comparison(self, result: int, position: int) -> Comparison:
        return self.compare(self.r[result], self.r[result].value, self.value_for(result, position))

    def compare(self, result: Event, r: Value, python: Value) -> Comparison:
        return compare(r, python, replace(self.rule_of(result), reference=None), Address("", ""))

    def is_of_kind(self, result: int, position: int) -> bool:
        """Never a frame for a model, or a function for a number."""
        r, python = self.r[result].value, self.python[position].value
        are_arrays = isinstance(r, Array) and isinstance(python, Array)
        return are_arrays or are_of_one_kind(r, python, self.rule_of(self.r[result]))
