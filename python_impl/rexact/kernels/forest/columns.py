"""The predictors, coded once so that no node has to sort values."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Words
from rexact.kernels.forest.sorting import Sorter, new_sorter, sort_keys
from rexact.kernels.jit import kernel

MAX_LEVELS = 53  # a set of levels is kept as the bits of a double


class Columns(NamedTuple):
    """The tables have one row for each predictor."""

    x: Doubles  # a factor holds its level numbers, from 0
    levels: Ints  # 0 for a numeric predictor
    codes: Words  # the level number, or the rank among the distinct values
    spans: Ints  # the number of codes
    values: Doubles  # the value of each code
    positions: Words  # each row's place in the sorted column


@kernel
def _rank_columns(columns: Columns, numeric: Ints, orders: Ints) -> None:
    for i, column in enumerate(numeric):
        code, previous = -1, -np.inf
        for position, row in enumerate(orders[i]):
            code += columns.x[column, row] > previous
            previous = columns.values[column, code] = columns.x[column, row]
            columns.codes[column, row], columns.positions[column, row] = code, position
        columns.spans[column] = code + 1


def code_columns(x: Doubles, levels: Ints) -> Columns:
    codes, positions = np.empty((2, *x.shape), np.uint32)
    is_factor = levels > 0
    codes[is_factor] = x[is_factor]
    columns = Columns(x, levels, codes, levels.copy(), np.empty(x.shape), positions)
    _rank_columns(columns, np.flatnonzero(~is_factor), x[~is_factor].argsort(axis=1))
    return columns


@kernel
def _place_ties(columns: Columns, sorter: Sorter) -> None:
    count, size = columns.x.shape
    for column in range(count):
        if not columns.levels[column] and columns.spans[column] < size:
            for row in range(size):
                sorter.keys[row] = columns.x[column, row]
            sort_keys(sorter, size)
            for position in range(size):
                columns.positions[column, sorter.order[position]] = position


def with_ties_as_in_r(columns: Columns) -> Columns:
    """Equal values in the order in which R's sort leaves them. Only weighted sums can tell the difference."""
    placed = columns._replace(positions=columns.positions.copy())
    _place_ties(placed, new_sorter(columns.x.shape[1]))
    return placed
