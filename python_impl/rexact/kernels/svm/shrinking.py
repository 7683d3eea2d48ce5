"""libsvm's shrinking: set aside the variables that rest at a bound, and bring them back before stopping."""

import numpy as np

from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.sixteen import LANES, spread
from rexact.kernels.svm.functions import Kernel
from rexact.kernels.svm.rows import fetch_row, fill_diagonal, padded, reset_cache, subtract_row
from rexact.kernels.svm.steps import freedom, mark_freedom, row_of
from rexact.kernels.svm.workspace import ACTIVE, PACKED, SLOTS, Slots, Variables, Workspace

_PACK_BELOW = 0.7


@step
def extreme_scores(variables: Variables, active: int) -> tuple[float, float]:
    """The highest score that can rise and the lowest that can fall."""
    top, bottom = -np.inf, np.inf
    for rank in range(active):
        k = variables.order[rank]
        can_rise, can_fall = freedom(variables, k)
        top = max(top, variables.scores[k] if can_rise else -np.inf)
        bottom = min(bottom, variables.scores[k] if can_fall else np.inf)
    return top, bottom


@inlined
def _is_idle(variables: Variables, rank: int, top: float, bottom: float) -> bool:
    k = variables.order[rank]
    can_rise, can_fall = freedom(variables, k)
    return bool(
        (not can_rise and variables.scores[k] > top) or (not can_fall and variables.scores[k] < bottom)
    )


@step
def set_aside_idle(variables: Variables, active: int, top: float, bottom: float) -> int:
    """Swap idle variables to the end of the active stretch, and give its new length."""
    order = variables.order
    rank = 0
    while rank < active:
        if _is_idle(variables, rank, top, bottom):
            active -= 1
            while active > rank and _is_idle(variables, active, top, bottom):
                active -= 1
            order[rank], order[active] = order[active], order[rank]
        rank += 1
    return active


@step
def save_scores(variables: Variables, slots: Slots, active: int) -> None:
    for rank in range(active):
        k = variables.order[rank]
        variables.scores[k] = slots.scores[variables.slot_of[k]]


@step
def fill_slots(variables: Variables, slots: Slots, active: int, count: int) -> None:
    """Only active variables can be chosen. The other slots' scores drift, and nobody reads them."""
    for block in range(count // LANES):
        slots.can_rise[block] = slots.can_fall[block] = 0
        store(slots.scores, block * LANES, spread(0.0))
        store(slots.ranks, block * LANES, spread(0.0))
    for rank in range(active):
        k = variables.order[rank]
        slots.scores[variables.slot_of[k]] = variables.scores[k]
        slots.ranks[variables.slot_of[k]] = rank
        mark_freedom(variables, slots, k)


@inlined
def unpack(work: Workspace, function: Kernel) -> None:
    """Give every variable a slot in the column of its data row."""
    rows, features = work.x.shape
    count, width = len(work.variables.order), padded(rows)
    for k in range(count):
        work.variables.slot_of[k] = k if k < rows else k - rows + width
    fill_diagonal(function, work.whole.tiles, features, width, work.slots.diagonal)
    work.progress[SLOTS], work.progress[PACKED] = width if count == rows else 2 * width, 0


@inlined
def pack_if_sparse(work: Workspace, function: Kernel) -> None:
    """Packing discards the packed rows, so it waits until the slots would shrink by a good part."""
    active, (rows, features) = work.progress[ACTIVE], work.x.shape
    if active == 0 or padded(active) > min(_PACK_BELOW * work.progress[SLOTS], padded(rows)):
        return
    for rank in range(active):
        k = work.variables.order[rank]
        work.variables.slot_of[k] = rank
        work.packed.columns[rank] = row_of(k, rows)
    reset_cache(work.packed, work.x, active)
    fill_diagonal(function, work.packed.tiles, features, padded(active), work.slots.diagonal)
    work.progress[SLOTS], work.progress[PACKED] = padded(active), 1


@step
def restore(work: Workspace, function: Kernel) -> None:
    """Rebuild the scores of the inactive variables, and make them active. The slots are left to be filled."""
    variables, rebuilt = work.variables, work.slots.scores
    rows, count, active = len(work.x), len(variables.order), work.progress[ACTIVE]
    if active == count:
        return
    unpack(work, function)
    for k in range(count):
        rebuilt[variables.slot_of[k]] = work.accumulators[row_of(k, rows)] + variables.targets[k]
    for rank in range(active):
        k = variables.order[rank]
        if 0 < variables.values[k] < variables.bounds[k]:
            start = fetch_row(work.whole, work.x, function, row_of(k, rows))
            for slot in range(0, work.progress[SLOTS], padded(rows)):
                subtract_row(rebuilt[slot:], work.whole, start, variables.signs[k] * variables.values[k])
    for rank in range(active, count):
        k = variables.order[rank]
        variables.scores[k] = rebuilt[variables.slot_of[k]]
    work.progress[ACTIVE] = count
