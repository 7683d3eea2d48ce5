"""Choosing the pair of variables for a step. Ties go to the latest place in the list."""

import numpy as np

from rexact.kernels.arrays import Singles
from rexact.kernels.jit import inlined
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.operations import larger, largest, where
from rexact.kernels.simd.sixteen import LANES, load, load_mask, spread
from rexact.kernels.simd.values import Lanes
from rexact.kernels.svm.rows import WIDTH, Cache
from rexact.kernels.svm.workspace import Slots, Variables

TINY_CURVATURE = 1e-12
# A fit with a large cost ends in millions of steps among so few variables. They take turns in a cycle, so the
# processor predicts a plain loop and runs ahead, while it must wait for a vector's maximum.
FEW = 8


@inlined
def _keep_best(best: Lanes, best_ranks: Lanes, offers: Lanes, ranks: Lanes) -> tuple[Lanes, Lanes]:
    tied_ranks = where(offers >= best, larger(ranks, best_ranks), best_ranks)
    return where(offers > best, offers, best), where(offers > best, ranks, tied_ranks)


@inlined
def _winner(best: Lanes, best_ranks: Lanes) -> tuple[float, int]:
    top = largest(best)
    return top, int(largest(where(best >= top, best_ranks, 0.0)))


@inlined
def update(
    slots: Slots, slot: int, values: Singles, starts: tuple[int, int], changes: tuple[float, float]
) -> Lanes:
    """Apply a step to one block of scores."""
    change = load(values, starts[0]) * changes[0] + load(values, starts[1]) * changes[1]
    scores = load(slots.scores, slot) - change
    store(slots.scores, slot, scores)
    return scores


@inlined
def update_and_choose_first(
    slots: Slots, count: int, cache: Cache, rows: tuple[int, int], changes: tuple[float, float]
) -> tuple[float, int]:
    """Apply a step to the scores. Give the highest one that can rise, and its rank."""
    best, best_ranks = spread(-np.inf), spread(0.0)
    values, width = cache.values, cache.counters[WIDTH]
    slot = column = 0
    while slot < count:
        scores = update(slots, slot, values, (rows[0] + column, rows[1] + column), changes)
        offers = where(load_mask(slots.can_rise, slot // LANES), scores, -np.inf)
        best, best_ranks = _keep_best(best, best_ranks, offers, load(slots.ranks, slot))
        slot += LANES
        column = column + LANES if column + LANES < width else 0
    return _winner(best, best_ranks)


@inlined
def choose_first(slots: Slots, count: int) -> tuple[float, int]:
    best, best_ranks = spread(-np.inf), spread(0.0)
    for slot in range(0, count, LANES):
        offers = where(load_mask(slots.can_rise, slot // LANES), load(slots.scores, slot), -np.inf)
        best, best_ranks = _keep_best(best, best_ranks, offers, load(slots.ranks, slot))
    return _winner(best, best_ranks)


@inlined
def choose_second(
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
        gains = gaps * gaps / where(curvatures > 0.0, curvatures, TINY_CURVATURE)
        offers = where(gaps > 0.0, gains, -2.0)
        best, best_ranks = _keep_best(best, best_ranks, offers, load(slots.ranks, slot))
        slot += LANES
        column = column + LANES if column + LANES < cache.counters[WIDTH] else 0
    gain, rank = _winner(best, best_ranks)
    return largest(widest) if gain >= 0 else 0.0, rank


@inlined
def first_of_few(variables: Variables, slots: Slots, active: int) -> tuple[float, int]:
    """`choose_first` for one block of slots."""
    top, best = -np.inf, 0
    for rank in range(active):
        slot = np.uint64(variables.slot_of[np.uint64(variables.order[rank])])
        if slots.can_rise[0] >> slot & 1 and slots.scores[slot] >= top:
            top, best = slots.scores[slot], rank
    return top, best


@inlined
def second_of_few(
    variables: Variables, slots: Slots, active: int, row: Singles, top: float, own: float
) -> tuple[float, int]:
    """`choose_second` for one block of slots."""
    most, best, widest = -1.0, 0, 0.0
    for rank in range(active):
        slot = np.uint64(variables.slot_of[np.uint64(variables.order[rank])])
        gap = top - slots.scores[slot]
        if slots.can_fall[0] >> slot & 1 and gap > 0:
            widest = max(widest, gap)
            curvature = (slots.diagonal[slot] + own) - 2.0 * row[slot]
            gain = gap * gap / (curvature if curvature > 0 else TINY_CURVATURE)
            if gain >= most:
                most, best = gain, rank
    return widest if most >= 0 else 0.0, best
