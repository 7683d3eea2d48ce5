"""Sequential minimal optimisation: choose a pair of variables, solve for the two, update every score."""

import numpy as np

from rexact.kernels.jit import step
from rexact.kernels.svm.functions import Kernel
from rexact.kernels.svm.lanes import (
    LANES,
    Lanes,
    bits_of,
    lane_of,
    larger,
    largest,
    load,
    load_mask,
    spread,
    store,
    where,
)
from rexact.kernels.svm.rows import WIDTH, Cache, copy_from_whole, fetch_row, subtract_row
from rexact.kernels.svm.workspace import PACKED, SLOTS, Settings, Slots, Variables, Workspace

_TINY_CURVATURE = 1e-12


@step(_nrt=False, forceinline=True)
def freedom(variables: Variables, k: int) -> tuple[bool, bool]:
    """Whether sign * value can rise, and whether it can fall."""
    below, above = variables.values[k] < variables.bounds[k], variables.values[k] > 0
    return (below, above) if variables.signs[k] > 0 else (above, below)


@step(_nrt=False, forceinline=True)
def mark_freedom(variables: Variables, slots: Slots, k: int) -> None:
    can_rise, can_fall = freedom(variables, k)
    block, lane = variables.slot_of[k] // LANES, variables.slot_of[k] % LANES
    slots.can_rise[block] = slots.can_rise[block] & ~(1 << lane) | can_rise << lane
    slots.can_fall[block] = slots.can_fall[block] & ~(1 << lane) | can_fall << lane


@step(_nrt=False, forceinline=True)
def row_of(variable: int, rows: int) -> int:
    return variable if variable < rows else variable - rows


@step(_nrt=False, forceinline=True)
def _kernel_row(work: Workspace, function: Kernel, row: int) -> int:
    if not work.progress[PACKED]:
        return fetch_row(work.whole, work.x, function, row)
    copy_from_whole(work.packed, work.whole, work.x, function, row)
    return fetch_row(work.packed, work.x, function, row)


@step(forceinline=True)
def _keep_best(best: Lanes, best_ranks: Lanes, offers: Lanes, ranks: Lanes) -> tuple[Lanes, Lanes]:
    """Ties go to the latest place in the list."""
    tied_ranks = where(offers >= best, larger(ranks, best_ranks), best_ranks)
    return where(offers > best, offers, best), where(offers > best, ranks, tied_ranks)


@step(forceinline=True)
def _winner(best: Lanes, best_ranks: Lanes, slots: int) -> tuple[float, int]:
    top = largest(best)
    holders = bits_of(best >= top)
    if slots > LANES or holders & (holders - 1):
        return top, int(largest(where(best >= top, best_ranks, 0.0)))
    # So few variables take their turns in a cycle. The processor learns to predict this loop, and runs ahead.
    lane = 0
    while lane < LANES - 1 and holders != 1 << lane:
        lane += 1
    return lane_of(best, lane), int(lane_of(best_ranks, lane))


@step(_nrt=False, forceinline=True)
def _update_and_choose_first(
    slots: Slots, count: int, cache: Cache, rows: tuple[int, int], changes: tuple[float, float]
) -> tuple[float, int]:
    """Apply a step to the scores. Give the highest one that can rise, and its rank."""
    best, best_ranks = spread(-np.inf), spread(0.0)
    values, width = cache.values, cache.counters[WIDTH]
    slot = column = 0
    while slot < count:
        change = load(values, rows[0] + column) * changes[0] + load(values, rows[1] + column) * changes[1]
        scores = load(slots.scores, slot) - change
        store(slots.scores, slot, scores)
        offers = where(load_mask(slots.can_rise, slot // LANES), scores, -np.inf)
        best, best_ranks = _keep_best(best, best_ranks, offers, load(slots.ranks, slot))
        slot += LANES
        column = column + LANES if column + LANES < width else 0
    return _winner(best, best_ranks, count)


@step(_nrt=False, forceinline=True)
def _choose_first(slots: Slots, count: int) -> tuple[float, int]:
    best, best_ranks = spread(-np.inf), spread(0.0)
    for slot in range(0, count, LANES):
        offers = where(load_mask(slots.can_rise, slot // LANES), load(slots.scores, slot), -np.inf)
        best, best_ranks = _keep_best(best, best_ranks, offers, load(slots.ranks, slot))
    return _winner(best, best_ranks, count)


@step(_nrt=False, forceinline=True)
def _choose_second(
    slots: Slots, count: int, cache: Cache, row: int, top: float, own: float
) -> tuple[float, int]:
    """The widest gap from `top` to a score that can fall, and the rank of the partner that gains most."""
    best, best_ranks, widest = spread(-1.0), spread(0.0), spread(0.0)
    slot = column = 0
    while slot < count:
        gaps = where(load_mask(slots.can_fall, slot // LANES), spread(top) - load(slots.scores, slot), 0.0)
        widest = where(gaps > widest, gaps, widest)
        values = load(cache.values, row + column)
        curvatures = (load(slots.diagonal, column) + own) - (values + values)
        gains = gaps * gaps / where(curvatures > 0.0, curvatures, _TINY_CURVATURE)
        offers = where(gaps > 0.0, gains, -2.0)
        best, best_ranks = _keep_best(best, best_ranks, offers, load(slots.ranks, slot))
        slot += LANES
        column = column + LANES if column + LANES < cache.counters[WIDTH] else 0
    gain, rank = _winner(best, best_ranks, count)
    return largest(widest) if gain >= 0 else 0.0, rank


@step(forceinline=True)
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


@step(forceinline=True)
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


@step(_nrt=False, forceinline=True)
def _move_pair(variables: Variables, i: int, j: int, length: float) -> None:
    signs, values, bounds = variables.signs, variables.values, variables.bounds
    x, y = values[i] + signs[i] * length, values[j] - signs[j] * length
    if signs[i] == signs[j]:
        values[i], values[j] = _clip_alike(x, y, values[i] + values[j], bounds[i], bounds[j])
    else:
        values[i], values[j] = _clip_opposite(x, y, values[i] - values[j], bounds[i], bounds[j])


@step(_nrt=False)
def take_steps(work: Workspace, function: Kernel, settings: Settings, limit: int) -> int:
    """The number of steps taken, which is below `limit` only if no active pair is worth another."""
    variables, slots = work.variables, work.slots
    signs, values, bounds = variables.signs, variables.values, variables.bounds
    count, packed = work.progress[SLOTS], work.progress[PACKED] != 0
    cache = work.packed if packed else work.whole
    rows, width = len(work.x), cache.counters[WIDTH]
    top, rank = _choose_first(slots, count)
    for taken in range(limit):
        if top == -np.inf:
            return taken
        i = variables.order[rank]
        row_i = _kernel_row(work, function, row_of(i, rows))
        own = slots.diagonal[row_of(variables.slot_of[i], width)]
        gap, rank = _choose_second(slots, count, cache, row_i, top, own)
        if not settings.tolerance <= gap < np.inf:
            return taken
        j = variables.order[rank]
        row_j = _kernel_row(work, function, row_of(j, rows))
        column = row_of(variables.slot_of[j], width)
        curvature = (own + slots.diagonal[column]) - 2.0 * cache.values[row_i + column]
        length = (top - slots.scores[variables.slot_of[j]]) / (
            curvature if curvature > 0 else _TINY_CURVATURE
        )
        old_i, old_j = values[i], values[j]
        _move_pair(variables, i, j, length)
        changes = signs[i] * (values[i] - old_i), signs[j] * (values[j] - old_j)
        mark_freedom(variables, slots, i)
        mark_freedom(variables, slots, j)
        top, rank = _update_and_choose_first(slots, count, cache, (row_i, row_j), changes)
        for k, old in ((i, old_i), (j, old_j)):
            if settings.shrinking and (old >= bounds[k]) != (values[k] >= bounds[k]):
                factor = signs[k] * (bounds[k] if old < bounds[k] else -bounds[k])
                start = fetch_row(work.whole, work.x, function, row_of(k, rows))
                subtract_row(work.accumulators, work.whole, start, factor)
    return limit
