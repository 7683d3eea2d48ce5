"""libsvm's probability models.

A pair of classes gets Platt's sigmoid. Pairs are coupled by the second method of Wu, Lin and Weng (2004),
which stops early, so its rules are part of the result.
"""

import math

import numpy as np

from rexact.draws import runif
from rexact.kernels.arrays import Doubles
from rexact.kernels.svm.folds import FOLDS, PairFolds, deal_folds, decide_held_out
from rexact.kernels.svm.pairs import Classes
from rexact.kernels.svm.sigmoid import fit_sigmoids
from rexact.models.svm.classes import class_costs, classes_of, pairs_among, pairs_per_job, separate
from rexact.models.svm.inputs import Inputs
from rexact.models.svm.options import Options
from rexact.models.svm.validation import draw_folds, held_out_predictions
from rexact.parallel import run_all
from rexact.stream import Rng

_LEAST_PROBABILITY = 1e-7


def laplace_scale(inputs: Inputs, options: Options, rng: Rng | None) -> float:
    """The mean absolute held-out residual, without those beyond five standard deviations."""
    predicted = held_out_predictions(inputs, options, draw_folds(len(inputs.x), FOLDS, rng))
    sizes = np.abs(inputs.response.values - predicted)
    return float(sizes[sizes <= 5 * math.sqrt(2) * sizes.mean()].mean())


def sigmoids(inputs: Inputs, options: Options, rng: Rng | None) -> Doubles:
    """A row (A, B) for each pair of classes."""
    classes, _ = classes_of(inputs.x, inputs.response.codes, class_costs(inputs.response, options))
    folds = _draw_pair_folds(classes, rng)
    lines = np.empty((len(folds.limits), 2))
    if len(lines):
        fit_sigmoids(_held_out_decisions(folds, options), folds.limits, lines)
    return lines


def skip_draws(inputs: Inputs, rng: Rng | None) -> None:
    """Draw what a probability model of these rows would draw."""
    copies = 1 if inputs.response.is_numeric else len(np.unique(inputs.response.values)) - 1
    runif(copies * len(inputs.x), rng=rng)


def _draw_pair_folds(classes: Classes, rng: Rng | None) -> PairFolds:
    pairs, size = pairs_among(len(classes.starts) - 1), classes.coefs.size
    members, starts = np.empty((FOLDS - 1) * size, np.int64), np.empty(2 * FOLDS * len(pairs) + 1, np.int64)
    training = Classes(classes.x, classes.costs, members, starts, np.empty((len(members), 1)))
    rows, shuffled = np.empty((2, size), np.int64)
    folds = PairFolds(rows, np.empty((len(pairs), 3), np.int64), shuffled, training)
    deal_folds(classes, pairs, runif(size, rng=rng), folds)
    return folds


def _held_out_decisions(folds: PairFolds, options: Options) -> Doubles:
    problems, decisions = np.arange(FOLDS * len(folds.limits)), np.empty(len(folds.rows))
    rho = separate(folds.training, np.arange(2 * len(problems)).reshape(-1, 2), options)
    function = options.kernel_function(folds.training.x.shape[1])
    per_job = pairs_per_job(int(np.diff(folds.training.starts).max()))

    def fill(start: int) -> None:
        decide_held_out(function, folds, rho, problems[start : start + per_job], decisions)

    run_all(fill, range(0, len(problems), per_job))
    return decisions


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
