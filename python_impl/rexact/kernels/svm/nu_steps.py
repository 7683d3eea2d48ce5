"""The steps of the two nu types, whose second constraint keeps each pair within one sign."""

import numpy as np

from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.sixteen import LANES
from rexact.kernels.svm.choice import choose_first, choose_second, update
from rexact.kernels.svm.functions import KernelFunction
from rexact.kernels.svm.rows import WIDTH
from rexact.kernels.svm.steps import kernel_row, row_of, solve_for_pair, update_accumulators
from rexact.kernels.svm.workspace import NEGATIVE_MASKS, PACKED, SLOTS, Settings, Workspace


@step
def _best_pair(work: Workspace, function: KernelFunction, masks: int) -> tuple[float, float, int, int]:
    """Within the sign whose masks start there: the widest gap, then the best pair's gain and ranks."""
    variables, slots, count = work.variables, work.slots, work.progress[SLOTS]
    top, first = choose_first(slots, count, masks)
    if top == -np.inf:
        return 0.0, -1.0, 0, 0
    cache, i = work.packed if work.progress[PACKED] else work.whole, variables.order[first]
    row = kernel_row(work, function, row_of(i, len(work.x)))
    own = slots.diagonal[row_of(variables.slot_of[i], cache.counters[WIDTH])]
    gap, gain, second = choose_second(slots, count, masks, cache, row, top, own)
    return gap, gain, first, second


@inlined
def _choose_pair(work: Workspace, function: KernelFunction) -> tuple[float, int, int]:
    widest, most, first, second = 0.0, -1.0, 0, 0
    for masks in (0, work.progress[NEGATIVE_MASKS]):
        gap, gain, one, other = _best_pair(work, function, masks)
        widest = max(widest, gap)
        if gain > most or (gain == most and other > second):
            most, first, second = gain, one, other
    return widest, work.variables.order[first], work.variables.order[second]


@step
def take_nu_steps(work: Workspace, function: KernelFunction, settings: Settings, limit: int) -> int:
    """As `take_steps`."""
    cache, values = work.packed if work.progress[PACKED] else work.whole, work.variables.values
    for taken in range(limit):
        gap, i, j = _choose_pair(work, function)
        if not settings.tolerance <= gap < np.inf:
            return taken
        old, row_i = (values[i], values[j]), kernel_row(work, function, row_of(i, len(work.x)))
        row_j = kernel_row(work, function, row_of(j, len(work.x)))
        changes = solve_for_pair(work, cache, i, j, row_i)
        width = cache.counters[WIDTH]
        for slot in range(0, work.progress[SLOTS], LANES):
            column = row_of(slot, width)
            update(work.slots, slot, cache.values, (row_i + column, row_j + column), changes)
        update_accumulators(work, function, settings, (i, j), old)
    return limit
