"""Sending new rows down saved trees."""

from typing import Annotated, NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Ints32, Records, Singles, Singles2D, Words
from rexact.kernels.c50.costs import cheapest
from rexact.kernels.c50.entropy import clear, copy, heaviest, single
from rexact.kernels.c50.fractional_routing import (
    LEAST_IN_PREDICTION,
    LEAST_IN_TRAINING,
    Paths,
    add_leaf,
    route,
)
from rexact.kernels.c50.layout import NONE
from rexact.kernels.jit import inlined, kernel, step

_BLOCK = 256

SAVED_NODE = np.dtype(
    [
        ("column", np.int32),
        ("cut", np.float32),  # a threshold, or a level
        ("level_map", np.int32),
        ("first_child", np.int32),
        ("branches", np.int32),
        ("parent", np.int32),
        ("weight", np.float32),
        ("label", np.int32),  # from training
        ("vote", np.int32),  # for a row that reaches this node whole
        ("confidence", np.float64),
    ],
    align=True,
)


class SavedTrees(NamedTuple):
    """The trees of a model, end to end."""

    nodes: Annotated[Records, SAVED_NODE]
    totals: Doubles2D
    level_maps: Ints32
    costs: Doubles2D


@step
def _descend(trees: SavedTrees, root: int, x: Singles2D, reached: Words, moving: Words) -> None:
    """Take each row to a leaf, or to a test of a value that it lacks.

    All rows take each step together, so that no jump depends on where one of them ends.
    """
    for row in range(len(x)):
        reached[row], moving[row] = root, row
    count = len(x) if trees.nodes[root].column != NONE else 0
    while count:
        left = 0
        for k in range(count):
            node = trees.nodes[reached[moving[k]]]
            value = x[moving[k], np.uint32(node.column)]
            if np.isnan(value):
                continue
            if node.level_map == NONE:
                at = np.uint32(node.first_child + (value > node.cut))
            else:
                at = np.uint32(node.first_child + trees.level_maps[np.uint32(node.level_map + int(value))])
            reached[moving[k]], moving[np.uint32(left)] = at, moving[k]
            left += trees.nodes[at].column != NONE
        count = left


@inlined
def _choose_and_smooth(trees: SavedTrees, root: int, weight: float, shares: Doubles) -> int:
    """Returns the class, and turns the shares into probabilities that lean towards those of the root."""
    best, default = heaviest(shares), int(trees.nodes[root].label)
    if len(trees.costs):
        best = cheapest(shares, trees.costs, True)[0]
    elif shares[default] == shares[best]:
        best = default
    for label in range(len(shares)):
        prior = single(trees.totals[root, label] / trees.nodes[root].weight)
        shares[label] = (weight * shares[label] + prior) / (weight + 1)
    return best


@inlined
def _classify(trees: SavedTrees, root: int, top: int, row: Singles, paths: Paths) -> int:
    weight = route(trees.nodes, trees.totals, trees.level_maps, top, row, LEAST_IN_PREDICTION, paths)
    return _choose_and_smooth(trees, root, weight, paths.shares)


@kernel
def classify_nodes(trees: SavedTrees, root_of: Ints, probabilities: Doubles2D) -> None:
    """Fill in each node's vote, confidence and probabilities."""
    for at in range(len(trees.nodes)):
        node, shares = trees.nodes[at], probabilities[at]
        clear(shares)
        weight = add_leaf(trees.nodes, trees.totals, at, 1.0, shares)
        node.vote = _choose_and_smooth(trees, root_of[at], weight, shares)
        node.confidence = shares[node.vote]


@kernel
def classify_by_one(
    trees: SavedTrees,
    root: int,
    of_nodes: Doubles2D,
    x: Singles2D,
    paths: Paths,
    labels: Ints,
    found: Doubles2D,
) -> None:
    """Fill in each row's class and probabilities by one tree, given the probabilities of the nodes."""
    reached, moving = np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32)
    for row in range(len(x)):
        if row % _BLOCK == 0:
            _descend(trees, root, x[row : row + _BLOCK], reached, moving)
        at = reached[row % _BLOCK]
        if trees.nodes[at].column == NONE:
            labels[row] = trees.nodes[at].vote
            copy(of_nodes[at], found[row])
        else:
            labels[row] = _classify(trees, root, int(at), x[row], paths)
            copy(paths.shares, found[row])


@kernel
def add_votes(
    trees: SavedTrees, roots: Ints, x: Singles2D, paths: Paths, tallies: Doubles2D, grand_totals: Doubles
) -> None:
    reached, moving = np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32)
    for tree in range(len(roots)):
        for row in range(len(x)):
            if row % _BLOCK == 0:
                _descend(trees, roots[tree], x[row : row + _BLOCK], reached, moving)
            at = reached[row % _BLOCK]
            label, confidence = int(trees.nodes[at].vote), trees.nodes[at].confidence
            if trees.nodes[at].column != NONE:
                label = _classify(trees, roots[tree], int(at), x[row], paths)
                confidence = paths.shares[label]
            tallies[row, label] = single(tallies[row, label] + confidence)
            grand_totals[row] += confidence


@kernel
def count_usage(trees: SavedTrees, roots: Ints, x: Singles2D, paths: Paths, counts: Ints) -> None:
    """Add to each column the rows whose value in it some tree uses."""
    for row in range(len(x)):
        clear(paths.is_used)
        for tree in range(len(roots)):
            route(trees.nodes, trees.totals, trees.level_maps, roots[tree], x[row], LEAST_IN_TRAINING, paths)
        for column in range(len(counts)):
            counts[column] += paths.is_used[column]
