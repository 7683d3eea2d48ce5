"""The solver's steps among few active variables, where a fit with a large cost spends millions of them.

Each step waits for the last, so only its latency counts. Here a variable's lane is its place in the list, so
the winner of a tie is the highest bit of a mask, and the kernel values are kept in that order too.
"""

import numpy as np

from rexact.kernels.arrays import Doubles
from rexact.kernels.intrinsics import bit_length
from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.eight import LANES, load, spread
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.operations import bits_of, largest, where
from rexact.kernels.simd.values import Lanes
from rexact.kernels.svm.choice import TINY_CURVATURE
from rexact.kernels.svm.functions import KernelFunction
from rexact.kernels.svm.rows import WIDTH
from rexact.kernels.svm.steps import freedom, is_free, kernel_row, move_pair, row_of, update_accumulators
from rexact.kernels.svm.workspace import ACTIVE, DENSE_ROWS, FEW, PACKED, Settings, Workspace

# Where things start in `Workspace.dense`. The last two have a row for each variable.
_SCORES, _OFFERS, _CAN_RISE, _CAN_FALL, _DIAGONAL, _VALUES = range(0, 6 * FEW, FEW)
_CURVATURES = _VALUES + FEW * FEW


@inlined
def _mark_freedom(work: Workspace, rank: int) -> None:
    can_rise, can_fall = freedom(work.variables, work.variables.order[rank])
    work.dense[_CAN_RISE + rank], work.dense[_CAN_FALL + rank] = can_rise, can_fall


@inlined
def _gather_variables(work: Workspace, active: int, count: int) -> None:
    variables, dense = work.variables, work.dense
    width = (work.packed if work.progress[PACKED] else work.whole).counters[WIDTH]
    for start in (_SCORES, _CAN_RISE, _CAN_FALL, _DIAGONAL):
        store(dense, start + count - LANES, spread(0.0))
    for rank in range(active):
        k = variables.order[rank]
        dense[_SCORES + rank] = variables.scores[k]
        dense[_DIAGONAL + rank] = work.slots.diagonal[row_of(variables.slot_of[k], width)]
        _mark_freedom(work, rank)


@step
def _gather_row(work: Workspace, function: KernelFunction, rank: int, count: int) -> None:
    variables, dense = work.variables, work.dense
    cache = work.packed if work.progress[PACKED] else work.whole
    source, start = kernel_row(work, function, row_of(variables.order[rank], len(work.x))), rank * FEW
    store(dense, _VALUES + start + count - LANES, spread(0.0))
    for other in range(work.progress[ACTIVE]):
        column = row_of(variables.slot_of[np.uint64(variables.order[other])], cache.counters[WIDTH])
        dense[np.uint64(_VALUES + start + other)] = cache.values[np.uint64(source + column)]
    for lane in range(0, count, LANES):
        values = load(dense, _VALUES + start + lane)
        curvatures = (load(dense, _DIAGONAL + lane) + dense[_DIAGONAL + rank]) - (values + values)
        store(dense, _CURVATURES + start + lane, where(curvatures > 0.0, curvatures, TINY_CURVATURE))
    work.progress[DENSE_ROWS] |= 1 << rank


@inlined
def _latest_best(dense: Doubles, count: int, best: Lanes) -> tuple[float, int]:
    top, ties = largest(best), 1
    for lane in range(0, count, LANES):
        ties |= bits_of(load(dense, _OFFERS + lane) >= top) << lane
    return top, bit_length(ties) - 1


@inlined
def _offer_to_rise(dense: Doubles, lane: int, scores: Lanes, best: Lanes) -> Lanes:
    offers = where(load(dense, _CAN_RISE + lane) > 0.0, scores, -np.inf)
    store(dense, _OFFERS + lane, offers)
    return where(offers > best, offers, best)


@inlined
def _choose_second(dense: Doubles, count: int, first: int, top: float) -> tuple[float, int]:
    best, widest = spread(-1.0), spread(0.0)
    for lane in range(0, count, LANES):
        gaps = where(load(dense, _CAN_FALL + lane) > 0.0, spread(top) - load(dense, _SCORES + lane), 0.0)
        widest = where(gaps > widest, gaps, widest)
        offers = where(gaps > 0.0, gaps * gaps / load(dense, _CURVATURES + first * FEW + lane), -2.0)
        store(dense, _OFFERS + lane, offers)
        best = where(offers > best, offers, best)
    gain, second = _latest_best(dense, count, best)
    return largest(widest) if gain >= 0 else 0.0, second


@inlined
def _update_and_choose_first(
    dense: Doubles, count: int, pair: tuple[int, int], changes: tuple[float, float]
) -> tuple[float, int]:
    best, first, second = spread(-np.inf), _VALUES + pair[0] * FEW, _VALUES + pair[1] * FEW
    for lane in range(0, count, LANES):
        change = load(dense, first + lane) * changes[0] + load(dense, second + lane) * changes[1]
        scores = load(dense, _SCORES + lane) - change
        store(dense, _SCORES + lane, scores)
        best = _offer_to_rise(dense, lane, scores, best)
    return _latest_best(dense, count, best)


@inlined
def _take_steps(work: Workspace, function: KernelFunction, settings: Settings, count: int, limit: int) -> int:
    variables, dense, best = work.variables, work.dense, spread(-np.inf)
    for lane in range(0, count, LANES):
        best = _offer_to_rise(dense, lane, load(dense, _SCORES + lane), best)
    top, first = _latest_best(dense, count, best)
    for taken in range(limit):
        if top == -np.inf:
            return taken
        if not work.progress[DENSE_ROWS] >> first & 1:
            _gather_row(work, function, first, count)
        gap, second = _choose_second(dense, count, first, top)
        if not settings.tolerance <= gap < np.inf:
            return taken
        if not work.progress[DENSE_ROWS] >> second & 1:
            _gather_row(work, function, second, count)
        i, j = np.uint64(variables.order[np.uint64(first)]), np.uint64(variables.order[np.uint64(second)])
        curvature = dense[np.uint64(_CURVATURES + first * FEW + second)]
        old, was_free = (
            (variables.values[i], variables.values[j]),
            is_free(variables, i) & is_free(variables, j),
        )
        changes = move_pair(variables, i, j, (top - dense[np.uint64(_SCORES + second)]) / curvature)
        if not (was_free & is_free(variables, i) & is_free(variables, j)):
            _mark_freedom(work, first)
            _mark_freedom(work, second)
            update_accumulators(work, function, settings, (np.int64(i), np.int64(j)), old)
        top, first = _update_and_choose_first(dense, count, (first, second), changes)
    return limit


@step
def take_dense_steps(work: Workspace, function: KernelFunction, settings: Settings, limit: int) -> int:
    """As `take_steps`, for 1 to FEW active variables, whose scores it takes from the list and puts back."""
    active = work.progress[ACTIVE]
    count = (active + LANES - 1) & -LANES
    _gather_variables(work, active, count)
    taken = _take_steps(work, function, settings, count, limit)
    for rank in range(active):
        work.variables.scores[work.variables.order[rank]] = work.dense[_SCORES + rank]
    return taken
