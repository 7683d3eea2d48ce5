"""Decision values, for sixteen new rows at a time, so that each sum runs in libsvm's order."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints
from rexact.kernels.jit import allocating, inlined, kernel
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.sixteen import LANES, load, spread
from rexact.kernels.simd.values import Lanes
from rexact.kernels.svm.functions import (
    QUICK_ERROR,
    RADIAL,
    KernelFunction,
    exact_values,
    is_approximated,
    quick_values,
)

# Larger coefficients cancel, and would magnify the last bits of `quick_values` beyond 1e-12.
_LARGEST_NORM = 4096.0


class Expansion(NamedTuple):
    """A sum over support vectors for each pair of classes. Regression has one group and one sum."""

    vectors: Doubles2D  # grouped by class
    coefs: Doubles2D  # a row for each vector, a column for each other class
    group_sizes: Ints
    rho: Doubles


@inlined
def _pair_number(group: int, column: int, groups: int) -> int:
    first, second = (column, group) if column < group else (group, column + 1)
    return first * (2 * groups - first - 3) // 2 + second - 1


@inlined
def _measure(function: KernelFunction, tile: Doubles, vectors: Doubles2D, vector: int) -> Lanes:
    measure = spread(0.0)
    if function.kind == RADIAL:
        for feature in range(vectors.shape[1]):
            gaps = load(tile, feature * LANES) - vectors[vector, feature]
            measure = measure + gaps * gaps
    else:
        for feature in range(vectors.shape[1]):
            measure = measure + load(tile, feature * LANES) * vectors[vector, feature]
    return measure


@inlined
def _add_up(function: KernelFunction, model: Expansion, tile: Doubles, sums: Doubles, exactly: bool) -> None:
    for pair in range(len(model.rho)):
        store(sums, pair * LANES, spread(0.0))
    groups, start = len(model.group_sizes), 0
    for group in range(groups):
        for vector in range(start, start + model.group_sizes[group]):
            measure = _measure(function, tile, model.vectors, vector)
            values = exact_values(function, measure) if exactly else quick_values(function, measure)
            for column in range(model.coefs.shape[1]):
                at = _pair_number(group, column, groups) * LANES
                store(sums, at, load(sums, at) + values * model.coefs[vector, column])
        start += model.group_sizes[group]


@inlined
def _error_bound(model: Expansion) -> float:
    """How far `quick_values`, and the different roundings that follow, can move a sum."""
    weight = 0.0
    for vector in range(len(model.coefs)):
        for column in range(model.coefs.shape[1]):
            weight += abs(model.coefs[vector, column])
    return weight * (QUICK_ERROR + len(model.coefs) * 2.0**-52)


@allocating
def _has_large_coefs(coefs: Doubles2D) -> bool:
    squares, found = np.zeros(coefs.shape[1]), False
    for vector in range(len(coefs)):
        for column in range(len(squares)):
            squares[column] += coefs[vector, column] * coefs[vector, column]
    for column in range(len(squares)):
        found |= squares[column] > _LARGEST_NORM * _LARGEST_NORM
    return found


@kernel
def decide(function: KernelFunction, model: Expansion, x: Doubles2D, decisions: Doubles2D) -> None:
    """Fill in a row of `decisions` for each row of x. Their signs are exactly libsvm's."""
    rows, features = x.shape
    tile, sums = np.empty(features * LANES), np.empty(len(model.rho) * LANES)
    if is_approximated(function) and _has_large_coefs(model.coefs):
        function = KernelFunction(function.kind, function.gamma, function.coef0, function.degree, False)
    doubt = _error_bound(model) if is_approximated(function) else 0.0
    for start in range(0, rows, LANES):
        count = min(LANES, rows - start)
        for lane in range(LANES):
            for feature in range(features):
                tile[feature * LANES + lane] = x[start + min(lane, count - 1), feature]
        for exactly in (False, True):
            _add_up(function, model, tile, sums, exactly)
            in_doubt = False
            for lane in range(count):
                for pair in range(len(model.rho)):
                    if not exactly or abs(decisions[start + lane, pair]) < doubt:
                        decisions[start + lane, pair] = sums[pair * LANES + lane] - model.rho[pair]
                        in_doubt |= abs(decisions[start + lane, pair]) < doubt
            if not in_doubt:
                break


@kernel
def vote(decisions: Doubles2D, labels: Ints, winners: Ints) -> None:
    """Fill in the label of the class that wins most pairs. Ties go to the earliest class."""
    votes = np.empty(len(labels), np.int64)
    for row in range(len(decisions)):
        for group in range(len(labels)):
            votes[group] = 0
        pair = best = 0
        for first in range(len(labels)):
            for second in range(first + 1, len(labels)):
                votes[first if decisions[row, pair] > 0 else second] += 1
                pair += 1
            if votes[first] > votes[best]:
                best = first
        winners[row] = labels[best]
