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
    positions: Words  # where R's sort of the whole column puts each row


@kernel
def _rank_columns(columns: Columns, sorter: Sorter) -> None:
    count, size = columns.x.shape
    for column in range(count):
        if columns.levels[column]:
            continue
        for row in range(size):
            sorter.keys[row] = columns.x[column, row]
        sort_keys(sorter, size)
        code = -1
        for position in range(size):
            code += position == 0 or sorter.keys[position] > sorter.keys[position - 1]
            columns.values[column, code] = sorter.keys[position]
            columns.codes[column, sorter.order[position]] = code
            columns.positions[column, sorter.order[position]] = position
        columns.spans[column] = code + 1


def code_columns(x: Doubles, levels: Ints) -> Columns:
    codes, positions = np.empty((2, *x.shape), np.uint32)
    is_factor = levels > 0
    codes[is_factor] = x[is_factor]
    columns = Columns(x, levels, codes, levels.copy(), np.empty(x.shape), positions)
    _rank_columns(columns, new_sorter(x.shape[1]))
    return columns
