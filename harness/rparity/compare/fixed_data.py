"""Finds data that changed between runs over seeds.

On changing data R lies so far from itself that a wrong port would look close.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from rparity.compare.variation import LONG, is_noise, table_of, varying
from rparity.trace import Origin, Trace
from rparity.values.model import Array, Data, Model, leaves
from rparity.values.names import python_name


class ChangingData:
    def __init__(self, runs: Sequence[Trace], borrowed: Collection[str]) -> None:
        self._runs = runs
        self._borrowed = set(map(python_name, borrowed))

    def before(self, origin: Origin) -> str | None:
        """Says what changed before a value was assigned. `origin` is from a run whose seeds were replaced."""
        if name := next((name for step, name in self._variables if step < origin.step), None):
            return f"{name} changes from run to run"
        # A value that its own statement simulates is a result, not data.
        if (step := origin.last_simulation) is not None and step < origin.step:
            return f"line {self._runs[-1].steps[step].line} of the R script simulates new data in each run"
        return None

    @cached_property
    def _variables(self) -> list[tuple[int, str]]:
        return [
            (seen.origin.step, name)
            for name, seen in self._runs[0].observations.items()
            # A bagging loop's own rows are part of the model.
            if seen.origin.role == "value"
            and not isinstance(seen.value, Model)
            and any(self._is_data(name, part) for part in self._parts(name))
        ]

    def _parts(self, name: str) -> Iterator[Sequence[Array]]:
        values = [run.observations[name].value for run in self._runs if name in run.observations]
        arrays = ([leaf for leaf in leaves(value) if isinstance(leaf, Array)] for value in values)
        return zip(*arrays, strict=False)

    def _is_data(self, name: str, runs: Sequence[Array]) -> bool:
        """Whether it changes, and is borrowed, a choice of rows, or drawn afresh."""
        if max(run.data.size for run in runs) < LONG:
            return False
        if len({run.data.shape for run in runs}) > 1:
            return True
        if not varying(runs).any():
            return False
        table = table_of(runs)
        return python_name(name) in self._borrowed or _are_row_numbers(table) or is_noise(table)


def _are_row_numbers(table: Data) -> bool:
    """Sorted, they change too little to pass for noise."""
    return table.dtype != object and bool((table == np.round(table)).all() and (np.diff(table) > 0).all())
