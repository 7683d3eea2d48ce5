"""libsvm's folds, and the held-out decision values from which each pair of classes learns probabilities."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.jit import allocating, inlined, kernel
from rexact.kernels.svm.decisions import Expansion, decide
from rexact.kernels.svm.functions import Kernel
from rexact.kernels.svm.pairs import Classes, copy_row, member_of_pair, pair_sizes

FOLDS = 5


class PairFolds(NamedTuple):
    """The rows of many pairs of classes, pair after pair."""

    rows: Ints  # within a pair, the first class and then the second
    limits: Ints  # for each pair: where it starts, where its second class starts, and where it ends
    shuffled: Ints  # each pair's positions in `rows`, of which each fold holds out a stretch
    training: Classes  # the two sides of each fold of each pair


@kernel
def shuffle(order: Ints, uniforms: Doubles) -> None:
    """libsvm's own shuffle, which takes one uniform for each row whatever the sampler."""
    for position in range(len(order)):
        other = position + int(uniforms[position] * (len(order) - position))
        order[position], order[other] = order[other], order[position]


@inlined
def _held_out(start: int, end: int, fold: int) -> tuple[int, int]:
    return start + fold * (end - start) // FOLDS, start + (fold + 1) * (end - start) // FOLDS


@kernel
def deal_folds(classes: Classes, pairs: Ints, uniforms: Doubles, folds: PairFolds) -> None:
    """Fill in the lists of `folds`."""
    rows, limits, shuffled, training = folds
    start = count = training.starts[0] = 0
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        size, both = pair_sizes(classes.starts, first, second)
        middle, end = start + size, start + both
        limits[pair, 0], limits[pair, 1], limits[pair, 2] = start, middle, end
        for k in range(start, end):
            rows[k] = classes.members[member_of_pair(classes.starts, first, second, k - start)]
            shuffled[k] = k
        shuffle(shuffled[start:end], uniforms[start:end])
        for side in range(2 * FOLDS):
            low, high = _held_out(start, end, side // 2)
            for k in range(start, end):
                if not low <= k < high and (shuffled[k] >= middle) == side % 2:
                    training.members[count] = rows[shuffled[k]]
                    count += 1
            training.starts[2 * FOLDS * pair + side + 1] = count
        start = end


@allocating
def _machine_of(training: Classes, problem: int, rho: Doubles) -> Expansion:
    start, end = training.starts[2 * problem], training.starts[2 * problem + 2]
    vectors, coefs = np.empty((end - start, training.x.shape[1])), np.empty((end - start, 1))
    group_sizes, count = np.empty(1, np.int64), 0
    for member in range(start, end):
        if training.coefs[member, 0] != 0:
            copy_row(training.x, training.members[member], vectors, count)
            coefs[count, 0] = training.coefs[member, 0]
            count += 1
    group_sizes[0] = count
    return Expansion(vectors[:count], coefs[:count], group_sizes, rho[problem : problem + 1])


@kernel
def decide_held_out(
    function: Kernel, folds: PairFolds, rho: Doubles, problems: Ints, decisions: Doubles
) -> None:
    """Fill in `decisions`, by position in `folds.rows`. A problem is FOLDS * pair + fold."""
    rows, limits, shuffled, training = folds
    for problem in problems:
        low, high = _held_out(limits[problem // FOLDS, 0], limits[problem // FOLDS, 2], problem % FOLDS)
        x, found = np.empty((high - low, training.x.shape[1])), np.empty((high - low, 1))
        for k in range(low, high):
            copy_row(training.x, rows[shuffled[k]], x, k - low)
        decide(function, _machine_of(training, problem, rho), x, found)
        firsts, both = pair_sizes(training.starts, 2 * problem, 2 * problem + 1)
        for k in range(low, high):
            # A fold that trains on one class gives every row to it.
            decisions[shuffled[k]] = -1.0 if firsts == 0 else 1.0 if firsts == both else found[k - low, 0]
