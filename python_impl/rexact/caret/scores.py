"""caret's default measures of a set of predictions. A measure that has no value is NaN."""

import math

import numpy as np

from rexact import arithmetic
from rexact.formula import Variable
from rexact.kernels.arrays import Doubles, Ints

CLASS_METRICS = ("Accuracy", "Kappa")
NUMERIC_METRICS = ("RMSE", "Rsquared", "MAE")
LOSSES = ("RMSE", "MAE")


def metrics_for(outcome: Variable) -> tuple[str, ...]:
    return NUMERIC_METRICS if outcome.is_numeric else CLASS_METRICS


def score(predicted: Doubles, outcome: Variable, rows: Ints) -> tuple[float, ...]:
    """The values of `metrics_for`. Classes are positions in the outcome's levels; NaN is a failed fit."""
    made = ~np.isnan(predicted)
    if not made.any():
        return (math.nan,) * len(metrics_for(outcome))
    predicted, observed = predicted[made], outcome.values[rows[made]]
    if outcome.is_numeric:
        errors = predicted - observed
        rmse = math.sqrt(arithmetic.mean(errors * errors))
        return rmse, _squared_correlation(predicted, observed), arithmetic.mean(np.abs(errors))
    return _agreement(predicted.astype(np.int64), observed.astype(np.int64), len(outcome.levels))


def _agreement(predicted: Ints, observed: Ints, classes: int) -> tuple[float, float]:
    accuracy = int(np.count_nonzero(predicted == observed)) / len(observed)
    first, second = (np.bincount(codes, minlength=classes) / len(codes) for codes in (predicted, observed))
    chance = arithmetic.sum(first * second)
    return accuracy, (accuracy - chance) / (1 - chance) if chance < 1 else math.nan


def _squared_correlation(x: Doubles, y: Doubles) -> float:
    if x.min() == x.max() or y.min() == y.max():
        return math.nan
    x, y = (x - arithmetic.mean(x)) / arithmetic.sd(x), (y - arithmetic.mean(y)) / arithmetic.sd(y)
    return min(1.0, (arithmetic.sum(x * y) / (len(x) - 1)) ** 2)
