"""Choosing the pair of variables for a step. Ties go to the latest place in the list."""

import numpy as np

from rexact.kernels.arrays import Singles
from rexact.kernels.jit import inlined
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.operations import larger, largest, where
from rexact.kernels.simd.sixteen import LANES, load, load_mask, spread
from rexact.kernels.simd.values import Lanes
from rexact.kernels.svm.rows import WIDTH, Cache
from rexact.kernels.svm.workspace import Slots

TINY_CURVATURE = 1e-12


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
def choose_first(slots: Slots, count: int, masks: int) -> tuple[float, int]:
    best, best_ranks = spread(-np.inf), spread(0.0)
    for slot in range(0, count, LANES):
        offers = where(load_mask(slots.can_rise, masks + slot // LANES), load(slots.scores, slot), -np.inf)
        best, best_ranks = _keep_best(best, best_ranks, offers, load(slots.ranks, slot))
    return _winner(best, best_ranks)


@inlined
def choose_second(
    slots: Slots, count: int, masks: int, cache: Cache, row: int, top: float, own: float
) -> tuple[float, float, int]:
    """The widest gap from `top` to a score that can fall, then the best partner's gain and rank."""
    best, best_ranks, widest = spread(-1.0), spread(0.0), spread(0.0)
    slot = column = 0
    while slot < count:
        can_fall = load_mask(slots.can_fall, masks + slot // LANES)
        gaps = where(can_fall, spread(top) - load(slots.scores, slot), 0.0)
        widest = where(gaps > widest, gaps, widest)
        values = load(cache.values, row + column)
        curvatures = (load(slots.diagonal, column) + own) - (values + values)
        gains = gaps * gaps / where(curvatures > 0.0, curvatures, TINY_CURVATURE)
        offers = where(gaps > 0.0, gains, -2.0)
        best, best_ranks = _keep_best(best, best_ranks, offers, load(slots.ranks, slot))
        slot += LANES
        column = column + LANES if column + LANES < cache.counters[WIDTH] else 0
    gain, rank = _winner(best, best_ranks)
    return largest(widest) if gain >= 0 else 0.0, gain, rank
