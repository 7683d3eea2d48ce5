"""The five folds within each pair of classes, from whose held-out decision values it learns probabilities."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Ints2D
from rexact.kernels.jit import inlined, kernel
from rexact.kernels.svm.folds import Folds, decide_rows, set_pair, shuffle
from rexact.kernels.svm.functions import KernelFunction
from rexact.kernels.svm.pairs import Problems, member_of_pair, most_rows, pair_sizes

FOLDS = 5


class PairFolds(NamedTuple):
    """The rows of many pairs of classes, pair after pair."""

    rows: Ints  # within a pair, the first class and then the second
    limits: Ints2D  # for each pair: where it starts, where its second class starts, and where it ends
    shuffled: Ints  # each pair's positions in `rows`, of which each fold holds out a range
    training: Folds  # number FOLDS * pair + fold has two groups


@inlined
def _held_out(start: int, end: int, fold: int) -> tuple[int, int]:
    return start + fold * (end - start) // FOLDS, start + (fold + 1) * (end - start) // FOLDS


@kernel
def deal_pair_folds(whole: Problems, uniforms: Doubles) -> PairFolds:
    """It takes a uniform for each row of each pair."""
    size, count = len(uniforms), FOLDS * len(whole.pairs)
    rows, shuffled, limits = (
        np.empty(size, np.int64),
        np.arange(size),
        np.empty((len(whole.pairs), 3), np.int64),
    )
    members, starts = np.empty((FOLDS - 1) * size, np.int64), np.zeros(2 * count + 1, np.int64)
    pairs, firsts = np.empty((count, 4), np.int64), np.zeros((count + 1, 2), np.int64)
    for fold in range(count):
        set_pair(pairs, fold, 2 * fold, 0, 1)
        firsts[fold + 1, 0], firsts[fold + 1, 1] = 2 * fold + 2, fold + 1
    start = listed = 0
    for pair in range(len(whole.pairs)):
        first, second = whole.pairs[pair, 0], whole.pairs[pair, 1]
        of_first, both = pair_sizes(whole.starts, first, second)
        middle, end = start + of_first, start + both
        limits[pair, 0], limits[pair, 1], limits[pair, 2] = start, middle, end
        for k in range(start, end):
            rows[k] = whole.members[member_of_pair(whole.starts, first, second, k - start)]
        shuffle(shuffled[start:end], uniforms[start:end])
        for side in range(2 * FOLDS):
            low, high = _held_out(start, end, side // 2)
            for k in range(start, end):
                if not low <= k < high and (shuffled[k] >= middle) == side % 2:
                    members[listed] = rows[shuffled[k]]
                    listed += 1
            starts[2 * FOLDS * pair + side + 1] = listed
        start = end
    problems = Problems(
        members, starts, pairs, np.empty((len(members), 1)), np.empty(count), most_rows(starts, pairs)
    )
    return PairFolds(rows, limits, shuffled, Folds(problems, starts[:0], firsts))


@kernel
def decide_held_out(
    function: KernelFunction, x: Doubles2D, folds: PairFolds, start: int, stop: int, decisions: Doubles
) -> None:
    """For a range of the folds, fill in `decisions` by position in `folds.rows`."""
    rows, limits, shuffled, training = folds
    for fold in range(start, stop):
        low, high = _held_out(limits[fold // FOLDS, 0], limits[fold // FOLDS, 2], fold % FOLDS)
        held_out = np.empty(high - low, np.int64)
        for k in range(low, high):
            held_out[k - low] = rows[shuffled[k]]
        found = decide_rows(function, x, training, fold, held_out)
        firsts, both = pair_sizes(training.problems.starts, 2 * fold, 2 * fold + 1)
        for k in range(low, high):
            # A fold that trains on one class gives every row to it.
            decisions[shuffled[k]] = -1.0 if firsts == 0 else 1.0 if firsts == both else found[k - low, 0]
