"""How one side's value changes from run to run."""

from collections.abc import Sequence

import numpy as np

from rparity.compare.address import Address
from rparity.compare.elements import as_numbers, compare_elements
from rparity.compare.findings import Pair
from rparity.rules import Tolerance
from rparity.values.model import Array, Data, Mask

# A shorter vector, such as a model's coefficients, is judged element by element.
LONG = 10


def varying(runs: Sequence[Array]) -> Mask:
    """The elements that move beyond the default tolerance: threads may move the last bits of any result."""
    first = runs[0]
    moved = np.zeros(first.data.size, bool)
    for run in runs[1:]:
        if (run.kind == "text") != (first.kind == "text"):
            return ~np.zeros_like(moved)
        moved[compare_elements(Pair(Address("", ""), first, run), Tolerance()).positions] = True
    return moved


def table_of(runs: Sequence[Array]) -> Data:
    """A row for each run, of text or of doubles. A gap among numbers becomes 0."""
    if any(run.kind == "text" for run in runs):
        return np.stack([run.data.ravel() for run in runs])
    return np.stack([np.where(run.gaps, 0, as_numbers(run.data).real).ravel() for run in runs])


def is_noise(table: Data) -> bool:
    """Whether less than half of what sets the elements apart carries over from run to run."""
    if table.dtype == object:
        shares = np.unique(table.astype(str), return_counts=True)[1] / table.size
        return bool((table[1:] != table[:-1]).mean() > (1 - np.square(shares).sum()) / 2)
    finite = np.where(np.isfinite(table), table, 0)
    return bool(finite.var(axis=0, ddof=1).mean() > finite.var() / 2)
