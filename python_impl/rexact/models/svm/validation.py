"""Cross-validation inside a fit: e1071's `cross`, and the folds from which a regression learns its noise."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rexact.draws import runif
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.svm.folds import predict_held_out, shuffle
from rexact.kernels.svm.workspace import ONE_CLASSIFICATION
from rexact.models.svm.options import REGRESSIONS
from rexact.models.svm.problems import Task
from rexact.progress import progress_bar
from rexact.stream import Rng

# Coefficients held at once, for all the folds that are solved together.
_BATCH_SIZE = 2**22


class Partition(NamedTuple):
    """Fold k holds out `order[limits[k] : limits[k + 1]]`."""

    order: Ints
    limits: Ints

    def training_rows(self) -> Iterator[Ints]:
        for start, stop in itertools.pairwise(self.limits.tolist()):
            yield np.concatenate((self.order[:start], self.order[stop:]))

    def means(self, values: Doubles) -> Doubles:
        means: Doubles = np.add.reduceat(values[self.order], self.limits[:-1]) / np.diff(self.limits)
        return means


def draw_partition(rows: int, count: int, rng: Rng | None) -> Partition:
    order, count = np.arange(rows), min(count, rows)
    shuffle(order, runif(rows, rng=rng))
    return Partition(order, np.arange(count + 1) * rows // count)


def held_out_predictions(task: Task, partition: Partition) -> Doubles:
    """Levels or decision values. A fold may have one class, or no support vectors: libsvm still predicts."""
    (order, limits), x = partition, task.cases.x
    columns = int(task.cases.y.max()) + 1 if task.classifies else 1
    predicted, size = np.empty(len(x)), 1 + _BATCH_SIZE // (len(x) * columns)
    with progress_bar("svm" if size < len(limits) - 1 else "", len(limits) - 1) as advance:
        for start in range(0, len(limits) - 1, size):
            some = limits[start : start + size + 1]
            predict_held_out(
                task.kernel, x, task.solved(order, some), task.classifies, order, some, predicted
            )
            advance(len(some) - 1)
    return predicted


def cross_scores(task: Task, partition: Partition, unit: float) -> dict[str, Doubles | float]:
    """e1071's scores by name. `unit` is the scale of the response."""
    truth, predicted = task.cases.y, held_out_predictions(task, partition)
    if task.settings.task not in REGRESSIONS:
        is_right = predicted > 0 if task.settings.task == ONE_CLASSIFICATION else predicted == truth
        right = np.where(is_right, 100.0, 0.0)
        return {"accuracies": partition.means(right), "tot_accuracy": float(right.mean())}
    squares = np.square((predicted - truth) * unit)
    predicted, truth = predicted - predicted.mean(), truth - truth.mean()
    with np.errstate(invalid="ignore", divide="ignore"):
        squared_correlation = float((predicted @ truth) ** 2 / ((predicted @ predicted) * (truth @ truth)))
    return {
        "mse": partition.means(squares),
        "tot_mse": float(squares.mean()),
        "scorrcoeff": squared_correlation,
    }
