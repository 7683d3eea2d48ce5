"""What growing a tree takes in both tasks: each node's rows, the draw of predictors and the partition."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Words
from rexact.kernels.forest.bag import Bag, Sampling, draw_bag, new_bag, separate_rows
from rexact.kernels.forest.columns import MAX_LEVELS, Columns
from rexact.kernels.forest.grouping import Groups, new_groups
from rexact.kernels.forest.sorting import Sorter, new_sorter
from rexact.kernels.forest.tree import Descent, Nodes, new_descent
from rexact.kernels.intrinsics import assume, choose, keep_rolled, signed
from rexact.kernels.jit import inlined, view
from rexact.kernels.sampling import take_from_pool
from rexact.kernels.simd.eight import LANES, lane_numbers
from rexact.kernels.simd.memory import store


class Limits(NamedTuple):
    mtry: int
    nodesize: int
    nodes: int  # in one tree
    shortcuts: bool  # whether any search may take another way than R's to R's result


class Growth(NamedTuple):
    columns: Columns
    sampling: Sampling
    limits: Limits
    state: Words
    bag: Bag
    rows: Words  # each node's distinct rows, in two halves: children lie opposite their parent
    start: Words  # by node, in `rows`
    end: Words
    queue: Words  # the nodes to search
    node_of: Words  # by row
    amounts: Ints  # by row: the packed integer that a search totals
    numbers: Ints  # 0, 1, 2 and so on
    predictors: Ints  # the pool
    groups: Groups
    sorter: Sorter
    descent: Descent
    impurity: Doubles  # by predictor: the gains of all its splits so far


class Split(NamedTuple):
    column: int
    score: float
    route: int  # the highest code that goes left, or a factor's set of levels that do
    above: int  # the lowest code that goes right, if the threshold is still to be worked out; else 0
    cut: float  # what the tree records


def new_growth(columns: Columns, sampling: Sampling, limits: Limits, state: Words) -> Growth:
    size, count = columns.x.shape
    bag = new_bag(sampling)
    longest = max(size, len(bag.drawn), MAX_LEVELS)
    start, end, queue = np.empty((3, limits.nodes), np.uint32)
    return Growth(
        columns,
        sampling,
        limits,
        state,
        bag,
        rows=np.empty(2 * size, np.uint32),
        start=start,
        end=end,
        queue=queue,
        node_of=np.empty(size, np.uint32),
        amounts=np.empty(size, np.int64),
        numbers=np.arange(longest),
        predictors=np.empty(count + LANES, np.int64),
        groups=new_groups(longest),
        sorter=new_sorter(longest + LANES),
        descent=new_descent(size),
        impurity=np.zeros(count),
    )


@inlined
def draw_root(growth: Growth) -> int:
    """Draw a sample and make it the root. Returns how many rows it leaves out."""
    bag = growth.bag
    draw_bag(bag, growth.sampling, growth.state)
    in_bag = separate_rows(bag.times, growth.rows, bag.left_out)
    growth.start[0], growth.end[0] = 0, in_bag
    return len(bag.times) - in_bag


@view
def rows_of(growth: Growth, node: int) -> Words:
    return growth.rows[growth.start[node] : growth.end[node]]


@inlined
def draw_predictor(growth: Growth, turn: int) -> int:
    pool, count = growth.predictors, len(growth.impurity)
    if turn == 0:
        for start in range(0, count, LANES):
            keep_rolled()
            store(pool, start, lane_numbers() + start)
    assume(0 < count - turn < 2**31)
    column = take_from_pool(growth.state, pool, count - turn, True)
    assume(column >= 0)
    return column


@inlined
def partition(growth: Growth, node: int, left: int, split: Split, track_rows: bool) -> int:
    """Hand a node's rows to `left`, in order, and to the next node, in reverse order.

    Returns the total of the amounts that went left.
    """
    rows, codes = rows_of(growth, node), growth.columns.codes[split.column]
    start, half = signed(growth.start[node]), len(codes)
    start += choose(start < half, half, -half)
    low, last, left_total = start, start + len(rows) - 1, 0
    is_factor = growth.columns.levels[split.column] > 0
    for i in range(len(rows)):
        keep_rolled()
        row = rows[i]
        code = signed(codes[row])
        goes_left = split.route >> code & 1 != 0 if is_factor else code <= split.route
        growth.rows[np.uintp(low)] = growth.rows[np.uintp(low + last - start - i)] = row
        if track_rows:
            growth.node_of[row] = left + 1 - goes_left
        low += goes_left
        left_total += choose(goes_left, growth.amounts[row], 0)
    growth.start[left], growth.end[left] = start, low
    growth.start[left + 1], growth.end[left + 1] = low, last + 1
    return left_total


@inlined
def cut_of(growth: Growth, split: Split) -> float:
    if not split.above:
        return split.cut
    values = growth.columns.values[split.column]
    return float(values[np.uintp(split.route)] + values[np.uintp(split.above)]) / 2.0


@inlined
def record_split(tree: Nodes, node: int, left: int, column: int, cut: float) -> None:
    tree.left[node], tree.column[node], tree.cut[node] = left, column, cut
    tree.left[left] = tree.left[left + 1] = tree.column[left] = tree.column[left + 1] = 0
