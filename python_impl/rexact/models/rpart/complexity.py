"""The cp table, whose cross-validation waits until it is wanted."""

import threading
from typing import Any

import numpy as np

from rexact.draws import sample
from rexact.errors import RexactError
from rexact.formula import variable_of
from rexact.kernels.arrays import Doubles, Ints, Records
from rexact.kernels.rpart.validation import add_errors, measure_subtrees
from rexact.models.rpart.grower import Grower
from rexact.progress import progress_bar
from rexact.stream import Rng


def draw_folds(xval: Any, rows: int, rng: Rng | None) -> Ints | None:
    """Each row's fold, from 0, or None if there are not two. These are rpart's only draws."""
    if np.ndim(xval):
        groups = variable_of("xval", xval).as_factor().without_unused_levels()
        if len(groups.values) != rows or np.isnan(groups.values).any():
            raise RexactError(f"xval must be a number of folds, or a fold for each of the {rows} rows.")
        return groups.codes if len(groups.levels) > 1 else None
    folds: Ints | None = sample(rows, rng=rng) % xval if xval else None
    return folds if xval > 1 else None


class CpTable:
    """The folds cannot change the tree, and they take most of the time."""

    def __init__(self, nodes: Records, folds: Ints | None, grower: Grower) -> None:
        self._nodes, self._alpha = nodes, grower.cp * nodes["risk"][0]
        self._pending = None if folds is None else (folds, grower)
        self._columns: dict[str, Any] = {}
        self._lock = threading.Lock()

    def columns(self) -> dict[str, Any]:
        with self._lock:
            if not self._columns:
                with np.errstate(all="ignore"):  # a root without risk gives NaN, as in R
                    self._columns, self._pending = self._computed(), None
        return self._columns

    def _computed(self) -> dict[str, Any]:
        nodes, complexities = self._nodes, self._nodes["complexity"]
        thresholds = np.unique(np.append(np.maximum(complexities[1:], self._alpha), complexities[0]))[
            ::-1
        ].copy()
        splits, risks, scale = (
            np.empty(len(thresholds), np.int64),
            np.empty_like(thresholds),
            1 / nodes["risk"][0],
        )
        measure_subtrees(nodes, thresholds, splits, risks)
        columns = {"CP": thresholds * scale, "nsplit": splits, "rel error": risks * scale}
        if self._pending is None:
            return columns
        errors = (
            _cross_validate(thresholds, self._alpha, *self._pending) if len(nodes) > 1 else np.zeros((2, 1))
        )
        return columns | {"xerror": errors[0] * scale, "xstd": errors[1] * scale}

    def __getstate__(self) -> dict[str, Any]:
        """A saved tree holds its table, and not the training predictors."""
        return {"_columns": self.columns()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._columns, self._lock = state["_columns"], threading.Lock()


def _cross_validate(complexities: Doubles, alpha: float, folds: Ints, grower: Grower) -> Doubles:
    """The error of each pruned tree, and its standard error."""
    thresholds = np.append(10 * complexities[0], np.sqrt(complexities[:-1] * complexities[1:]))
    totals, weights = np.zeros((3, len(thresholds))), grower.data.weights
    whole = previous = weights.cumsum()[-1]
    uses_surrogates, count = grower.limits.usesurrogate > 0, int(folds.max()) + 1
    with progress_bar("Cross-validation", count) as advance:
        for fold in range(count):
            training = (folds != fold).view(np.uint8)
            weight = (weights * training).cumsum()[-1]
            # R rescales from one fold to the next, so the rounding adds up.
            thresholds *= weight / previous
            alpha, previous = alpha * (weight / previous), weight
            tree = grower.grow_fold(training, alpha)
            add_errors(training, thresholds, grower.data, grower.criterion, tree, uses_surrogates, totals)
            advance(1)
    return np.array([totals[1], np.sqrt(totals[2] - totals[1] * totals[1] / whole)])
