"""caret's measures of a set of predictions. A measure that has no value is NaN."""

import math

import numpy as np

from rexact import arithmetic
from rexact.formula import Variable
from rexact.kernels.arrays import Doubles, Ints

CLASS_METRICS = ("Accuracy", "Kappa")
NUMERIC_METRICS = ("RMSE", "Rsquared", "MAE")
TWO_CLASS_METRICS = ("ROC", "Sens", "Spec")
LOSSES = ("RMSE", "MAE")


def metrics_for(outcome: Variable, summary_function: str) -> tuple[str, ...]:
    if summary_function == "twoClassSummary":
        return TWO_CLASS_METRICS
    return NUMERIC_METRICS if outcome.is_numeric else CLASS_METRICS


def two_class_summary(predicted: Doubles, first_class: Doubles, observed: Doubles) -> tuple[float, ...]:
    """The event is the first class, whose probabilities are given."""
    is_event, made = observed == 0, ~np.isnan(predicted)
    calls = [predicted[made & (observed == k)] == k for k in (0, 1)]
    rates = [np.count_nonzero(right) / len(right) if len(right) else math.nan for right in calls]
    return area_under_curve(first_class[is_event], first_class[~is_event]), *rates


def area_under_curve(events: Doubles, others: Doubles) -> float:
    """The Mann-Whitney share of pairs in which the event has the higher value, with ties counting half."""
    if not (len(events) and len(others)) or np.isnan(events).any() or np.isnan(others).any():
        return math.nan
    others = np.sort(others)
    twice = others.searchsorted(events, "left").sum() + others.searchsorted(events, "right").sum()
    return int(twice) / (2 * len(events) * len(others))


def kappa_of(accuracy: float, predicted_shares: Doubles, observed_shares: Doubles) -> float:
    chance = arithmetic.sum(predicted_shares * observed_shares)
    return (accuracy - chance) / (1 - chance) if chance < 1 else math.nan


def default_summary(predicted: Doubles, outcome: Variable, rows: Ints) -> tuple[float, ...]:
    """Accuracy and Kappa, or RMSE, Rsquared and MAE. Classes are positions, and NaN is a failed fit."""
    made = ~np.isnan(predicted)
    if not made.any():
        return (math.nan,) * len(metrics_for(outcome, "defaultSummary"))
    predicted, observed = predicted[made], outcome.values[rows[made]]
    if outcome.is_numeric:
        errors = predicted - observed
        rmse = math.sqrt(arithmetic.mean(errors * errors))
        return rmse, _squared_correlation(predicted, observed), arithmetic.mean(np.abs(errors))
    return _agreement(predicted.astype(np.int64), observed.astype(np.int64), len(outcome.levels))


def _agreement(predicted: Ints, observed: Ints, classes: int) -> tuple[float, float]:
    accuracy = int(np.count_nonzero(predicted == observed)) / len(observed)
    first, second = (np.bincount(codes, minlength=classes) / len(codes) for codes in (predicted, observed))
    return accuracy, kappa_of(accuracy, first, second)


def _squared_correlation(x: Doubles, y: Doubles) -> float:
    if x.min() == x.max() or y.min() == y.max():
        return math.nan
    x, y = (x - arithmetic.mean(x)) / arithmetic.sd(x), (y - arithmetic.mean(y)) / arithmetic.sd(y)
    return min(1.0, (arithmetic.sum(x * y) / (len(x) - 1)) ** 2)
