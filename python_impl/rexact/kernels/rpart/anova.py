"""The split that most lowers the sum of squares. Running totals are never recomputed, as in R."""

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.jit import step
from rexact.kernels.rpart.levels import clear, direct_levels, present_levels
from rexact.kernels.rpart.structures import Tally
from rexact.kernels.trees.bounds import Window, totals
from rexact.kernels.trees.lists import LEFT, RIGHT, Sides, rank_of, row_of, shell_sort


@step
def best_cut(
    entries: Ints, y: Doubles, weights: Doubles, cells: Doubles, window: Window
) -> tuple[float, int, int]:
    """The fall in the sum of squares, the number of entries below the cut, and the side to which they go."""
    product, right_weight = totals(entries, cells)
    mean = product / right_weight
    best = left_weight = left_sum = 0.0  # the right side's sum is the negative of the left's, to the bit
    cut, low_side = 0, LEFT
    for i in range(window[1] + 1):
        row = row_of(entries[i])
        left_sum += (y[row] - mean) * weights[row]
        left_weight += weights[row]
        right_weight -= weights[row]
        if i >= window[0] and rank_of(entries[i]) != rank_of(entries[i + 1]):
            score = left_sum * left_sum / left_weight + left_sum * left_sum / right_weight
            if score > best:
                best, cut, low_side = score, i + 1, LEFT if left_sum < 0 else RIGHT
    return best, cut, low_side


@step
def best_subset(
    entries: Ints, y: Doubles, weights: Doubles, cells: Doubles, least: int, tally: Tally, directions: Sides
) -> float:
    """The fall in the sum of squares. The best subset is a run of the levels in the order of their means."""
    product, right_weight = totals(entries, cells)
    mean = product / right_weight
    clear(tally, len(directions), 1)
    for i in range(len(entries)):
        row, level = row_of(entries[i]), row_of(rank_of(entries[i]))
        tally.counts[level] += 1
        tally.masses[level] += weights[row]
        tally.sums[level] += (y[row] - mean) * weights[row]
    order = tally.order[: present_levels(tally, len(directions))]
    for level in order:
        tally.keys[level] = tally.sums[level] / tally.masses[level]
    shell_sort(order, tally.keys, True)

    best = left_weight = left_sum = 0.0
    left_count, cut, first_side = 0, 0, LEFT
    for place in range(len(order)):
        level = order[place]
        left_count += tally.counts[level]
        left_sum += tally.sums[level]
        left_weight += tally.masses[level]
        right_weight -= tally.masses[level]
        if least <= left_count <= len(entries) - least:
            score = left_sum * left_sum / left_weight + left_sum * left_sum / right_weight
            if score > best:
                best, cut = score, place + 1
                first_side = RIGHT if left_sum / left_weight > -left_sum / right_weight else LEFT
    direct_levels(order, cut, first_side, directions)
    return best
