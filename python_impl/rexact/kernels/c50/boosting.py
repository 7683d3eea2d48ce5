"""Between two trees: the training rows vote, and their weights change."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Flags, Singles
from rexact.kernels.c50.entropy import heaviest, inlined, single
from rexact.kernels.c50.layout import NONE, Data, Tree
from rexact.kernels.c50.routing import child_taken
from rexact.kernels.jit import kernel


class Ballot(NamedTuple):
    tallies: Doubles  # [row, class]: the confidence of every vote so far
    wrong: Flags  # by row, under the latest tree
    shares: Doubles  # by class


@inlined
def _deciding_node(data: Data, tree: Tree, row: int) -> int:
    at = 0
    while tree.nodes[np.uint32(at)].column != NONE:
        at = child_taken(data, tree, at, row)
    return int(tree.nodes[at].parent) if tree.nodes[at].weight < 1e-4 else at


@kernel
def vote(
    data: Data, tree: Tree, weights: Singles, ballot: Ballot, trial: int, trials: int
) -> tuple[int, int, float, float]:
    """Returns how many rows remain and how many are wrong, then the wrong and the right ones' weights.

    A row that the remaining trials could not put right retires, with a weight of zero.
    """
    remaining = mistakes = 0
    wrong_weight = right_weight = 0.0
    for row in range(len(weights)):
        if weights[row] <= 0:
            continue
        at = _deciding_node(data, tree, row)
        for label in range(data.classes):
            ballot.shares[label] = single(tree.totals[at, label] / tree.nodes[at].weight)
        predicted, tally = heaviest(ballot.shares), ballot.tallies[row]
        tally[predicted] = single(tally[predicted] + ballot.shares[predicted])
        attainable = single(single(tally[data.labels[row]] + (trials - 1)) - (trial - 1))
        if 2 * trial > trials and tally[heaviest(tally)] > attainable:
            weights[row] = 0
            continue
        remaining += 1
        ballot.wrong[row] = predicted != data.labels[row]
        if ballot.wrong[row]:
            mistakes += 1
            wrong_weight += weights[row]
        else:
            right_weight += weights[row]
    return remaining, mistakes, wrong_weight, right_weight


@kernel
def reweight(weights: Singles, wrong: Flags, increment: float, shrink: float, scale: float) -> None:
    for row in range(len(weights)):
        if weights[row] > 0 and wrong[row]:
            weights[row] = scale * (weights[row] + increment)
        elif weights[row] > 0:
            weights[row] = max(single(weights[row] * (scale * shrink)), 0.001)
