"""The data of a forest, coded once for any number of fits."""

from typing import NamedTuple

import numpy as np

from rexact import arithmetic
from rexact.errors import RexactError, warn
from rexact.formula import Frame, Variable
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.forest.columns import MAX_LEVELS, Columns, code_columns

_LARGEST_VALUE = np.finfo(np.float64).max / 2  # a threshold is half the sum of two values


class TrainingSet(NamedTuple):
    """Fits only read it, so threads may share it."""

    columns: Columns
    y: Doubles  # class numbers from 0, or the response less its mean
    classes: tuple[str, ...]  # empty for regression
    mean: float  # 0 for classification

    @property
    def class_sizes(self) -> Ints:
        return np.bincount(self.y.astype(np.int64), minlength=len(self.classes))


def training_of(x: Doubles, response: Variable, levels: Ints | None = None) -> TrainingSet:
    """`x` is finite, with a row for each case. `levels` counts a factor's, and is 0 for a numeric column."""
    size, count = x.shape
    if count == 0:
        raise RexactError("A forest needs at least one predictor.")
    if max(x.max(), -x.min()) > _LARGEST_VALUE:
        raise RexactError(f"A predictor exceeds {_LARGEST_VALUE:.3g}, so its thresholds would overflow.")
    columns = code_columns(x, np.zeros(count, np.int64) if levels is None else levels)
    if response.kind in ("numeric", "logical"):
        is_whole = response.is_integer or response.kind == "logical"
        mean = arithmetic.mean(response.codes if is_whole else response.values)
        if not np.isfinite(mean):
            raise RexactError(f"{response.name} has infinite values.")
        if _has_few_values(response.values):
            warn(
                "The response has five or fewer unique values. Are you sure you want to do regression? "
                f"For classification, make {response.name} a factor."
            )
        return TrainingSet(columns, response.values - mean, (), mean)
    training = TrainingSet(columns, response.values, response.levels, 0.0)
    sizes = training.class_sizes
    if np.count_nonzero(sizes) < 2:
        raise RexactError(
            f"Classification needs two classes, and all {size} rows of {response.name} are in one."
        )
    if not sizes.all():
        empty = response.levels[sizes.argmin()]
        raise RexactError(f"The class {empty!r} of {response.name} has no rows. Drop the unused categories.")
    return training


def _has_few_values(y: Doubles) -> bool:
    """The first rows usually settle it, with no need to look at the rest."""
    return all(len(set(values.tolist())) <= 5 for values in (y[:64], y))


def level_counts(predictors: tuple[Variable, ...]) -> Ints:
    """Only unordered factors of two or more levels are split by sets of levels. The rest are numbers."""
    counts = [len(v.levels) if v.kind == "factor" and len(v.levels) > 1 else 0 for v in predictors]
    for variable, count in zip(predictors, counts, strict=True):
        if count > MAX_LEVELS:
            raise RexactError(f"{variable.name} has {count} levels, and a forest takes at most {MAX_LEVELS}.")
    return np.array(counts, np.int64)


def predictor_matrix(frame: Frame, levels: Ints) -> Doubles:
    """R's `data.matrix`, but with the levels of factors numbered from 0."""
    x = frame.data_matrix()
    if levels.any():
        x -= levels > 0
    return x
