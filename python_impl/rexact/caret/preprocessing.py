"""caret's `preProcess`: filters and transformations that are learnt from some rows and applied to others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rexact import arithmetic
from rexact.caret.inputs import columns_of
from rexact.errors import NotPortedError, RexactError, warn
from rexact.formula import Variable
from rexact.formula.tables import Table
from rexact.kernels.arrays import Doubles
from rexact.keywords import checked_keywords
from rexact.vectors import count_of

_STEPS = ("zv", "nzv", "center", "scale", "range", "medianImpute", "pca")


@dataclass(frozen=True, repr=False, eq=False)
class PreProcess:
    """What `pre_process` learnt. Each dict is by column, and empty if its step was not asked for."""

    method: tuple[str, ...]
    names: tuple[str, ...]
    """Of all the columns that it was given."""
    numeric: tuple[str, ...]
    removed: tuple[str, ...]
    mean: dict[str, float]
    std: dict[str, float]
    ranges: dict[str, tuple[float, float]]
    median: dict[str, float]
    rotation: Doubles | None = None

    def __repr__(self) -> str:
        return (
            f"<pre_process {', '.join(self.method)}: {len(self.names)} columns, {len(self.removed)} removed>"
        )

    @checked_keywords()
    def predict(self, newdata: Any) -> pd.DataFrame:
        """The new data, transformed. Factors, and columns that it has not seen, pass through."""
        return pd.DataFrame(self.columns_in(newdata), newdata.index if hasattr(newdata, "iloc") else None)

    def columns_in(self, newdata: Any) -> dict[str, Any]:
        table, columns = Table(newdata), columns_of(newdata)
        if not table.is_named:
            if len(columns) != len(self.names):
                raise RexactError(f"The new data need {len(self.names)} columns, not {len(columns)}.")
            columns = dict(zip(self.names, columns.values(), strict=True))
            table = Table(columns)
        columns |= {name: self._transformed(table.variable(name)) for name in self.numeric}
        if self.rotation is not None:
            scores = np.column_stack([columns.pop(name) for name in self.numeric]) @ self.rotation
            columns |= {f"PC{k}": column for k, column in enumerate(scores.T, 1)}
        return {name: column for name, column in columns.items() if name not in self.removed}

    def _transformed(self, variable: Variable) -> Doubles:
        name = variable.name
        if not variable.is_numeric:
            raise RexactError(f"{name} must hold numbers, as it did in training.")
        low, high = self.ranges.get(name, (0.0, 1.0))
        values = ((variable.values - self.mean.get(name, 0.0)) / self.std.get(name, 1.0) - low) / (high - low)
        return np.where(np.isnan(values), self.median[name], values) if self.median else values


def steps_of(method: str | Sequence[str]) -> tuple[str, ...]:
    steps = {method} if isinstance(method, str) else set(method)
    for step in sorted(steps.difference(_STEPS)):
        raise NotPortedError(f"pre_process supports {', '.join(_STEPS)}, not {step!r}.")
    if "range" in steps and steps & {"center", "scale"}:
        raise RexactError("pre_process takes either range, or center and scale.")
    if "pca" in steps and "range" not in steps:
        steps |= {"center", "scale"}
    return tuple(step for step in _STEPS if step in steps)


@checked_keywords(na_remove=True, k=5, outcome=None, fudge=0.2, num_unique=3, verbose=False, cutoff=0.9)
def pre_process(
    x: Any,
    method: str | Sequence[str] = ("center", "scale"),
    thresh: float = 0.95,
    pca_comp: int | None = None,
    *,
    freq_cut: float = 95 / 5,
    unique_cut: float = 10,
) -> PreProcess:
    """Learn how to filter and transform predictors, as caret's `preProcess`.

    Parameters
    ----------
    x
        A DataFrame, a dict of columns or a matrix.
    method
        Any of "zv", "nzv", "center", "scale", "range", "medianImpute" and "pca". They run in that order.
    thresh
        The share of the variance that the principal components keep.
    pca_comp
        Their number, in place of `thresh`.
    freq_cut, unique_cut
        "nzv" removes a column whose commonest value outnumbers the next by more than `freq_cut` times,
        if its distinct values are at most `unique_cut` percent of the rows.

    Returns
    -------
    PreProcess
        With `predict(newdata)`, and `mean`, `std`, `ranges`, `median`, `rotation` and `removed`.

    Examples
    --------
    >>> import rexact as R
    >>> R.pre_process({"a": [1, 2, 3]}).predict({"a": [2, 5]})["a"].tolist()
    [0.0, 3.0]
    """
    steps, table = steps_of(method), Table(x)
    variables = table.variables()
    removed = tuple(v.name for v in variables if _is_filtered(v.values, steps, freq_cut, unique_cut))
    numeric = [v for v in variables if v.is_numeric and v.name not in removed]
    learnt = PreProcess(steps, table.names, tuple(v.name for v in numeric), removed, {}, {}, {}, {})
    for variable in numeric:
        _learn(learnt, variable.name, variable.values[~np.isnan(variable.values)])
    if "pca" not in steps or len(numeric) < 2:
        return learnt
    matrix = np.column_stack([learnt._transformed(variable) for variable in numeric])
    is_complete = ~np.isnan([variable.values for variable in numeric]).any(axis=0)  # before imputing
    return replace(learnt, rotation=_rotation(matrix[is_complete], thresh, pca_comp))


def _is_filtered(values: Doubles, steps: tuple[str, ...], freq_cut: float, unique_cut: float) -> bool:
    if "zv" not in steps and "nzv" not in steps:
        return False
    counts = np.sort(np.unique(values[~np.isnan(values)], return_counts=True)[1])
    if len(counts) < 2:
        return True
    is_lopsided = counts[-1] / counts[-2] > freq_cut and 100 * len(counts) / len(values) <= unique_cut
    return "nzv" in steps and bool(is_lopsided)


def _learn(learnt: PreProcess, name: str, values: Doubles) -> None:
    """Each step sees the values as the earlier ones left them."""
    if not (len(values) and np.isfinite(values).all()):
        raise RexactError(f"{name} has infinite values, or only missing ones.")
    varies = values.min() < values.max()
    if not varies and {"scale", "range"}.intersection(learnt.method):
        warn(f"{name} is constant, so it is not scaled. The step 'zv' would remove it.")
    if "center" in learnt.method:
        learnt.mean[name] = arithmetic.mean(values)
        values = values - learnt.mean[name]
    if "scale" in learnt.method:
        learnt.std[name] = arithmetic.sd(values) if varies else 1.0
        values = values / learnt.std[name]
    if "range" in learnt.method and varies:
        low, high = learnt.ranges[name] = float(values.min()), float(values.max())
        values = (values - low) / (high - low)
    if "medianImpute" in learnt.method:
        learnt.median[name] = float(np.median(values))


def _rotation(matrix: Doubles, thresh: float, count: int | None) -> Doubles:
    if not len(matrix) or not np.ptp(matrix, axis=0).all():
        raise RexactError("pca needs complete rows, and no constant column. The step 'zv' removes those.")
    _, singular, axes = np.linalg.svd((matrix - matrix.mean(0)) / matrix.std(0, ddof=1), full_matrices=False)
    if count is None:
        count = max(2, int((np.cumsum(singular**2) / np.sum(singular**2) > thresh).argmax()) + 1)
    return np.asarray(axes[: count_of("pca_comp", count, 1)].T)
