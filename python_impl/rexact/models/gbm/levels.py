"""A fit forgets the levels that its rows lack, and takes them for missing values in new data."""

import numpy as np

from rexact.formula import Design
from rexact.kernels.arrays import Doubles

# For some predictors, what each level's number (from 1) becomes. Position 0 is for a missing value.
Renumbering = dict[int, Doubles]


def renumbering(x: Doubles, design: Design) -> Renumbering:
    """A factor's levels still count from 1, but an ordered factor's from 0, as its thresholds show."""
    numbers = {}
    for column, variable in enumerate(design.predictors):
        if variable.kind not in ("numeric", "logical"):
            is_used = (
                np.bincount(np.fmax(x[column], 0).astype(np.int64), minlength=len(variable.levels) + 1) > 0
            )
            is_used[0] = False
            if variable.kind == "ordered" or not is_used[1:].all():
                numbers[column] = np.where(is_used, is_used.cumsum() - (variable.kind == "ordered"), np.nan)
    return numbers


def renumbered(x: Doubles, numbers: Renumbering) -> Doubles:
    """`x` has a row for each predictor, and is left as it is."""
    x = np.array(x, order="C", copy=True if numbers else None)
    for column, lookup in numbers.items():
        x[column] = lookup[np.fmax(x[column], 0).astype(np.int64)]
    return x
