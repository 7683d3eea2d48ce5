"""Cross-validation inside a fit: e1071's `cross`, and the folds from which libsvm learns probabilities."""

from typing import NamedTuple

import numpy as np

from rexact.draws import runif
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.svm.folds import shuffle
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
    shuffled = np.arange(rows)
    shuffle(shuffled, runif(rows, rng=rng))
    limits = [(fold * rows // count, (fold + 1) * rows // count) for fold in range(count)]
    return [Fold(np.concatenate((shuffled[:a], shuffled[b:])), shuffled[a:b]) for a, b in limits if a < b]


def held_out_predictions(inputs: Inputs, options: Options, folds: list[Fold]) -> Doubles:
    """A fold may train on one class, or find no support vectors: libsvm still predicts."""
    options, predicted = options._replace(fitted=False), np.empty(len(inputs.x))

    def fill(fold: Fold) -> None:
        trained = train(inputs.take(fold.training), options)
        predicted[fold.held_out] = trained.predict(inputs.x.take(fold.held_out, axis=0))

    if len(predicted) >= _ROWS_WORTH_THREADS:
        run_all(fill, folds)
    else:
        for fold in folds:
            fill(fold)
    return predicted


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
