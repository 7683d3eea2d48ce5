"""The splits that best imitate a node's primary split, for rows that lack its predictor."""

from typing import Any

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.jit import inlined, step
from rexact.kernels.rpart.levels import clear
from rexact.kernels.rpart.ranking import enter
from rexact.kernels.rpart.search import NEGLIGIBLE
from rexact.kernels.rpart.structures import Data, Limits, Tally, Workspace
from rexact.kernels.trees.bounds import cell_of
from rexact.kernels.trees.lists import (
    LEFT,
    NEITHER,
    RIGHT,
    Sides,
    midpoint,
    present,
    rank_of,
    row_of,
    weight_on,
)


@inlined
def _second_counted(entries: Ints, side_weights: Doubles, place: int, stride: int) -> int:
    """The place of the second row that the primary directs, or else the first place outside the entries."""
    counted = 0
    while 0 <= place < len(entries):
        left, right = cell_of(side_weights, entries[place])
        counted += left + right > 0
        if counted == 2:
            break
        place += stride
    return place


@step
def _best_cut(
    entries: Ints, side_weights: Doubles, values: Doubles, split: Any
) -> tuple[float, float, float]:
    """The weight that agrees, or 0 if no cut beats the majority, and the weights of the two sides."""
    all_left = all_right = 0.0
    for i in range(len(entries) - 1, -1, -1):  # R sums these backwards
        left, right = cell_of(side_weights, entries[row_of(i)])
        all_left += left
        all_right += right
    first = _second_counted(entries, side_weights, 0, 1)
    last = _second_counted(entries, side_weights, len(entries) - 1, -1)
    high_left, high_right, low_left, low_right = all_left, all_right, 0.0, 0.0
    split.improve, cut = max(all_left, all_right), 0
    for i in range(last):
        left, right = cell_of(side_weights, entries[i])
        high_left, high_right = high_left - left, high_right - right
        low_left, low_right = low_left + left, low_right + right
        crossed, straight = high_left + low_right, low_left + high_right
        is_better = (crossed > split.improve) | (straight > split.improve)
        if is_better and i >= first and rank_of(entries[i]) != rank_of(entries[i + 1]):
            if crossed > split.improve:
                split.improve, split.low_side = crossed, RIGHT
            else:
                split.improve, split.low_side = straight, LEFT
            cut = i + 1
    if cut == 0:
        return 0.0, all_left, all_right
    split.threshold = midpoint(values, entries, cut)
    return split.improve, all_left, all_right


@step
def _best_subset(
    entries: Ints, side_weights: Doubles, tally: Tally, directions: Sides
) -> tuple[float, float, float]:
    """As `_best_cut`. R wants two rows that agree and two that do not, so it rejects a perfect surrogate."""
    clear(tally, len(directions), 2)
    left_counts, right_counts = tally.counts, tally.order
    for level in range(len(directions)):
        right_counts[level] = 0
    for i in range(len(entries)):
        left, right = cell_of(side_weights, entries[i])
        level = rank_of(entries[i])
        tally.sums[row_of(2 * level)] += left
        tally.sums[row_of(2 * level + 1)] += right
        left_counts[row_of(level)] += left > 0
        right_counts[row_of(level)] += right > 0
    all_left = all_right = agreement = 0.0
    for level in range(len(directions)):
        all_left += tally.sums[2 * level]
        all_right += tally.sums[2 * level + 1]
    agreeing = counted = 0
    for level in range(len(directions)):
        left, right = tally.sums[2 * level], tally.sums[2 * level + 1]
        goes_left = left > right or (left == right and all_left > all_right)
        directions[level] = NEITHER if left + right == 0 else LEFT if goes_left else RIGHT
        agreement += left if goes_left else right
        agreeing += left_counts[level] if goes_left else right_counts[level]
        counted += left_counts[level] + right_counts[level]
    return agreement if 2 <= agreeing <= counted - 2 else 0.0, all_left, all_right


@step
def rank_surrogates(
    node: Any,
    primary: int,
    directed: tuple[float, float],
    data: Data,
    limits: Limits,
    work: Workspace,
    tally: Tally,
) -> int:
    """Fill `work.ranking` with the best surrogates, and count them. `directed` are the sides' weights."""
    for entry in work.members[node.start : node.start + node.size]:
        row = row_of(entry)
        pair = weight_on(work.sides[row], data.weights[row])
        work.side_weights[2 * row], work.side_weights[2 * row + 1] = pair
    size = 0
    for column in range(len(work.candidates)):
        if column == primary:
            continue
        split = work.candidates[column]
        entries = present(work.lists[column, node.start : node.start + node.size])
        if data.levels[column]:
            sides = work.directions[split.directions : split.directions + data.levels[column]]
            agreement, left, right = _best_subset(entries, work.side_weights, tally, sides)
        else:
            agreement, left, right = _best_cut(entries, work.side_weights, data.x[column], split)
        if limits.surrogatestyle == 0:
            left, right = directed
        majority = max(left, right) / (left + right)
        split.improve, split.count = agreement / (left + right), 0
        split.adjusted = (split.improve - majority) / (1 - majority)
        if split.adjusted > NEGLIGIBLE:
            size = enter(work.ranking[: limits.maxsurrogate], size, column, work.candidates)
    return size
