"""Many problems in one call, such as every pair of classes in every fold: each may take microseconds."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Ints2D
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.svm.functions import KernelFunction
from rexact.kernels.svm.solver import CONVERGED, NEW_DATA, RESUME, solve
from rexact.kernels.svm.tasks import is_regression, pose
from rexact.kernels.svm.workspace import Settings, Variables, Workspace


class Cases(NamedTuple):
    x: Doubles2D
    y: Doubles  # the response, or the level of the class
    costs: Doubles


class Problems(NamedTuple):
    """Groups of data rows, and the pairs of them to separate. A row may be a member of several groups.

    A regression, or one class alone, is a group paired with itself.
    """

    members: Ints  # the rows, group after group
    starts: Ints  # of each group in `members`, and then the end
    pairs: Ints2D  # the two groups, and the column of `coefs` for each
    coefs: Doubles2D  # the results, by member
    rho: Doubles  # and by pair
    most_rows: int  # in any pair


@inlined
def pair_sizes(starts: Ints, first: int, second: int) -> tuple[int, int]:
    """The members of the first group, and those of both."""
    size = starts[first + 1] - starts[first]
    return size, size if first == second else size + starts[second + 1] - starts[second]


@step
def most_rows(starts: Ints, pairs: Ints2D) -> int:
    most = 0
    for pair in range(len(pairs)):
        most = max(most, pair_sizes(starts, pairs[pair, 0], pairs[pair, 1])[1])
    return most


@inlined
def member_of_pair(starts: Ints, first: int, second: int, k: int) -> int:
    size = starts[first + 1] - starts[first]
    return int(starts[first] + k if k < size else starts[second] + k - size)


@inlined
def copy_row(x: Doubles2D, row: int, out: Doubles2D, place: int) -> None:
    for column in range(x.shape[1]):
        out[np.uint64(place), column] = x[np.uint64(row), column]


@step
def _solve_pair(
    room: Workspace,
    function: KernelFunction,
    settings: Settings,
    stage: int,
    cases: Cases,
    problems: Problems,
    pair: int,
    scratch: Doubles2D,
) -> int:
    starts, first, second, old = (
        problems.starts,
        problems.pairs[pair, 0],
        problems.pairs[pair, 1],
        room.variables,
    )
    size, rows = pair_sizes(starts, first, second)
    order = old.order[: 2 * rows if is_regression(settings) else rows]
    variables = Variables(old.signs, old.bounds, old.targets, old.values, old.scores, order, old.slot_of)
    work = Workspace(
        room.x[:rows],
        variables,
        room.slots,
        room.whole,
        room.packed,
        room.accumulators,
        room.dense,
        room.progress,
    )
    y, costs, coefs = scratch[0], scratch[1], scratch[2][:rows]
    if stage != RESUME:
        for k in range(rows):
            row = problems.members[member_of_pair(starts, first, second, k)]
            y[k], costs[k] = (
                cases.y[row] if is_regression(settings) else 1 - 2 * (k >= size),
                cases.costs[row],
            )
            copy_row(cases.x, row, work.x, k)
        pose(variables, settings, y, costs)
    state, problems.rho[pair] = solve(work, function, settings, stage, coefs)
    for k in range(rows):
        problems.coefs[member_of_pair(starts, first, second, k), problems.pairs[pair, 2 + (k >= size)]] = (
            coefs[k]
        )
    return state


@kernel
def solve_pairs(
    room: Workspace,
    function: KernelFunction,
    settings: Settings,
    stage: int,
    cases: Cases,
    problems: Problems,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """Stop at the first pair that `solve` leaves in a state other than CONVERGED. Gives both."""
    scratch = np.empty((3, len(room.x)))
    for pair in range(start, stop):
        state = _solve_pair(room, function, settings, stage, cases, problems, pair, scratch)
        if state != CONVERGED:
            return state, pair
        stage = NEW_DATA
    return CONVERGED, stop - 1
