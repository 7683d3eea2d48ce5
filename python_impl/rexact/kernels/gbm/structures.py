"""The arrays that gbm's kernels pass around."""

from typing import Annotated, NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Doubles3D, Ints, Ints2D, Ints32_2D, Records
from rexact.kernels.trees.lists import Sides

GAUSSIAN, BERNOULLI, ADABOOST, MULTINOMIAL = range(4)

NODE = np.dtype(
    [
        ("left", "i4"),  # 0 in a leaf. The right child and the one for missing values follow it.
        ("column", "i4"),
        ("subset", "i4"),  # a factor's row in `subsets`; -1 for a threshold
        ("count", "i4"),  # of bagged rows
        ("start", "i4"),  # of its rows, in every list
        ("size", "i4"),  # the count, unless a threshold was rounded onto a value
        ("threshold", "f8"),
        ("improvement", "f8"),
        ("total", "f8"),  # of weight times working response
        ("weight", "f8"),
        ("value", "f8"),  # before shrinkage
    ],
    align=True,
)
Nodes = Annotated[Records, NODE]
Subsets = Annotated[Sides, 2]


class Data(NamedTuple):
    """The training rows come first, and then those that validate."""

    x: Doubles2D  # a row for each predictor; levels count from 1
    levels: Ints  # 0 for a predictor that is split by a threshold
    codes: Ints32_2D  # ranks, or a factor's levels from 0 with -1 where it is missing
    slots: Ints  # the row in `lists` of each predictor that is split by a threshold
    lists: Ints2D
    y: Doubles  # for the multinomial, classes from 0
    weights: Doubles


class Settings(NamedTuple):
    distribution: int
    depth: int
    least: int
    shrinkage: float
    bag_size: int
    screens: bool  # pass over predictors that a bound rules out
    has_curves: bool


class Ensemble(NamedTuple):
    """Within a tree, nodes are in the order in which they were made. Unused ones are zero."""

    trees: Annotated[Records, NODE, 2]
    subsets: Subsets  # the side of each level


class Search(NamedTuple):
    """Working space in which to find each leaf's best split."""

    lists: Ints2D
    members: Ints  # the bagged rows, in data order within each node
    cells: Doubles  # by row: the weight times the working response, and the weight
    bounds: Doubles
    windows: Ints2D
    children: Doubles3D  # by node and side: the total, weight and count that the child would inherit
    subsets: Subsets  # by node
    tally: Doubles2D  # by level: total, weight and count
    keys: Doubles
    order: Ints


class Workspace(NamedTuple):
    bagged: Sides  # by row: 0 for a training row that is out of the bag, and otherwise 1
    bag: Ints
    sides: Sides
    scratch: Ints
    leaves: Ints
    leaf_sums: Doubles2D
    places: Ints2D  # by class and row: the node in the latest tree
    residuals: Doubles  # the working response
    memo: Doubles2D  # by class and row: what the distribution keeps from one step for the next
    next_memo: Doubles
