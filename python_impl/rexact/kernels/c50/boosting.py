"""Between two trees: the training rows vote, and their weights change."""

from typing import NamedTuple

from rexact.kernels.arrays import Doubles, Doubles2D, Flags, Singles, Words
from rexact.kernels.c50.costs import cheapest
from rexact.kernels.c50.entropy import clear, heaviest, single
from rexact.kernels.c50.fractional_routing import Paths, add_leaf, route_training_row
from rexact.kernels.c50.layout import Data, Rows, Tree
from rexact.kernels.jit import inlined, kernel


class Votes(NamedTuple):
    tallies: Doubles2D  # [row, class]: the confidence of every vote so far
    wrong: Flags  # by row, under the latest tree
    labels: Words  # the latest tree's votes: by leaf, or by row where rows are divided among leaves
    confidences: Singles


@inlined
def _note_vote(votes: Votes, place: int, shares: Doubles, costs: Doubles2D) -> None:
    """Unlike a prediction, a training vote is not smoothed."""
    label = heaviest(shares)
    confidence = shares[label]
    if len(costs):
        label, confidence = cheapest(shares, costs, False)
    votes.labels[place], votes.confidences[place] = label, confidence


@kernel
def vote_by_leaf(tree: Tree, costs: Doubles2D, paths: Paths, votes: Votes) -> None:
    for at in range(len(tree.nodes)):
        clear(paths.shares)
        add_leaf(tree.nodes, tree.totals, at, 1.0, paths.shares)
        _note_vote(votes, at, paths.shares, costs)


@kernel
def vote_by_row(data: Data, tree: Tree, rows: Rows, costs: Doubles2D, paths: Paths, votes: Votes) -> None:
    """Each row stands for its own leaf."""
    for row in range(len(data.labels)):
        rows.leaf[row] = row
        route_training_row(data, tree, row, paths)
        _note_vote(votes, row, paths.shares, costs)


@kernel
def count_votes(
    data: Data, rows: Rows, votes: Votes, trial: int, trials: int
) -> tuple[int, int, float, float]:
    """Returns how many rows remain and how many are wrong, then the wrong and the right ones' weights.

    A row that the remaining trials could not put right is dropped, by giving it a weight of zero.
    """
    weights = rows.weights
    remaining = mistakes = 0
    wrong_weight = right_weight = 0.0
    for row in range(len(weights)):
        if weights[row] <= 0:
            continue
        label, tally = votes.labels[rows.leaf[row]], votes.tallies[row]
        tally[label] = single(tally[label] + votes.confidences[rows.leaf[row]])
        attainable = single(single(tally[data.labels[row]] + (trials - 1)) - (trial - 1))
        if 2 * trial > trials and tally[heaviest(tally)] > attainable:
            weights[row] = 0
            continue
        remaining += 1
        wrong = votes.wrong[row] = label != data.labels[row]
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
