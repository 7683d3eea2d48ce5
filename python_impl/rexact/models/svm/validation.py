"""Cross-validation inside a fit: e1071's `cross`, and the folds from which libsvm learns probabilities."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rexact.draws import runif
from rexact.kernels.arrays import Doubles, Ints
from rexact.models.svm.inputs import Inputs
from rexact.models.svm.options import Options
from rexact.models.svm.training import train
from rexact.parallel import run_all
from rexact.stream import Rng

_ROWS_WORTH_THREADS = 500


class Fold(NamedTuple):
    training: Ints
    held_out: Ints


def draw_folds(rows: int, count: int, rng: Rng | None) -> list[Fold]:
    """libsvm's own shuffle, which takes one uniform for each row whatever the sampler."""
    order = list(range(rows))
    for position, uniform in enumerate(runif(rows, rng=rng).tolist()):
        other = position + int(uniform * (rows - position))
        order[position], order[other] = order[other], order[position]
    shuffled = np.array(order)
    limits = [(fold * rows // count, (fold + 1) * rows // count) for fold in range(count)]
    return [Fold(np.concatenate((shuffled[:a], shuffled[b:])), shuffled[a:b]) for a, b in limits if a < b]


def held_out_values(predict: Callable[[Fold], Doubles | Ints], folds: list[Fold]) -> Doubles:
    """For each row, what `predict` gives for the fold that holds it out."""
    values = np.empty(len(folds[0].training) + len(folds[0].held_out))
    found = run_all(predict, folds) if len(values) >= _ROWS_WORTH_THREADS else map(predict, folds)
    for fold, part in zip(folds, found, strict=True):
        values[fold.held_out] = part
    return values


def held_out_predictions(inputs: Inputs, options: Options, folds: list[Fold]) -> Doubles:
    """A fold may train on one class, or find no support vectors: libsvm still predicts."""
    options = options._replace(fitted=False)
    return held_out_values(
        lambda fold: train(inputs.take(fold.training), options).predict(inputs.x[fold.held_out]), folds
    )


def cross_scores(
    inputs: Inputs, options: Options, folds: list[Fold], unit: float
) -> dict[str, Doubles | float]:
    """e1071's scores by name. `unit` is the scale of the response."""
    truth, predicted = inputs.response.values, held_out_predictions(inputs, options, folds)
    if not inputs.response.is_numeric:
        right = 100.0 * (predicted == truth)
        return {"accuracies": _by_fold(right, folds), "tot_accuracy": float(right.mean())}
    squares = np.square((predicted - truth) * unit)
    with np.errstate(invalid="ignore", divide="ignore"):
        correlation = float(np.corrcoef(predicted, truth)[0, 1])
    return {"mse": _by_fold(squares, folds), "tot_mse": float(squares.mean()), "scorrcoeff": correlation**2}


def _by_fold(values: Doubles, folds: list[Fold]) -> Doubles:
    return np.array([values[fold.held_out].mean() for fold in folds])
