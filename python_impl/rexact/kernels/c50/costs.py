"""Misclassification costs. `costs[i, j]` is that of predicting i when j is true; empty if there are none."""

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D
from rexact.kernels.c50.entropy import single, single_sum
from rexact.kernels.c50.layout import MIN_BRANCH_WEIGHT, Settings, Tree
from rexact.kernels.jit import inlined, kernel


@inlined
def cheapest(shares: Doubles, costs: Doubles2D, must_be_present: bool) -> tuple[int, float]:
    """The first class of least expected cost, and the confidence in it."""
    best, least, total = 0, np.inf, 0.0
    for predicted in range(len(shares)):
        expected = 0.0
        for true in range(len(shares)):
            expected += shares[true] * costs[predicted, true]
        total += expected
        if expected < least and (shares[predicted] > 0 or not must_be_present):
            best, least = predicted, expected
    return best, 1 - least / total


@kernel
def label_by_cost(tree: Tree, settings: Settings, costs: Doubles2D) -> None:
    """Take the weights of the classes out of each node's totals, and give it their cheapest class."""
    for at in range(tree.used[0]):
        node, totals = tree.nodes[at], tree.totals[at]
        if node.weight < MIN_BRANCH_WEIGHT:
            continue
        for label in range(len(totals)):
            totals[label] = single(totals[label])
        if settings.reweights_classes:
            for label in range(2):
                totals[label] = single(totals[label] / settings.class_weights[label])
            node.weight = single_sum(totals)
        node.label = cheapest(totals, costs, False)[0]
