"""libsvm's probability models.

A pair of classes gets Platt's sigmoid. Pairs are coupled by the second method of Wu, Lin and Weng (2004),
which stops early, so its rules are part of the result.
"""

import math

import numpy as np

from rexact.draws import runif
from rexact.kernels.arrays import Doubles
from rexact.kernels.svm.pair_folds import FOLDS, deal_pair_folds, decide_held_out
from rexact.kernels.svm.pairs import Problems
from rexact.kernels.svm.sigmoid import fit_sigmoids
from rexact.models.svm.problems import Task, jobs_of
from rexact.models.svm.validation import draw_partition, held_out_predictions
from rexact.parallel import run_all
from rexact.stream import Rng

_LEAST_PROBABILITY = 1e-7


def laplace_scale(task: Task, rng: Rng | None) -> float:
    """The mean absolute held-out residual, without those beyond five standard deviations."""
    y = task.cases.y
    sizes = np.abs(y - held_out_predictions(task, draw_partition(len(y), FOLDS, rng)))
    return float(sizes[sizes <= 5 * math.sqrt(2) * sizes.mean()].mean())


def sigmoids(task: Task, whole: Problems, rng: Rng | None) -> Doubles:
    """A row (A, B) for each pair of classes."""
    folds = deal_pair_folds(whole, runif(whole.coefs.size, rng=rng))
    task.solve(folds.training.problems)
    decisions, lines = np.empty(len(folds.rows)), np.empty((len(folds.limits), 2))

    def fill(some: range) -> None:
        decide_held_out(task.kernel, task.cases.x, folds, some.start, some.stop, decisions)

    run_all(fill, jobs_of(folds.training.problems))
    fit_sigmoids(decisions, folds.limits, lines)
    return lines


def skip_draws(y: Doubles, classifies: bool, rng: Rng | None) -> None:
    """Draw what a probability model of these rows would draw."""
    runif((len(np.unique(y)) - 1 if classifies else 1) * len(y), rng=rng)


def _first_class_chance(logits: Doubles) -> Doubles:
    """1 / (1 + exp(logits)), without overflow."""
    small = np.exp(-np.abs(logits))
    chances: Doubles = np.where(logits >= 0, small, 1.0) / (1 + small)
    return chances


def class_probabilities(decisions: Doubles, lines: Doubles, classes: int) -> Doubles:
    """A column for each class, in libsvm's order."""
    chances = _first_class_chance(decisions * lines[:, 0] + lines[:, 1])
    chances = chances.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    if classes == 2:
        return np.hstack((chances, 1 - chances))
    wins = np.zeros((len(decisions), classes, classes))
    first, second = np.triu_indices(classes, 1)
    wins[:, first, second], wins[:, second, first] = chances, 1 - chances
    forms = -wins * wins.transpose(0, 2, 1)
    forms[:, range(classes), range(classes)] = np.square(wins).sum(axis=1)
    return _coupled(forms)


def _coupled(forms: Doubles) -> Doubles:
    """For each row's matrix Q, minimise p'Qp over probabilities p, one coordinate at a time."""
    count, classes, _ = forms.shape
    found, rows = np.full((count, classes), 1 / classes), np.arange(count)
    for _ in range(max(100, classes)):
        slopes = np.einsum("rij,rj->ri", forms, found[rows])
        values = (slopes * found[rows]).sum(axis=1)
        moving = np.abs(slopes - values[:, None]).max(axis=1) >= 0.005 / classes
        rows, forms = rows[moving], forms[moving]
        if len(rows) == 0:
            break
        p, slopes = found[rows], slopes[moving]
        for k in range(classes):
            change = ((slopes * p).sum(axis=1) - slopes[:, k]) / forms[:, k, k]
            p[:, k] += change
            p /= 1 + change[:, None]
            slopes = (slopes + change[:, None] * forms[:, k]) / (1 + change[:, None])
        found[rows] = p
    return found
