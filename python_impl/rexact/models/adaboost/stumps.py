"""Trees of one split, as rpart grows them from weighted rows."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Frame
from rexact.kernels.arrays import Doubles, Flags
from rexact.kernels.boosting.stumps import Table, Workspace, best_stump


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

    def __init__(self, frame: Frame, truth: Flags) -> None:
        if any(len(term) > 1 for term in frame.design.terms):
            raise RexactError("A stump splits one variable, so the formula cannot have interactions.")
        self._columns = frame.data_matrix("F").T
        self._predictors = frame.design.predictors
        cells = np.empty(self._columns.shape, np.uint32)
        self._distinct = []
        for column, values in enumerate(self._columns):
            distinct, ranks = np.unique(values, return_inverse=True)
            cells[column] = 2 * ranks + truth
            self._distinct.append(distinct)
        sizes = np.array([len(distinct) for distinct in self._distinct])
        unordered = np.array([variable.kind in ("factor", "character") for variable in self._predictors])
        self._table = Table(cells, sizes, unordered)
        most = sizes.max()
        self._work = Workspace(np.empty(4 * most), np.empty(most, np.uint32), np.empty(most), np.empty(1))
        self._classes = np.empty(most, bool)

    def fit(self, weights: Doubles) -> tuple[Cut | Subset, Flags]:
        column, cut, root_class = best_stump(self._table, weights, self._work, self._classes)
        classes = self._classes[: len(self._distinct[column])]
        unordered = self._table.unordered[column]
        stump = self._subset(column, classes, root_class) if unordered else self._cut(column, classes, cut)
        return stump, stump.classify(self._columns[column])

    def committee(self, members: list[Cut | Subset]) -> Stumps:
        return Stumps(members)

    def _cut(self, column: int, classes: Flags, cut: int) -> Cut:
        low, high = float(self._distinct[column][cut - 1]), float(self._distinct[column][cut])
        # The midpoint of neighbouring doubles can round down to the lower one, which must stay below.
        threshold = max(low / 2 + high / 2, math.nextafter(low, math.inf))
        if self._predictors[column].kind == "ordered":
            threshold += 0.5  # rpart puts a level that lies on the midpoint with the lower ones
        return Cut(column, threshold, bool(classes[0]), bool(classes[-1]))

    def _subset(self, column: int, classes: Flags, root_class: bool) -> Subset:
        levels = len(self._predictors[column].levels)
        if len(classes) == levels:
            return Subset(column, classes.copy())
        # A level that no training row has follows most rows, whatever they weigh, or else stays at the root.
        said = classes[self._table.cells[column] // 2]
        lead = 2 * np.count_nonzero(said) - len(said)
        class_of_level = np.full(levels, lead > 0 if lead else root_class)
        class_of_level[self._distinct[column].astype(np.int64) - 1] = classes
        return Subset(column, class_of_level)
