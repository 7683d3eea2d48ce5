"""Between two trees: the training rows vote, and their weights change."""

from typing import NamedTuple

from rexact.kernels.arrays import Doubles, Flags, Singles
from rexact.kernels.c50.entropy import heaviest, inlined, single
from rexact.kernels.c50.layout import Data, Rows, Tree
from rexact.kernels.jit import kernel


class Ballot(NamedTuple):
    tallies: Doubles  # [row, class]: the confidence of every vote so far
    wrong: Flags  # by row, under the latest tree
    shares: Doubles  # by class


@inlined
def _settle_verdicts(tree: Tree, shares: Doubles) -> None:
    """Give each node the class that it votes for, and its unsmoothed confidence."""
    for at in range(len(tree.nodes)):
        node = tree.nodes[at]
        deciding = node.parent if node.weight < 1e-4 else at
        for label in range(len(shares)):
            shares[label] = single(tree.totals[deciding, label] / tree.nodes[deciding].weight)
        node.vote = heaviest(shares)
        node.confidence = shares[node.vote]


@kernel
def vote(
    data: Data, tree: Tree, rows: Rows, ballot: Ballot, trial: int, trials: int
) -> tuple[int, int, float, float]:
    """Returns how many rows remain and how many are wrong, then the wrong and the right ones' weights.

    A row that the remaining trials could not put right retires, with a weight of zero.
    """
    _settle_verdicts(tree, ballot.shares)
    weights = rows.weights
    remaining = mistakes = 0
    wrong_weight = right_weight = 0.0
    for row in range(len(weights)):
        if weights[row] <= 0:
            continue
        leaf, tally = tree.nodes[rows.leaf[row]], ballot.tallies[row]
        tally[leaf.vote] = single(tally[leaf.vote] + leaf.confidence)
        attainable = single(single(tally[data.labels[row]] + (trials - 1)) - (trial - 1))
        if 2 * trial > trials and tally[heaviest(tally)] > attainable:
            weights[row] = 0
            continue
        remaining += 1
        wrong = ballot.wrong[row] = leaf.vote != data.labels[row]
        mistakes += wrong
        wrong_weight += weights[row] * wrong
        right_weight += weights[row] * (not wrong)
    return remaining, mistakes, wrong_weight, right_weight


@kernel
def reweight(weights: Singles, wrong: Flags, increment: float, shrink: float, scale: float) -> None:
    for row in range(len(weights)):
        if weights[row] > 0 and wrong[row]:
            weights[row] = scale * (weights[row] + increment)
        elif weights[row] > 0:
            weights[row] = max(single(weights[row] * (scale * shrink)), 0.001)
