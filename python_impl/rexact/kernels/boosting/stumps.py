"""The search for the single split that most lowers the weighted Gini impurity of two classes."""

from typing import NamedTuple

from rexact.kernels.arrays import Doubles, Flags, Ints, Words
from rexact.kernels.jit import allocating, kernel, step

# Sums that differ by less than this share are tied, so that rounding does not choose between them.
_TIE = 1e-12
# A side's weight is found by subtraction from about 1. Below this it is mostly rounding error.
_LEAST_SIDE = 1e-13


class Table(NamedTuple):
    """The training data, ranked once for all rounds."""

    cells: Words  # (columns, rows): twice the rank of a row's value in its column, plus the row's class
    sizes: Ints  # the number of ranks in each column
    unordered: Flags  # the columns whose ranks are the levels of a factor


class Workspace(NamedTuple):
    tally: Doubles  # the weight in each cell of one column
    levels: Words  # one factor's levels, in the order in which they are split
    shares: Doubles  # each level's share of the first class
    to_beat: Doubles  # one number: the best gain so far


@step(_nrt=False)
def _tally(cells: Words, size: int, weights: Doubles, tally: Doubles) -> None:
    for cell in range(2 * size):
        tally[cell] = 0.0
    for row in range(len(weights)):
        tally[cells[row]] += weights[row]


@step(_nrt=False)
def _sort_levels(size: int, work: Workspace) -> None:
    """With two classes, the best subset of levels is a run in this order."""
    tally, levels, shares, _ = work
    for level in range(size):
        shares[level] = tally[2 * level] / (tally[2 * level] + tally[2 * level + 1])
        levels[level] = level
    # Shell's sort: numba's own takes seconds to compile.
    gap = size
    while gap > 1:
        gap = gap // 3 + 1
        for start in range(gap, size):
            level, place = levels[start], start
            while place >= gap and shares[levels[place - gap]] > shares[level]:
                levels[place] = levels[place - gap]
                place -= gap
            levels[place] = level


@allocating
def _tally_in_order(table: Table, column: int, weights: Doubles, work: Workspace) -> Doubles:
    """The weights of the two classes at each place along the column, interleaved."""
    size, tally = table.sizes[column], work.tally
    _tally(table.cells[column], size, weights, tally)
    if not table.unordered[column]:
        return tally[: 2 * size]
    _sort_levels(size, work)
    for place in range(size):
        level = work.levels[place]
        tally[2 * (size + place)] = tally[2 * level]
        tally[2 * (size + place) + 1] = tally[2 * level + 1]
    return tally[2 * size : 4 * size]


@step(_nrt=False)
def _class_weights(tally: Doubles) -> tuple[float, float]:
    first = second = 0.0
    for place in range(len(tally) // 2):
        first += tally[2 * place]
        second += tally[2 * place + 1]
    return first, second


@step(_nrt=False)
def _best_cut(tally: Doubles, totals: tuple[float, float], to_beat: Doubles) -> int:
    """How many places go left in the first best split, or 0 if none gains more than `to_beat[0]`.

    That record lives in an array: as a local it compiles to a chain of conditional moves, four times slower.
    """
    first, second = totals
    left_first = left_second = 0.0
    cut = 0
    for place in range(len(tally) // 2 - 1):
        left_first += tally[2 * place]
        left_second += tally[2 * place + 1]
        left = left_first + left_second
        right = (first + second) - left
        # The fall in impurity is proportional to imbalance^2 / (left * right).
        imbalance = left_second * first - left_first * second
        if imbalance * imbalance > to_beat[0] * (left * right) and right > _LEAST_SIDE:
            cut, to_beat[0] = place + 1, imbalance * imbalance / (left * right) * (1 + _TIE)
    return cut


@step(_nrt=False)
def _heavier_class(tally: Doubles) -> bool:
    first, second = _class_weights(tally)
    return second > first * (1 + _TIE)


@kernel
def best_stump(table: Table, weights: Doubles, work: Workspace, classes: Flags) -> tuple[int, int, bool]:
    """The best split's column, how many of its ranks go left (0 if no split helps), and the root's class.

    `classes` receives the class that the stump gives to each rank of that column.
    """
    best_column = best_cut = 0
    work.to_beat[0] = 0.0
    totals = (0.0, 0.0)
    for column in range(len(table.sizes)):
        tally = _tally_in_order(table, column, weights, work)
        if column == 0:
            totals = _class_weights(tally)
        cut = _best_cut(tally, totals, work.to_beat)
        if cut > 0:
            best_column, best_cut = column, cut

    tally = _tally_in_order(table, best_column, weights, work)
    left_class, right_class = _heavier_class(tally[: 2 * best_cut]), _heavier_class(tally[2 * best_cut :])
    for place in range(table.sizes[best_column]):
        rank = work.levels[place] if table.unordered[best_column] else place
        classes[rank] = left_class if place < best_cut else right_class
    return best_column, best_cut, _heavier_class(tally)
