"""The groups of rows within which caret samples: classes, or quantile bins of a number."""

import itertools
from typing import Any

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Variable, variable_of
from rexact.kernels.arrays import Doubles, Ints


def outcome_of(y: Any) -> Variable:
    outcome = y if isinstance(y, Variable) else variable_of("y", y)
    if not np.isfinite(outcome.values).all():
        raise RexactError(f"{outcome.name} has missing or infinite values.")
    if len(outcome.values) < 2:
        raise RexactError(f"Resampling needs at least two rows, not {len(outcome.values)}.")
    return outcome


def strata_of(outcome: Variable, breaks: int) -> dict[str, Ints]:
    """The rows of each stratum that has any, by R's label for it, in level order."""
    codes, labels = _bins(outcome.values, breaks) if outcome.is_numeric else (outcome.codes, outcome.levels)
    rows = np.split(codes.argsort(kind="stable"), np.bincount(codes, minlength=len(labels)).cumsum()[:-1])
    return {label: members for label, members in zip(labels, rows, strict=True) if len(members)}


def _bins(values: Doubles, count: int) -> tuple[Ints, tuple[str, ...]]:
    """R's `cut` at `count` quantiles, closed on the right and at the minimum."""
    breaks = np.unique(_quantiles(values, count))
    if len(breaks) == 1:
        return np.zeros(len(values), np.int64), ("all",)
    return np.maximum(breaks.searchsorted(values) - 1, 0), _labels(breaks)


def _quantiles(values: Doubles, count: int) -> Doubles:
    # np.quantile interpolates in another way, and a last bit can move tied values to the next bin.
    ascending = np.sort(values)
    places = 1 + (len(values) - 1) * np.linspace(0, 1, count)
    low, high = ascending[np.floor(places).astype(int) - 1], ascending[np.ceil(places).astype(int) - 1]
    share = places - np.floor(places)
    quantiles: Doubles = np.where(low == high, low, (1 - share) * low + share * high)
    return quantiles


def _labels(breaks: Doubles) -> tuple[str, ...]:
    for digits in range(3, 13):
        ends = list(itertools.pairwise(f"{end + 0.0:.{digits}g}" for end in breaks))
        if all(low != high for low, high in ends):
            return tuple(f"{'(' if k else '['}{low},{high}]" for k, (low, high) in enumerate(ends))
    return tuple(f"Range_{k}" for k in range(1, len(breaks)))
