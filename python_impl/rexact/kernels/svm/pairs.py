"""One class against another, for many pairs in one call: with many classes, each fit takes microseconds."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.jit import kernel, step
from rexact.kernels.svm.functions import Kernel
from rexact.kernels.svm.solver import CONVERGED, NEW_DATA, RESUME, pose_classes, solve
from rexact.kernels.svm.workspace import Settings, Variables, Workspace


class Classes(NamedTuple):
    """The rows, grouped by class."""

    x: Doubles
    starts: Ints  # of each class, and then the end
    costs: Doubles  # by class
    coefs: Doubles  # the results: for each row, a column for each other class


@step(_nrt=False, forceinline=True)
def _row_in_pair(classes: Classes, first: int, second: int, k: int) -> int:
    size = classes.starts[first + 1] - classes.starts[first]
    return int(classes.starts[first] + k if k < size else classes.starts[second] + k - size)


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
        size = starts[first + 1] - starts[first]
        rows = size + starts[second + 1] - starts[second]
        variables = Variables(
            old.signs, old.bounds, old.targets, old.values, old.scores, old.order[:rows], old.slot_of
        )
        work = Workspace(
            room.x[:rows], variables, room.slots, room.whole, room.packed, room.accumulators, room.progress
        )
        for k in range(rows):
            is_first[k], costs[k] = k < size, classes.costs[first if k < size else second]
            for column in range(work.x.shape[1]):
                work.x[k, column] = classes.x[_row_in_pair(classes, first, second, k), column]
        if stage != RESUME:
            pose_classes(variables, is_first, costs)
        state, rho[pair] = solve(work, function, settings, stage, coefs[:rows])
        for k in range(rows):
            other = second - 1 if k < size else first
            classes.coefs[_row_in_pair(classes, first, second, k), other] = coefs[k]
        if state != CONVERGED:
            return state, pair
        stage = NEW_DATA
    return CONVERGED, len(pairs) - 1
