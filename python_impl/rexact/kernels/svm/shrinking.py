"""libsvm's shrinking: set aside the variables that rest at a bound, and bring them back before stopping."""

import numpy as np

from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.sixteen import LANES, spread
from rexact.kernels.svm.functions import KernelFunction
from rexact.kernels.svm.rows import fetch_row, fill_diagonal, padded, reset_cache, subtract_row
from rexact.kernels.svm.steps import freedom, is_free, mark_freedom, row_of
from rexact.kernels.svm.workspace import (
    ACTIVE,
    DENSE_ROWS,
    NEGATIVE_MASKS,
    PACKED,
    SLOTS,
    Slots,
    Variables,
    Workspace,
)

_PACK_BELOW = 0.7

Extremes = tuple[float, float]
"""The highest score that can rise and the lowest that can fall."""


@step
def extreme_scores(variables: Variables, active: int, by_sign: bool) -> tuple[Extremes, Extremes]:
    """For judging positive variables and negative ones: each among its own sign, or both among all."""
    bottom = negative_bottom = np.inf
    top = negative_top = -np.inf
    for rank in range(active):
        k = variables.order[rank]
        can_rise, can_fall = freedom(variables, k)
        high, low = variables.scores[k] if can_rise else -np.inf, variables.scores[k] if can_fall else np.inf
        if by_sign and variables.signs[k] < 0:
            negative_top, negative_bottom = max(negative_top, high), min(negative_bottom, low)
        else:
            top, bottom = max(top, high), min(bottom, low)
    return (top, bottom), (negative_top, negative_bottom) if by_sign else (top, bottom)


@inlined
def _is_idle(variables: Variables, rank: int, extremes: tuple[Extremes, Extremes]) -> bool:
    k = variables.order[rank]
    can_rise, can_fall = freedom(variables, k)
    top, bottom = extremes[0] if variables.signs[k] > 0 else extremes[1]
    return bool(
        (not can_rise) & (variables.scores[k] > top) | (not can_fall) & (variables.scores[k] < bottom)
    )


@step
def set_aside_idle(variables: Variables, active: int, extremes: tuple[Extremes, Extremes]) -> int:
    """Swap idle variables to the end of the active ones, and give how many are left."""
    order = variables.order
    rank = 0
    while rank < active:
        if _is_idle(variables, rank, extremes):
            active -= 1
            while active > rank and _is_idle(variables, active, extremes):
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
def fill_slots(work: Workspace) -> None:
    """Only active variables can be chosen. The other slots' scores drift, and nobody reads them."""
    variables, slots = work.variables, work.slots
    for block in range(work.progress[SLOTS] // LANES):
        for masks in (block, block + work.progress[NEGATIVE_MASKS]):
            slots.can_rise[masks] = slots.can_fall[masks] = 0
        store(slots.scores, block * LANES, spread(0.0))
        store(slots.ranks, block * LANES, spread(0.0))
    for rank in range(work.progress[ACTIVE]):
        k = variables.order[rank]
        slots.scores[variables.slot_of[k]] = variables.scores[k]
        slots.ranks[variables.slot_of[k]] = rank
        mark_freedom(work, k)


@inlined
def unpack(work: Workspace, function: KernelFunction) -> None:
    """Give every variable a slot in the column of its data row."""
    rows, features = work.x.shape
    count, width = len(work.variables.order), padded(rows)
    for k in range(count):
        work.variables.slot_of[k] = k if k < rows else k - rows + width
    fill_diagonal(function, work.whole.tiles, features, width, work.slots.diagonal)
    work.progress[SLOTS], work.progress[PACKED] = width if count == rows else 2 * width, 0


@inlined
def pack_if_sparse(work: Workspace, function: KernelFunction) -> None:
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


@inlined
def subtract_variable(work: Workspace, function: KernelFunction, k: int) -> int:
    """From the score in every slot, while none is packed. Returns where its kernel row starts."""
    start = fetch_row(work.whole, work.x, function, row_of(k, len(work.x)))
    for slot in range(0, work.progress[SLOTS], padded(len(work.x))):
        subtract_row(
            work.slots.scores[slot:], work.whole, start, work.variables.signs[k] * work.variables.values[k]
        )
    return start


@step
def restore(work: Workspace, function: KernelFunction) -> None:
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
        if is_free(variables, k):
            subtract_variable(work, function, k)
    for rank in range(active, count):
        k = variables.order[rank]
        variables.scores[k] = rebuilt[variables.slot_of[k]]
    work.progress[ACTIVE], work.progress[DENSE_ROWS] = count, 0
