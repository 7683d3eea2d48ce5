"""libsvm's probability models.

A pair of classes gets Platt's sigmoid, fitted as in Lin, Lin and Weng (2007). Pairs are coupled by the second
method of Wu, Lin and Weng (2004). Both iterations stop early, so their rules are part of the result.
"""

import itertools
import math

import numpy as np

from rexact.draws import runif
from rexact.kernels.arrays import Doubles, Flags, Ints
from rexact.models.svm.classes import class_costs
from rexact.models.svm.inputs import Inputs
from rexact.models.svm.options import Options
from rexact.models.svm.validation import Fold, draw_folds, held_out_predictions, held_out_values
from rexact.stream import Rng

_FOLDS = 5
_LEAST_PROBABILITY = 1e-7


def laplace_scale(inputs: Inputs, options: Options, rng: Rng | None) -> float:
    """The mean absolute held-out residual, without those beyond five standard deviations."""
    predicted = held_out_predictions(inputs, options, draw_folds(len(inputs.x), _FOLDS, rng))
    sizes = np.abs(inputs.response.values - predicted)
    return float(sizes[sizes <= 5 * math.sqrt(2) * sizes.mean()].mean())


def sigmoids(inputs: Inputs, labels: Ints, options: Options, rng: Rng | None) -> Doubles:
    """A row (A, B) for each pair of classes."""
    codes, costs = inputs.response.codes, class_costs(inputs.response, options)
    found = []
    for first, second in itertools.combinations(labels, 2):
        rows = np.concatenate((np.flatnonzero(codes == first), np.flatnonzero(codes == second)))
        is_first = codes[rows] == first
        decisions = _held_out_decisions(inputs.x[rows], is_first, costs[codes[rows]], options, rng)
        found.append(_fit_sigmoid(decisions, is_first))
    return np.reshape(found, (-1, 2))


def skip_draws(inputs: Inputs, rng: Rng | None) -> None:
    """Draw what a probability model of these rows would draw."""
    copies = 1 if inputs.response.is_numeric else len(np.unique(inputs.response.values)) - 1
    runif(copies * len(inputs.x), rng=rng)


def _held_out_decisions(
    x: Doubles, is_first: Flags, costs: Doubles, options: Options, rng: Rng | None
) -> Doubles:
    def decide(fold: Fold) -> Doubles:
        sides = is_first[fold.training]
        if sides.all() or not sides.any():
            return np.full(len(fold.held_out), 1.0 if sides[0] else -1.0)
        machine = options.solver(x[fold.training]).classify(sides, costs[fold.training])
        return machine.decision_values(x[fold.held_out])[:, 0]

    return held_out_values(decide, draw_folds(len(x), _FOLDS, rng))


def _first_class_chance(logits: Doubles) -> Doubles:
    """1 / (1 + exp(logits)), without overflow."""
    small = np.exp(-np.abs(logits))
    chances: Doubles = np.where(logits >= 0, small, 1.0) / (1 + small)
    return chances


def _fit_sigmoid(decisions: Doubles, is_first: Flags) -> Doubles:
    """Newton's method with backtracking, on targets pulled in from 0 and 1."""
    firsts, seconds = np.count_nonzero(is_first), np.count_nonzero(~is_first)
    targets = np.where(is_first, (firsts + 1) / (firsts + 2), 1 / (seconds + 2))
    design = np.column_stack((decisions, np.ones(len(decisions))))

    def loss(line: Doubles) -> float:
        logits = design @ line
        return float((targets * logits + np.logaddexp(0, -logits)).sum())

    line = np.array([0, math.log((seconds + 1) / (firsts + 1))])
    for _ in range(100):
        chances = _first_class_chance(design @ line)
        gradient = (targets - chances) @ design
        if np.abs(gradient).max() < 1e-5:
            break
        hessian = (design.T * (chances * (1 - chances))) @ design + 1e-12 * np.eye(2)
        (a, b), (_, c) = hessian
        direction = np.array([[-c, b], [b, -a]]) @ gradient / (a * c - b * b)
        length, before = 1.0, loss(line)
        while not loss(line + length * direction) < before + 1e-4 * length * (gradient @ direction):
            length /= 2
            if length < 1e-10:
                return line
        line = line + length * direction
    return line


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
