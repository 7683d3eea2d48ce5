"""What a hint may look at."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rparity.compare.address import Address
from rparity.compare.comparison import Comparison, compare
from rparity.compare.elements import as_numbers
from rparity.rules import Rule
from rparity.values.model import Array, Data, Frame, Value, leaves


@dataclass(frozen=True)
class Evidence:
    name: str
    r: Value
    python: Value
    rule: Rule
    comparison: Comparison
    inputs: Mapping[str, Value] = field(default_factory=dict)  # R's earlier variables
    other_draws: bool = False  # the sides drew different random numbers before this value
    source: str = ""  # R's statements behind the value, where they are known

    def agree(self, r: Value, python: Value) -> bool:
        return compare(r, python, self.rule, Address("", "")).agrees

    def may_come_from(self, functions: str) -> bool:
        """False only if R's statements are known, and match none of these."""
        return not self.source or bool(re.search(functions, self.source))

    def agrees_with(self, python: Value | None = None, **changes: Any) -> bool:
        """Whether the value would pass with another Python value, or with changes to the rule."""
        return compare(self.r, python or self.python, replace(self.rule, **changes), Address("", "")).agrees

    @cached_property
    def numbers(self) -> tuple[Data, Data] | None:
        """Both sides of every array that differs, if they differ only in finite numbers."""
        differences = self.comparison.differences
        arrays = [side for each in differences for side in (each.pair.r, each.pair.python)]
        if self.comparison.mismatches or not all(is_real(array) for array in arrays):
            return None
        r, python = (np.concatenate([reals(array) for array in arrays[side::2]]) for side in (0, 1))
        finite = np.isfinite(r) & np.isfinite(python)
        return (
            (r[finite], python[finite])
            if np.array_equal(r[~finite], python[~finite], equal_nan=True)
            else None
        )

    @cached_property
    def sample_sizes(self) -> set[int]:
        values = [self.r, *self.inputs.values()]
        arrays = [leaf for value in values for leaf in leaves(value) if isinstance(leaf, Array)]
        sizes = {length for array in arrays for length in (*array.data.shape, int((~array.gaps).sum()))}
        return sizes | {len(value.columns) for value in values if isinstance(value, Frame)}

    def input_vectors(self) -> dict[str, Data]:
        return {
            name: reals(value)
            for name, value in self.inputs.items()
            if isinstance(value, Array) and is_real(value)
        }


def is_real(array: Array) -> bool:
    return array.kind == "number" and array.data.dtype != complex


def reals(array: Array) -> Data:
    return np.where(array.missing, np.nan, as_numbers(array.data)).ravel()
