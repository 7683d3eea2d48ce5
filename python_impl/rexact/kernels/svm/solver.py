"""The solver from start to finish."""

import math

from rexact.kernels.arrays import Doubles, Flags
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.svm.functions import Kernel
from rexact.kernels.svm.rows import padded, reset_cache
from rexact.kernels.svm.shrinking import (
    extreme_scores,
    fill_slots,
    pack_if_sparse,
    restore,
    save_scores,
    set_aside_idle,
    unpack,
)
from rexact.kernels.svm.steps import row_of, take_steps
from rexact.kernels.svm.workspace import (
    ACTIVE,
    COUNTDOWN,
    RESTORED,
    SLOTS,
    STEPS,
    Settings,
    Variables,
    Workspace,
)

NEW_DATA, NEW_PROBLEM, RESUME = range(3)
RUNNING, CONVERGED, CAPPED, OVERFLOWED = range(4)
_STEPS_BETWEEN_PASSES = 1000
_STEP_CAP = 10_000_000
_WORK_PER_CALL = 2**31


@kernel
def pose_classes(variables: Variables, is_first: Flags, costs: Doubles) -> None:
    """The list holds the first class, then the other."""
    rank = 0
    for wanted in (True, False):
        for k in range(len(variables.order)):
            if is_first[k] == wanted:
                variables.signs[k] = variables.targets[k] = 1.0 if wanted else -1.0
                variables.bounds[k] = costs[k]
                variables.order[rank] = k
                rank += 1


@kernel
def pose_regression(variables: Variables, y: Doubles, cost: float, epsilon: float) -> None:
    rows = len(y)
    for k in range(2 * rows):
        variables.signs[k] = 1.0 if k < rows else -1.0
        variables.targets[k] = y[row_of(k, rows)] - variables.signs[k] * epsilon
        variables.bounds[k] = cost
        variables.order[k] = k


@step
def _start(work: Workspace, function: Kernel, is_new_data: bool) -> None:
    variables, rows, count = work.variables, len(work.x), len(work.variables.order)
    if is_new_data:
        for row in range(rows):
            work.whole.columns[row] = row
        reset_cache(work.whole, work.x, rows)
    for k in range(count):
        variables.values[k], variables.scores[k] = 0.0, variables.targets[k]
    for column in range(padded(rows)):
        work.accumulators[column] = 0.0
    work.progress[ACTIVE], work.progress[COUNTDOWN] = count, min(count, _STEPS_BETWEEN_PASSES)
    work.progress[STEPS] = work.progress[RESTORED] = 0
    unpack(work, function)


@step(inline="always")
def _shrink(work: Workspace, function: Kernel, tolerance: float) -> None:
    top, bottom = extreme_scores(work.variables, work.progress[ACTIVE])
    if not work.progress[RESTORED] and top - bottom <= 10 * tolerance:
        work.progress[RESTORED] = 1
        restore(work, function)
    work.progress[ACTIVE] = set_aside_idle(work.variables, work.progress[ACTIVE], top, bottom)
    pack_if_sparse(work, function)


@step
def _advance(work: Workspace, function: Kernel, settings: Settings, budget: int) -> int:
    variables, progress, count = work.variables, work.progress, len(work.variables.order)
    cap = max(_STEP_CAP, 100 * count)
    pause = progress[STEPS] + budget
    while progress[STEPS] < pause:
        if progress[COUNTDOWN] == 0:
            progress[COUNTDOWN] = min(count, _STEPS_BETWEEN_PASSES)
            if settings.shrinking:
                _shrink(work, function, settings.tolerance)
        limit = min(progress[COUNTDOWN], min(pause, cap) - progress[STEPS])
        fill_slots(variables, work.slots, progress[ACTIVE], progress[SLOTS])
        taken = take_steps(work, function, settings, limit)
        save_scores(variables, work.slots, progress[ACTIVE])
        progress[STEPS] += taken
        progress[COUNTDOWN] -= taken
        if taken < limit or progress[STEPS] == cap:
            was_whole = progress[ACTIVE] == count
            restore(work, function)
            if progress[STEPS] == cap:
                return CAPPED
            if was_whole:
                return CONVERGED
            # One more step on the whole problem, then a pass.
            progress[COUNTDOWN] = 1
    return RUNNING


@inlined
def _read_solution(variables: Variables, coefs: Doubles) -> float:
    """Fill in each data row's coefficient, and give rho."""
    rows, count = len(coefs), len(variables.order)
    for row in range(rows):
        coefs[row] = variables.signs[row] * variables.values[row]
        if count > rows:
            coefs[row] -= variables.values[rows + row]
    total, free = 0.0, 0
    for rank in range(count):
        k = variables.order[rank]
        if 0 < variables.values[k] < variables.bounds[k]:
            total -= variables.scores[k]
            free += 1
    top, bottom = extreme_scores(variables, count)
    return total / free if free else (-top - bottom) / 2


@kernel
def solve(
    work: Workspace, function: Kernel, settings: Settings, stage: int, coefs: Doubles
) -> tuple[int, float]:
    """Work for a fraction of a second on the problem posed in `work.variables`. Gives the state and rho."""
    if stage != RESUME:
        _start(work, function, stage == NEW_DATA)
    rows, features = work.x.shape
    state = _advance(work, function, settings, 1 + _WORK_PER_CALL // (padded(rows) * (features + 16)))
    for k in range(len(work.variables.order)):
        if not math.isfinite(work.variables.scores[k]):
            state = OVERFLOWED
    return state, _read_solution(work.variables, coefs)
