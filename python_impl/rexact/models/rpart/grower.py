"""The kernels' arrays, set up once for a tree and its folds, or for all rounds of boosting."""

import numpy as np

from rexact.errors import RexactError
from rexact.exact_paths import shortcuts_allowed
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.rpart.growth import OUT_OF_ROOM, grow
from rexact.kernels.rpart.sorting import sort_lists
from rexact.kernels.rpart.structures import NODE, SPLIT, Criterion, Data, Limits, Tally, Tree, Workspace
from rexact.kernels.rpart.validation import Folds, cross_validate
from rexact.kernels.rpart.values import weigh_classes
from rexact.models.rpart.control import Control
from rexact.models.rpart.training import Parms, TrainingSet
from rexact.progress import progress_bar

_MOST_LEVELS_FOR_ALL_SUBSETS = 32
_CELLS_BETWEEN_INTERRUPTS = 10**6
_NO_SIDES = np.empty(0, np.uint8)


class Grower:
    def __init__(self, training: TrainingSet, control: Control, parms: Parms, costs: Doubles) -> None:
        x, levels, ranks, distinct, tied = training.predictors
        (columns, rows), classes = x.shape, len(parms.loss)
        if classes > 2:
            _check_subsets_are_few(training)
        incomplete = training.predictors.incomplete()
        self._lists, self._members = np.empty(x.shape, np.int64), np.empty(rows, np.int64)
        scratch = np.empty(2 * (max(rows, distinct.max()) + 1), np.int64)
        sort_lists(x, ranks, levels, tied, incomplete, scratch, self._lists, self._members)

        self.parms, self.cp, self._rows = parms, control.cp, np.arange(rows)
        self.prior = np.empty(classes) if parms.prior is None else parms.prior
        self.class_totals = np.empty(classes)
        self.criterion = Criterion(
            parms.loss, np.empty(classes), np.empty(classes), parms.split == "information"
        )
        labels = training.y[: rows if classes else 0].astype(np.int32)
        extent = 1.0 if classes else float(abs(training.y).max())
        self.data = Data(
            x,
            levels,
            incomplete,
            costs,
            training.y,
            labels,
            training.weights,
            _NO_SIDES,
            np.empty(2 * rows),
            extent,
        )
        if not training.weights.all():
            if not training.weights.any():
                raise RexactError("The weights are all zero.")
            self.data = self.data._replace(weighted=(training.weights > 0).view(np.uint8))
        self.refresh_weights()

        self.limits = _limits(control, columns, has_costs=bool((costs != 1).any()))
        # Only a tree of several levels reorders the lists.
        is_one_stump = control.maxdepth == 1 and not np.any(control.xval)
        lists = self._lists if is_one_stump else np.empty_like(self._lists)
        self.work, self._tally = _workspace(lists, scratch, training), _tally(int(levels.max()), classes)
        self._tree = self._empty_tree(min(2**control.maxdepth, rows // control.minbucket + 1))

    def refresh_weights(self) -> None:
        """Call this after writing other positive weights into `data.weights`."""
        data = self.data
        if len(data.classes):
            has_prior = self.parms.prior is not None
            weigh_classes(
                self._rows,
                data.classes,
                data.weights,
                has_prior,
                self.prior,
                self.class_totals,
                self.criterion,
                data.cells,
            )
        else:
            data.cells[0::2], data.cells[1::2] = data.y * data.weights, data.weights

    def grow_tree(self) -> Tree:
        """On all rows. The tree is good until another is grown."""
        work, tree = self.work, self._tree
        work.largest_improvement[0], work.members[:] = 0, self._members
        if work.lists is not self._lists:
            work.lists[:] = self._lists
        nodes, splits, directions = grow(
            self._rows, self.cp, True, self.data, self.criterion, self.limits, work, self._tally, tree
        )
        if nodes == OUT_OF_ROOM:
            self._make_room()
            return self.grow_tree()
        return Tree(
            tree.nodes[:nodes], tree.splits[:splits], tree.directions[:directions], tree.class_weights[:nodes]
        )

    def held_out_errors(self, of_row: Ints, thresholds: Doubles, alpha: float) -> Doubles:
        """At each threshold of complexity, the held-out rows' total error and its standard error."""
        data, work, count = self.data, self.work, int(of_row.max()) + 1
        whole, largest = data.weights.cumsum()[-1], work.largest_improvement[0]
        totals = np.zeros((4, len(thresholds)))
        totals[0] = thresholds
        spare = np.empty(len(of_row), np.uint8), np.empty(len(of_row), np.int64)
        folds = Folds(
            of_row, self._lists, self._members, spare[0], spare[1], np.array([alpha, whole]), totals
        )
        limits = self.limits._replace(maxcompete=0, all_surrogates=False)  # these trees only have to predict
        stride = 1 + _CELLS_BETWEEN_INTERRUPTS // data.x.size
        with progress_bar("Cross-validation", count) as advance:
            for first in range(0, count, stride):
                last = min(first + stride, count)
                if not cross_validate(
                    first, last, folds, data, self.criterion, limits, work, self._tally, self._tree
                ):
                    self._make_room()
                    work.largest_improvement[0] = largest
                    return self.held_out_errors(of_row, thresholds, alpha)
                advance(last - first)
        return np.array([totals[2], np.sqrt(totals[3] - totals[2] * totals[2] / whole)])

    def _make_room(self) -> None:
        """A threshold between neighbouring doubles rounds to one of them, and so can leave a child empty."""
        self._tree = self._empty_tree(2 * len(self._tree.nodes))

    def _empty_tree(self, leaves: int) -> Tree:
        splits = self.limits.maxcompete + 1 + self.limits.maxsurrogate
        return Tree(
            np.empty(2 * leaves, NODE),
            np.empty(leaves * splits, SPLIT),
            np.empty(leaves * 2 * len(self.work.directions), np.uint8),
            np.empty((2 * leaves, len(self.prior))),
        )


def _limits(control: Control, columns: int, has_costs: bool) -> Limits:
    # With one competitor, R's ranking depends on the losers too. With costs, so does what is negligible.
    screens = shortcuts_allowed() and control.maxcompete != 1 and not has_costs
    return Limits(
        control.minsplit,
        control.minbucket,
        min(control.maxcompete, columns + 2),
        min(control.maxsurrogate, columns + 2),
        control.usesurrogate,
        control.surrogatestyle,
        control.maxdepth,
        screens,
        True,
    )


def _workspace(lists: Ints, scratch: Ints, training: TrainingSet) -> Workspace:
    (columns, rows), levels = lists.shape, training.predictors.levels
    candidates, ends = np.zeros(columns, SPLIT), levels.cumsum()
    candidates["column"], candidates["directions"] = np.arange(columns), np.where(levels, ends - levels, -1)
    return Workspace(
        lists,
        np.empty(rows, np.int64),
        scratch,
        np.empty(rows, np.uint8),
        np.empty(2 * rows),
        candidates,
        np.empty(ends[-1], np.uint8),
        np.empty(columns),
        np.empty((columns, 2), np.int64),
        np.empty(columns + 3, np.int64),
        np.empty(1),
    )


def _tally(levels: int, classes: int) -> Tally:
    return Tally(
        np.empty(classes),
        np.empty(classes),
        np.empty(levels, np.int64),
        np.empty(levels),
        np.empty(levels * max(classes, 2)),
        np.empty(max(levels, classes)),
        np.empty(levels, np.int64),
    )


def _check_subsets_are_few(training: TrainingSet) -> None:
    for column in np.flatnonzero(training.predictors.levels > _MOST_LEVELS_FOR_ALL_SUBSETS):
        values = training.predictors.x[column]
        if (count := len(np.unique(values[~np.isnan(values)]))) > _MOST_LEVELS_FOR_ALL_SUBSETS:
            raise RexactError(
                f"{training.design.predictors[column].name} has {count} levels. With more than two classes "
                f"rpart tries every subset of them, so the limit is {_MOST_LEVELS_FOR_ALL_SUBSETS}."
            )
