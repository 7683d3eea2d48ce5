"""The cp table, whose cross-validation waits until it is wanted."""

import threading
from typing import Any

import numpy as np

from rexact.draws import sample
from rexact.errors import RexactError
from rexact.formula import variable_of
from rexact.kernels.arrays import Doubles, Ints, Records
from rexact.kernels.rpart.validation import measure_subtrees
from rexact.models.rpart.grower import Grower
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
        self._rows: Doubles | None = None
        self._lock = threading.Lock()

    def rows(self) -> Doubles:
        with self._lock:
            if self._rows is None:
                with np.errstate(all="ignore"):  # a root without risk gives NaN, as in R
                    self._rows, self._pending = self._computed(), None
        return self._rows

    def _computed(self) -> Doubles:
        nodes, complexities = self._nodes, self._nodes["complexity"]
        distinct = {complexities[0], *np.maximum(complexities[1:], self._alpha).tolist()}
        thresholds, scale = np.array(sorted(distinct, reverse=True)), 1 / nodes["risk"][0]
        splits, risks = np.empty(len(thresholds), np.int64), np.empty_like(thresholds)
        measure_subtrees(nodes, thresholds, splits, risks)
        columns = [thresholds * scale, splits, risks * scale]
        if self._pending is None:
            return np.array(columns).T
        (folds, grower), errors = self._pending, np.zeros((2, 1))
        if len(nodes) > 1:
            between = np.append(10 * thresholds[0], np.sqrt(thresholds[:-1] * thresholds[1:]))
            errors = grower.held_out_errors(folds, between, self._alpha)
        return np.array([*columns, *errors * scale]).T

    def __getstate__(self) -> dict[str, Any]:
        """A saved tree holds its table, and not the training predictors."""
        return {"_rows": self.rows()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._rows, self._lock = state["_rows"], threading.Lock()
