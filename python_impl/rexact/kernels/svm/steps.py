"""Sequential minimal optimisation: choose a pair of variables, solve for the two, update every score."""

from typing import Any

import numpy as np

from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.sixteen import LANES
from rexact.kernels.svm.choice import TINY_CURVATURE, choose_first, choose_second, update_and_choose_first
from rexact.kernels.svm.functions import KernelFunction
from rexact.kernels.svm.rows import WIDTH, Cache, copy_from_whole, fetch_row, subtract_row
from rexact.kernels.svm.workspace import NEGATIVE_MASKS, PACKED, SLOTS, Settings, Variables, Workspace


@inlined
def freedom(variables: Variables, k: int) -> tuple[bool, bool]:
    """Whether sign * value can rise, and whether it can fall."""
    below, above = variables.values[k] < variables.bounds[k], variables.values[k] > 0
    return (below, above) if variables.signs[k] > 0 else (above, below)


@inlined
def is_free(variables: Variables, k: Any) -> bool:
    return bool((variables.values[k] > 0) & (variables.values[k] < variables.bounds[k]))


@inlined
def mark_freedom(work: Workspace, k: int) -> None:
    variables, slots = work.variables, work.slots
    can_rise, can_fall = freedom(variables, k)
    block, lane = variables.slot_of[k] // LANES, variables.slot_of[k] % LANES
    block += work.progress[NEGATIVE_MASKS] * (variables.signs[k] < 0)
    slots.can_rise[block] = slots.can_rise[block] & ~(1 << lane) | can_rise << lane
    slots.can_fall[block] = slots.can_fall[block] & ~(1 << lane) | can_fall << lane


@inlined
def row_of(variable: int, rows: int) -> int:
    return variable if variable < rows else variable - rows


@inlined
def kernel_row(work: Workspace, function: KernelFunction, row: int) -> int:
    if not work.progress[PACKED]:
        return fetch_row(work.whole, work.x, function, row)
    copy_from_whole(work.packed, work.whole, work.x, function, row)
    return fetch_row(work.packed, work.x, function, row)


@inlined
def _clip_opposite(x: float, y: float, gap: float, x_bound: float, y_bound: float) -> tuple[float, float]:
    if gap > 0:
        if y < 0:
            x, y = gap, 0.0
    elif x < 0:
        x, y = 0.0, -gap
    if gap > x_bound - y_bound:
        if x > x_bound:
            x, y = x_bound, x_bound - gap
    elif y > y_bound:
        x, y = y_bound + gap, y_bound
    return x, y


@inlined
def _clip_alike(x: float, y: float, total: float, x_bound: float, y_bound: float) -> tuple[float, float]:
    if total > x_bound:
        if x > x_bound:
            x, y = x_bound, total - x_bound
    elif y < 0:
        x, y = total, 0.0
    if total > y_bound:
        if y > y_bound:
            x, y = total - y_bound, y_bound
    elif x < 0:
        x, y = 0.0, total
    return x, y


@inlined
def move_pair(variables: Variables, i: Any, j: Any, length: float) -> tuple[float, float]:
    """Returns the changes in sign * value."""
    signs, values, bounds = variables.signs, variables.values, variables.bounds
    old_x, old_y = values[i], values[j]
    x, y = old_x + signs[i] * length, old_y - signs[j] * length
    # Asked as one question, this is easier to predict than the signs.
    if (x < 0) | (y < 0) | (x > bounds[i]) | (y > bounds[j]):
        if signs[i] == signs[j]:
            x, y = _clip_alike(x, y, old_x + old_y, bounds[i], bounds[j])
        else:
            x, y = _clip_opposite(x, y, old_x - old_y, bounds[i], bounds[j])
    values[i], values[j] = x, y
    return signs[i] * (x - old_x), signs[j] * (y - old_y)


@inlined
def solve_for_pair(work: Workspace, cache: Cache, i: int, j: int, row_i: int) -> tuple[float, float]:
    """`move_pair` as far as pays, for variables in slots."""
    slots, width = work.slots, cache.counters[WIDTH]
    slot_i, slot_j = work.variables.slot_of[i], work.variables.slot_of[j]
    diagonal = slots.diagonal[row_of(slot_i, width)] + slots.diagonal[row_of(slot_j, width)]
    curvature = diagonal - 2.0 * cache.values[row_i + row_of(slot_j, width)]
    length = (slots.scores[slot_i] - slots.scores[slot_j]) / (curvature if curvature > 0 else TINY_CURVATURE)
    changes = move_pair(work.variables, i, j, length)
    mark_freedom(work, i)
    mark_freedom(work, j)
    return changes


@inlined
def update_accumulators(
    work: Workspace,
    function: KernelFunction,
    settings: Settings,
    pair: tuple[Any, Any],
    old: tuple[float, float],
) -> None:
    """For the variables that have just reached their upper bound, or left it."""
    signs, values, bounds = work.variables.signs, work.variables.values, work.variables.bounds
    for k, before in ((pair[0], old[0]), (pair[1], old[1])):
        if settings.shrinking and (before >= bounds[k]) != (values[k] >= bounds[k]):
            factor = signs[k] * (bounds[k] if before < bounds[k] else -bounds[k])
            start = fetch_row(work.whole, work.x, function, row_of(k, len(work.x)))
            subtract_row(work.accumulators, work.whole, start, factor)


@step
def take_steps(work: Workspace, function: KernelFunction, settings: Settings, limit: int) -> int:
    """The number of steps taken, which is below `limit` only if no active pair is worth another."""
    variables, slots, count = work.variables, work.slots, work.progress[SLOTS]
    cache, rows = work.packed if work.progress[PACKED] else work.whole, len(work.x)
    top, rank = choose_first(slots, count, 0)
    for taken in range(limit):
        if top == -np.inf:
            return taken
        i = variables.order[rank]
        row_i = kernel_row(work, function, row_of(i, rows))
        own = slots.diagonal[row_of(variables.slot_of[i], cache.counters[WIDTH])]
        gap, _, rank = choose_second(slots, count, 0, cache, row_i, top, own)
        if not settings.tolerance <= gap < np.inf:
            return taken
        j = variables.order[rank]
        row_j, old = kernel_row(work, function, row_of(j, rows)), (variables.values[i], variables.values[j])
        changes = solve_for_pair(work, cache, i, j, row_i)
        top, rank = update_and_choose_first(slots, count, cache, (row_i, row_j), changes)
        update_accumulators(work, function, settings, (i, j), old)
    return limit
