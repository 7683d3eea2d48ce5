"""Sending rows down the trees, a split at a time over many rows, which leaves no branch to mispredict."""

import math
from typing import Any

from rexact.kernels.arrays import Doubles, Doubles2D, Doubles3D, Ints
from rexact.kernels.gbm.structures import Ensemble, Subsets
from rexact.kernels.jit import kernel, step
from rexact.kernels.trees.lists import NEITHER, row_of


@step
def descend(node: Any, place: int, values: Doubles, subsets: Subsets, places: Ints) -> None:
    """Move the rows that are at this node to its children."""
    left, threshold = int(node.left), node.threshold
    if node.subset < 0:
        for row in range(len(places)):
            child = left + (values[row] >= threshold) + NEITHER * math.isnan(values[row])
            places[row] = child if places[row] == place else places[row]
        return
    sides = subsets[node.subset]
    for row in range(len(places)):
        side = NEITHER if math.isnan(values[row]) else sides[row_of(int(values[row]) - 1)]
        places[row] += (places[row] == place) * (left + side - place)


@kernel
def add_trees(
    x: Doubles2D, ensemble: Ensemble, shrinkage: float, counts: Ints, places: Ints, scores: Doubles3D
) -> None:
    """`scores[i]`, by class and row, gets the first `counts[i]` iterations. The counts ascend.

    `scores[0]` must hold the initial value. Rows go in blocks of `len(places)`, which stay in the cache.
    """
    classes, rows = scores.shape[1], scores.shape[2]
    for start in range(0, rows, len(places)):
        stop, done = min(start + len(places), rows), 0
        block = places[: stop - start]
        for i in range(len(counts)):
            for label in range(classes):
                sums, before = scores[i, label, start:stop], scores[max(i - 1, 0), label, start:stop]
                for row in range(len(block)):
                    sums[row] = before[row]
                for iteration in range(done, counts[i]):
                    nodes = ensemble.trees[iteration * classes + label]
                    for row in range(len(block)):
                        block[row] = 0
                    for place in range(len(nodes)):
                        if nodes[place].left:
                            descend(
                                nodes[place],
                                place,
                                x[nodes[place].column, start:stop],
                                ensemble.subsets,
                                block,
                            )
                    for row in range(len(block)):
                        sums[row] += shrinkage * nodes[row_of(block[row])].value
            done = counts[i]
