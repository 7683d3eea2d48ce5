"""rpart's trees of one split as the base learner."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rexact.formula import Frame
from rexact.kernels.arrays import Doubles, Flags
from rexact.kernels.rpart.structures import Tree
from rexact.kernels.trees.lists import LEFT
from rexact.models.ranked import check_main_effects
from rexact.models.rpart import TrainingSet, rpart_control
from rexact.models.rpart.grower import Grower
from rexact.models.rpart.layout import level_sides
from rexact.models.rpart.training import checked_parms

# A negative cp keeps a split even if both sides predict the same class.
_ONE_SPLIT = rpart_control(minsplit=2, cp=-1, maxcompete=0, maxsurrogate=0, xval=0, maxdepth=1)


class Cut(NamedTuple):
    column: int
    threshold: float
    below: bool
    above: bool

    def classify(self, values: Doubles) -> Flags:
        if self.below == self.above:
            return np.full(len(values), self.below)
        return values < self.threshold if self.below else values >= self.threshold


class Subset(NamedTuple):
    column: int
    class_of_level: Flags

    def classify(self, values: Doubles) -> Flags:
        return self.class_of_level[values.astype(np.int64) - 1]


class Stumps(NamedTuple):
    members: list[Cut | Subset]

    def classify(self, frame: Frame) -> Iterator[Flags]:
        columns = frame.data_matrix("F").T
        return (stump.classify(columns[stump.column]) for stump in self.members)


class StumpLearner:
    name = "stump"

    def __init__(self, frame: Frame) -> None:
        check_main_effects("adaboost", frame.design)
        self._columns, self._predictors = frame.data_matrix("F").T, frame.design.predictors
        self._grower = Grower(
            TrainingSet.of(frame), _ONE_SPLIT, checked_parms(None, 2), np.ones(len(self._columns))
        )

    def fit(self, weights: Doubles) -> tuple[Cut | Subset, Flags]:
        self._grower.data.weights[:] = weights
        self._grower.refresh_weights()
        stump = self._rule(self._grower.grow_tree())
        return stump, stump.classify(self._columns[stump.column])

    def committee(self, members: list[Cut | Subset]) -> Stumps:
        return Stumps(members)

    def _rule(self, tree: Tree) -> Cut | Subset:
        """The tree as one comparison or look-up, which classifies many rows faster than a descent."""
        root, *children = (value == 1 for value in tree.nodes["value"].tolist())
        if not children:
            return Cut(0, math.inf, root, root)
        split, (left, right) = tree.splits[0], children
        variable = self._predictors[column := int(split["column"])]
        if variable.kind in ("numeric", "logical"):
            below, above = (left, right) if split["low_side"] == LEFT else (right, left)
            return Cut(column, float(split["threshold"]), below, above)
        # A level that no training row has follows most rows, whatever they weigh, or else stays at the root.
        lead = tree.nodes["size"][1] - tree.nodes["size"][2]
        by_side = np.array([left, right, left if lead > 0 else right if lead < 0 else root])
        return Subset(column, by_side[level_sides(tree, split, len(variable.levels))])
