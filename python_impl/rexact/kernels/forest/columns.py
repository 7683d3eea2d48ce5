"""The predictors, coded once so that no node has to sort values."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles2D, Ints, Ints2D, Words2D
from rexact.kernels.forest.sorting import Sorter, new_sorter, sort_keys
from rexact.kernels.jit import kernel

MAX_LEVELS = 53  # a set of levels is kept as the bits of a double


class Columns(NamedTuple):
    """The tables have one row for each predictor, but for `x`, which has one for each case."""

    x: Doubles2D  # a factor holds its level numbers, from 0
    levels: Ints  # 0 for a numeric predictor
    codes: Words2D  # the level number, or the rank among the distinct values
    spans: Ints  # the number of codes
    values: Doubles2D  # the value of each code
    positions: Words2D  # each row's place in the sorted column


@kernel
def _rank_columns(columns: Columns, numeric: Ints, values: Doubles2D, orders: Ints2D) -> None:
    for i, column in enumerate(numeric):
        code, previous = -1, -np.inf
        for position, row in enumerate(orders[i]):
            code += values[i, row] > previous
            previous = columns.values[column, code] = values[i, row]
            columns.codes[column, row], columns.positions[column, row] = code, position
        columns.spans[column] = code + 1


def code_columns(x: Doubles2D, levels: Ints) -> Columns:
    codes, positions = np.empty((2, *x.T.shape), np.uint32)
    numeric = np.flatnonzero(levels == 0)
    codes[levels > 0] = x.T[levels > 0]
    by_case = np.require(x, np.float64, ["C", "W"])
    columns = Columns(by_case, levels, codes, levels.copy(), np.empty(codes.shape), positions)
    values = np.ascontiguousarray(x.T[numeric], np.float64)
    _rank_columns(columns, numeric, values, values.argsort(axis=1))
    return columns


@kernel
def _place_ties(columns: Columns, sorter: Sorter) -> None:
    size, count = columns.x.shape
    for column in range(count):
        if not columns.levels[column] and columns.spans[column] < size:
            for row in range(size):
                sorter.keys[row] = columns.x[row, column]
            sort_keys(sorter, size)
            for position in range(size):
                columns.positions[column, sorter.order[position]] = position


def with_ties_as_in_r(columns: Columns) -> Columns:
    """Equal values in the order in which R's sort leaves them. Only weighted sums can tell the difference."""
    placed = columns._replace(positions=columns.positions.copy())
    _place_ties(placed, new_sorter(len(columns.x)))
    return placed
