"""The solver from start to finish."""

import math

from rexact.kernels.arrays import Doubles
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.svm.dense_steps import take_dense_steps
from rexact.kernels.svm.functions import KernelFunction
from rexact.kernels.svm.nu_steps import take_nu_steps
from rexact.kernels.svm.rows import padded, reset_cache, subtract_row
from rexact.kernels.svm.shrinking import (
    extreme_scores,
    fill_slots,
    pack_if_sparse,
    restore,
    save_scores,
    set_aside_idle,
    subtract_variable,
    unpack,
)
from rexact.kernels.svm.steps import is_free, take_steps
from rexact.kernels.svm.workspace import (
    ACTIVE,
    C_CLASSIFICATION,
    COUNTDOWN,
    DENSE_ROWS,
    EPS_REGRESSION,
    FEW,
    NEGATIVE_MASKS,
    NU_CLASSIFICATION,
    NU_REGRESSION,
    RESTORED,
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


@inlined
def _is_nu(settings: Settings) -> bool:
    return settings.task in (NU_CLASSIFICATION, NU_REGRESSION)


@step
def _apply_first_values(work: Workspace, function: KernelFunction) -> None:
    variables, count = work.variables, len(work.variables.order)
    fill_slots(work)
    for rank in range(count):
        k = variables.order[rank]
        if variables.values[k] > 0:
            start = subtract_variable(work, function, k)
            if variables.values[k] >= variables.bounds[k]:
                subtract_row(work.accumulators, work.whole, start, variables.signs[k] * variables.bounds[k])
    save_scores(variables, work.slots, count)


@inlined
def _start(work: Workspace, function: KernelFunction, settings: Settings, is_new_data: bool) -> None:
    variables, progress, rows, count = work.variables, work.progress, len(work.x), len(work.variables.order)
    if is_new_data:
        for row in range(rows):
            work.whole.columns[row] = row
        reset_cache(work.whole, work.x, rows)
    for k in range(count):
        variables.scores[k] = variables.targets[k]
    for column in range(padded(rows)):
        work.accumulators[column] = 0.0
    progress[ACTIVE], progress[COUNTDOWN] = count, min(count, _STEPS_BETWEEN_PASSES)
    progress[STEPS] = progress[RESTORED] = progress[DENSE_ROWS] = 0
    progress[NEGATIVE_MASKS] = len(work.slots.can_rise) // 2 if _is_nu(settings) else 0
    unpack(work, function)
    if settings.task not in (C_CLASSIFICATION, EPS_REGRESSION):
        _apply_first_values(work, function)


@inlined
def _shrink(work: Workspace, function: KernelFunction, settings: Settings) -> None:
    extremes = extreme_scores(work.variables, work.progress[ACTIVE], _is_nu(settings))
    gap = max(extremes[0][0] - extremes[0][1], extremes[1][0] - extremes[1][1])
    if not work.progress[RESTORED] and gap <= 10 * settings.tolerance:
        work.progress[RESTORED] = 1
        restore(work, function)
    left = set_aside_idle(work.variables, work.progress[ACTIVE], extremes)
    if left < work.progress[ACTIVE]:
        work.progress[ACTIVE], work.progress[DENSE_ROWS] = left, 0
        pack_if_sparse(work, function)


@inlined
def _take_some_steps(work: Workspace, function: KernelFunction, settings: Settings, limit: int) -> int:
    if function.shortcuts and 0 < work.progress[ACTIVE] <= FEW and not _is_nu(settings):
        return take_dense_steps(work, function, settings, limit)
    fill_slots(work)
    if _is_nu(settings):
        taken = take_nu_steps(work, function, settings, limit)
    else:
        taken = take_steps(work, function, settings, limit)
    save_scores(work.variables, work.slots, work.progress[ACTIVE])
    return taken


@inlined
def _advance(work: Workspace, function: KernelFunction, settings: Settings, budget: int) -> int:
    progress, count = work.progress, len(work.variables.order)
    cap = max(_STEP_CAP, 100 * count)
    pause = progress[STEPS] + budget
    while progress[STEPS] < pause:
        if progress[COUNTDOWN] == 0:
            progress[COUNTDOWN] = min(count, _STEPS_BETWEEN_PASSES)
            if settings.shrinking:
                _shrink(work, function, settings)
        limit = min(progress[COUNTDOWN], min(pause, cap) - progress[STEPS])
        taken = _take_some_steps(work, function, settings, limit)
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
def _threshold(variables: Variables, sign: float, extremes: tuple[float, float]) -> float:
    """The score at which variables of this sign are free, or those of both if it is 0."""
    total, free = 0.0, 0
    for rank in range(len(variables.order)):
        k = variables.order[rank]
        if is_free(variables, k) and variables.signs[k] != -sign:
            total += variables.scores[k]
            free += 1
    return total / free if free else (extremes[0] + extremes[1]) / 2


@inlined
def _read_solution(variables: Variables, settings: Settings, coefs: Doubles) -> float:
    """Fill in each data row's coefficient, and give rho."""
    rows, count, margin = len(coefs), len(variables.order), 1.0
    extremes = extreme_scores(variables, count, _is_nu(settings))
    rho = -_threshold(variables, 1.0 if _is_nu(settings) else 0.0, extremes[0])
    if _is_nu(settings):
        positive, negative = -rho, _threshold(variables, -1.0, extremes[1])
        rho = -(positive + negative) / 2
        margin = (negative - positive) / 2 if settings.task == NU_CLASSIFICATION else 1.0
    for row in range(rows):
        coefs[row] = variables.values[row] * (variables.signs[row] / margin)
        if count > rows:
            coefs[row] -= variables.values[rows + row]
    return rho / margin


@step
def solve(
    work: Workspace, function: KernelFunction, settings: Settings, stage: int, coefs: Doubles
) -> tuple[int, float]:
    """Work for a fraction of a second on the problem posed in `work.variables`. Gives the state and rho."""
    if stage != RESUME:
        _start(work, function, settings, stage == NEW_DATA)
    rows, features = work.x.shape
    state = _advance(work, function, settings, 1 + _WORK_PER_CALL // (padded(rows) * (features + 16)))
    for k in range(len(work.variables.order)):
        if not math.isfinite(work.variables.scores[k]):
            state = OVERFLOWED
    return state, _read_solution(work.variables, settings, coefs)


@kernel
def solve_problem(
    work: Workspace, function: KernelFunction, settings: Settings, stage: int, coefs: Doubles
) -> tuple[int, float]:
    return solve(work, function, settings, stage, coefs)
