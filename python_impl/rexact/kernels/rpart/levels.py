"""Steps that every scan over a factor's levels takes."""

from rexact.kernels.arrays import Ints
from rexact.kernels.jit import inlined, step
from rexact.kernels.rpart.structures import Tally
from rexact.kernels.trees.lists import NEITHER, Sides


@inlined
def clear(tally: Tally, levels: int, sums_per_level: int) -> None:
    for level in range(levels):
        tally.counts[level], tally.masses[level] = 0, 0.0
    for place in range(levels * sums_per_level):
        tally.sums[place] = 0.0


@inlined
def present_levels(tally: Tally, levels: int) -> int:
    """List in `tally.order` the levels that have rows, and count them."""
    count = 0
    for level in range(levels):
        if tally.counts[level]:
            tally.order[count] = level
            count += 1
    return count


@step
def direct_levels(order: Ints, cut: int, first_side: int, directions: Sides) -> None:
    """The first `cut` levels of the order go one way, its others the other way, and absent ones neither."""
    for level in range(len(directions)):
        directions[level] = NEITHER
    for place in range(len(order)):
        directions[order[place]] = first_side if place < cut else 1 - first_side
