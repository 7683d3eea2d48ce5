"""Sequential minimal optimisation: choose a pair of variables, solve for the two, update every score."""

import numpy as np

from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.sixteen import LANES
from rexact.kernels.svm.choice import (
    FEW,
    TINY_CURVATURE,
    choose_first,
    choose_second,
    first_of_few,
    second_of_few,
    update,
    update_and_choose_first,
)
from rexact.kernels.svm.functions import Kernel
from rexact.kernels.svm.rows import WIDTH, copy_from_whole, fetch_row, subtract_row
from rexact.kernels.svm.workspace import ACTIVE, PACKED, SLOTS, Settings, Slots, Variables, Workspace


@inlined
def freedom(variables: Variables, k: int) -> tuple[bool, bool]:
    """Whether sign * value can rise, and whether it can fall."""
    below, above = variables.values[k] < variables.bounds[k], variables.values[k] > 0
    return (below, above) if variables.signs[k] > 0 else (above, below)


@inlined
def mark_freedom(variables: Variables, slots: Slots, k: int) -> None:
    can_rise, can_fall = freedom(variables, k)
    block, lane = variables.slot_of[k] // LANES, variables.slot_of[k] % LANES
    slots.can_rise[block] = slots.can_rise[block] & ~(1 << lane) | can_rise << lane
    slots.can_fall[block] = slots.can_fall[block] & ~(1 << lane) | can_fall << lane


@inlined
def row_of(variable: int, rows: int) -> int:
    return variable if variable < rows else variable - rows


@inlined
def _kernel_row(work: Workspace, function: Kernel, row: int) -> int:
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
def _move_pair(variables: Variables, i: int, j: int, length: float) -> None:
    signs, values, bounds = variables.signs, variables.values, variables.bounds
    x, y = values[i] + signs[i] * length, values[j] - signs[j] * length
    if signs[i] == signs[j]:
        values[i], values[j] = _clip_alike(x, y, values[i] + values[j], bounds[i], bounds[j])
    else:
        values[i], values[j] = _clip_opposite(x, y, values[i] - values[j], bounds[i], bounds[j])


@step
def take_steps(work: Workspace, function: Kernel, settings: Settings, limit: int) -> int:
    """The number of steps taken, which is below `limit` only if no active pair is worth another."""
    variables, slots = work.variables, work.slots
    signs, values, bounds = variables.signs, variables.values, variables.bounds
    count, packed = work.progress[SLOTS], work.progress[PACKED] != 0
    cache = work.packed if packed else work.whole
    rows, width = len(work.x), cache.counters[WIDTH]
    active = work.progress[ACTIVE]
    are_few = count == LANES and active <= FEW
    top, rank = choose_first(slots, count)
    for taken in range(limit):
        if top == -np.inf:
            return taken
        i = variables.order[rank]
        row_i = _kernel_row(work, function, row_of(i, rows))
        own = slots.diagonal[row_of(variables.slot_of[i], width)]
        if are_few:
            gap, rank = second_of_few(variables, slots, active, cache.values[row_i:], top, own)
        else:
            gap, rank = choose_second(slots, count, cache, row_i, top, own)
        if not settings.tolerance <= gap < np.inf:
            return taken
        j = variables.order[rank]
        row_j = _kernel_row(work, function, row_of(j, rows))
        column = row_of(variables.slot_of[j], width)
        curvature = (own + slots.diagonal[column]) - 2.0 * cache.values[row_i + column]
        length = (top - slots.scores[variables.slot_of[j]]) / (curvature if curvature > 0 else TINY_CURVATURE)
        old_i, old_j = values[i], values[j]
        _move_pair(variables, i, j, length)
        changes = signs[i] * (values[i] - old_i), signs[j] * (values[j] - old_j)
        mark_freedom(variables, slots, i)
        mark_freedom(variables, slots, j)
        if are_few:
            update(slots, 0, cache.values, (row_i, row_j), changes)
            top, rank = first_of_few(variables, slots, active)
        else:
            top, rank = update_and_choose_first(slots, count, cache, (row_i, row_j), changes)
        for k, old in ((i, old_i), (j, old_j)):
            if settings.shrinking and (old >= bounds[k]) != (values[k] >= bounds[k]):
                factor = signs[k] * (bounds[k] if old < bounds[k] else -bounds[k])
                start = fetch_row(work.whole, work.x, function, row_of(k, rows))
                subtract_row(work.accumulators, work.whole, start, factor)
    return limit
