"""One class against another, for many pairs in one call: with many classes, each fit takes microseconds."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.jit import inlined, kernel
from rexact.kernels.svm.functions import Kernel
from rexact.kernels.svm.solver import CONVERGED, NEW_DATA, RESUME, pose_classes, solve
from rexact.kernels.svm.workspace import Settings, Variables, Workspace


class Classes(NamedTuple):
    """Lists of data rows. A row may be a member of several."""

    x: Doubles
    costs: Doubles  # by row
    members: Ints  # the rows, class after class
    starts: Ints  # of each class in `members`, and then the end
    coefs: Doubles  # the results, by member: a column for each other class, or one if each has one rival


@inlined
def pair_sizes(starts: Ints, first: int, second: int) -> tuple[int, int]:
    """The members of the first class, and those of both."""
    size = starts[first + 1] - starts[first]
    return size, size + starts[second + 1] - starts[second]


@inlined
def member_of_pair(starts: Ints, first: int, second: int, k: int) -> int:
    size = starts[first + 1] - starts[first]
    return int(starts[first] + k if k < size else starts[second] + k - size)


@inlined
def copy_row(x: Doubles, row: int, out: Doubles, place: int) -> None:
    for column in range(x.shape[1]):
        out[place, column] = x[row, column]


@kernel
def separate_pairs(
    room: Workspace,
    function: Kernel,
    settings: Settings,
    stage: int,
    classes: Classes,
    pairs: Ints,
    rho: Doubles,
) -> tuple[int, int]:
    """Stop at the first pair that `solve` leaves in a state other than CONVERGED. Gives both."""
    starts, old = classes.starts, room.variables
    is_first, costs, coefs = np.empty(len(room.x), np.bool_), np.empty(len(room.x)), np.empty(len(room.x))
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        size, rows = pair_sizes(starts, first, second)
        variables = Variables(
            old.signs, old.bounds, old.targets, old.values, old.scores, old.order[:rows], old.slot_of
        )
        work = Workspace(
            room.x[:rows], variables, room.slots, room.whole, room.packed, room.accumulators, room.progress
        )
        for k in range(rows):
            row = classes.members[member_of_pair(starts, first, second, k)]
            is_first[k], costs[k] = k < size, classes.costs[row]
            copy_row(classes.x, row, work.x, k)
        if stage != RESUME:
            pose_classes(variables, is_first, costs)
        state, rho[pair] = solve(work, function, settings, stage, coefs[:rows])
        for k in range(rows):
            column = min(second - 1 if k < size else first, classes.coefs.shape[1] - 1)
            classes.coefs[member_of_pair(starts, first, second, k), column] = coefs[k]
        if state != CONVERGED:
            return state, pair
        stage = NEW_DATA
    return CONVERGED, len(pairs) - 1
