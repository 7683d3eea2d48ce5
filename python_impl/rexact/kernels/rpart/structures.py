"""The arrays that rpart's kernels pass around."""

from typing import Annotated, NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Flags, Ints, Ints2D, Ints32, Records
from rexact.kernels.trees.lists import Sides

NODE = np.dtype(
    [
        ("right", "i4"),  # 0 in a leaf. The left child is the next node.
        ("first_split", "i4"),  # the primary, which its competitors and then its surrogates follow
        ("competitors", "i4"),
        ("surrogates", "i4"),
        ("fallback", "i4"),  # the side for a row that no split directs
        ("parent", "i4"),
        ("end", "i4"),  # the first node after this one's subtree
        ("depth", "i4"),
        ("start", "i4"),  # of its rows, in every list
        ("size", "i4"),
        ("left_size", "i4"),
        ("right_size", "i4"),
        ("weight", "f8"),
        ("risk", "f8"),
        ("value", "f8"),  # the mean, or the class from 0
        ("prior_weight", "f8"),
        ("complexity", "f8"),
        # These serve only while the tree grows.
        ("bound", "f8"),
        ("subtree_risk", "f8"),
        ("subtree_splits", "i4"),
        ("first_direction", "i4"),
    ],
    align=True,
)
SPLIT = np.dtype(
    [
        ("column", "i4"),
        ("low_side", "i4"),
        ("directions", "i4"),  # where a factor's sides start in `directions`; -1 for a threshold
        ("count", "i4"),
        ("threshold", "f8"),
        ("improve", "f8"),  # a surrogate's agreement
        ("adjusted", "f8"),
    ],
    align=True,
)
Nodes = Annotated[Records, NODE]
Splits = Annotated[Records, SPLIT]


class Data(NamedTuple):
    x: Doubles2D  # a row for each predictor; levels count from 1
    levels: Ints  # 0 for a predictor that is split by a threshold
    incomplete: Flags
    costs: Doubles
    y: Doubles
    classes: Ints32  # empty in a regression
    weights: Doubles
    weighted: Sides  # 1 where the weight is positive; empty if it always is
    cells: Doubles  # each row's mass times its response, and its mass: the weight, times the altered prior
    largest_response: float


class Criterion(NamedTuple):
    """A regression has no classes."""

    loss: Doubles2D
    priors: Doubles  # over the classes' shares of the weight
    altered_priors: Doubles  # likewise, with the losses folded in
    information: bool


class Limits(NamedTuple):
    minsplit: int
    minbucket: int
    maxcompete: int
    maxsurrogate: int
    usesurrogate: int
    surrogatestyle: int
    maxdepth: int
    screens: bool  # pass over predictors that a bound rules out
    all_surrogates: bool  # find them even where no row can need them


class Tree(NamedTuple):
    """Nodes are in depth-first order, left first."""

    nodes: Nodes
    splits: Splits
    directions: Sides
    class_weights: Doubles2D


class Tally(NamedTuple):
    """Working space for one scan."""

    left: Doubles  # by class
    right: Doubles
    counts: Ints  # by level
    masses: Doubles
    sums: Doubles  # by level, and by class or side within it
    keys: Doubles
    order: Ints


class Workspace(NamedTuple):
    lists: Ints2D
    members: Ints  # every row, in the first predictor's order
    scratch: Ints
    sides: Sides  # by row
    side_weights: Doubles  # by row: its weight if it goes left, and its weight if it goes right
    candidates: Splits  # one for each predictor
    directions: Sides  # of the candidates
    bounds: Doubles
    windows: Ints2D
    ranking: Ints
    largest_improvement: Doubles  # one number
