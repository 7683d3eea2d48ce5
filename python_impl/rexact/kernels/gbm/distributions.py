"""Each loss function's initial value, working response, leaf values and deviance.

`memo` saves exponentials: it holds log(1 + exp F) for the Bernoulli, exp(-sF) for AdaBoost, and the
probabilities for the multinomial.
"""

import math

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints
from rexact.kernels.gbm.structures import (
    ADABOOST,
    BERNOULLI,
    GAUSSIAN,
    MULTINOMIAL,
    Data,
    Nodes,
    Settings,
    Workspace,
)
from rexact.kernels.intrinsics import signed
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.trees.lists import row_of


@inlined
def _memo(distribution: int, y: float, score: float) -> float:
    if distribution == BERNOULLI:
        return math.log(1 + math.exp(score))
    return math.exp(-(2 * y - 1) * score)


@kernel
def start(
    distribution: int, y: Doubles, weights: Doubles, training: int, scores: Doubles2D, memo: Doubles2D
) -> float:
    """Set every score to the initial value, and give that."""
    total = weight = zeros = 0.0
    for row in range(training):
        total += weights[row] * y[row]
        weight += weights[row]
        zeros += weights[row] * (y[row] == 0)
    initial = 0.0 if distribution == MULTINOMIAL else total / weight
    if distribution == BERNOULLI:
        initial = np.log(total / (weight - total))
    elif distribution == ADABOOST:
        initial = 0.5 * np.log(total / zeros)
    by_class = _memo(distribution, 0.0, initial), _memo(distribution, 1.0, initial)
    for label in range(len(scores)):
        for row in range(len(y)):
            scores[label, row], memo[label, row] = initial, by_class[1] if y[row] else by_class[0]
    return initial


@inlined
def _softmax_divisor(total: float) -> float:
    return total if total > 0 else 1e-8


@step
def fix_probabilities(weights: Doubles, scores: Doubles2D, memo: Doubles2D) -> None:
    for row in range(len(weights)):
        total = 0.0
        for label in range(len(scores)):
            memo[label, row] = weights[row] * math.exp(scores[label, row])
            total += memo[label, row]
        for label in range(len(scores)):
            memo[label, row] /= _softmax_divisor(total)


@step
def fill_residuals(
    distribution: int, label: int, bag: Ints, y: Doubles, scores: Doubles, memo: Doubles, residuals: Doubles
) -> None:
    for entry in bag:
        row = row_of(entry)
        if distribution == GAUSSIAN:
            residuals[row] = y[row] - scores[row]
        elif distribution == BERNOULLI:
            residuals[row] = y[row] - 1 / (1 + math.exp(-scores[row]))
        elif distribution == ADABOOST:
            residuals[row] = -(2 * y[row] - 1) * memo[row]  # R has this sign, which reverses a factor's order
        else:
            residuals[row] = (y[row] == label) - memo[row]


@step
def fit_leaves(
    nodes: Nodes, bag: Ints, places: Ints, data: Data, settings: Settings, work: Workspace
) -> None:
    """The mean working response, or else one Newton step."""
    distribution, sums = settings.distribution, work.leaf_sums
    for place in range(len(nodes)):
        nodes[place].value = nodes[place].total / nodes[place].weight
        sums[place, 0] = sums[place, 1] = 0.0
    if distribution == GAUSSIAN:
        return
    for entry in bag:
        row = row_of(entry)
        residual, weight, y = work.residuals[row], data.weights[row], data.y[row]
        if distribution == BERNOULLI:
            slope, curvature = weight * residual, weight * (y - residual) * (1 - y + residual)
        elif distribution == ADABOOST:
            slope, curvature = weight * (2 * y - 1) * work.memo[0, row], weight * work.memo[0, row]
        else:
            slope, curvature = weight * residual, weight * abs(residual) * (1 - abs(residual))
        sums[row_of(places[row]), 0] += slope
        sums[row_of(places[row]), 1] += curvature
    for place in range(len(nodes)):
        if distribution != MULTINOMIAL:
            nodes[place].value = sums[place, 0] / sums[place, 1] if sums[place, 1] else 0.0
        elif nodes[place].count >= settings.least:
            nodes[place].value = sums[place, 0] / _softmax_divisor(sums[place, 1])


@step
def add_tree(nodes: Nodes, shrinkage: float, places: Ints, scores: Doubles) -> None:
    for row in range(len(scores)):
        scores[row] += shrinkage * nodes[row_of(places[row])].value


@step
def advance(
    nodes: Nodes, first: int, last: int, data: Data, settings: Settings, work: Workspace, scores: Doubles
) -> tuple[float, float]:
    """Add the tree to these rows' scores. Gives their deviance, and their improvement out of the bag."""
    kind, shrinkage, places, memo = settings.distribution, settings.shrinkage, work.places[0], work.memo[0]
    deviance = weights = gain = unbagged = 0.0
    for position in range(first, last):
        row = row_of(position)
        y, weight, value, before = (
            data.y[row],
            data.weights[row],
            nodes[row_of(places[row])].value,
            scores[row],
        )
        score = scores[row] = before + shrinkage * value
        out = weight * (1 - signed(work.bagged[row]))  # adding zeros costs less than a branch on the bag
        weights, unbagged = weights + weight, unbagged + out
        if kind == GAUSSIAN:
            deviance += weight * (y - score) * (y - score)
            gain += out * shrinkage * value * (2 * (y - before) - shrinkage * value)
            continue
        old, new = memo[row], work.next_memo[row]
        memo[row] = new
        if kind == BERNOULLI:
            deviance += weight * (y * score - new)
            gain += y * out * shrinkage * value
        else:
            deviance += weight * new
        if math.isfinite(old - new) or not work.bagged[row]:
            gain += out * (old - new)
    return (-2 if kind == BERNOULLI else 1) * deviance / weights, gain / unbagged


@step
def fill_memo(
    nodes: Nodes, y: Doubles, settings: Settings, places: Ints, scores: Doubles, memo: Doubles
) -> None:
    """For the scores that the tree will give. In loops of their own, the calls of exp and log overlap."""
    for row in range(len(y)):
        score = scores[row] + settings.shrinkage * nodes[row_of(places[row])].value
        memo[row] = score if settings.distribution == BERNOULLI else -(2 * y[row] - 1) * score
    for row in range(len(y)):
        memo[row] = math.exp(memo[row])
    if settings.distribution == BERNOULLI:
        for row in range(len(y)):
            memo[row] = math.log(1 + memo[row])


@step
def multinomial_deviance(first: int, last: int, data: Data, memo: Doubles2D) -> float:
    """Of the probabilities at the start of the iteration, so it lags by one."""
    deviance = 0.0
    for label in range(len(memo)):
        loss = weights = 0.0
        for row in range(first, last):
            weights += data.weights[row]
            if data.y[row] == label or not memo[label, row] > 0:
                loss += -data.weights[row] * (data.y[row] == label) * np.log(memo[label, row])
        deviance += loss / weights
    return deviance


@step
def multinomial_gain(
    trees: Nodes, data: Data, shrinkage: float, work: Workspace, scores: Doubles2D, odds: Doubles
) -> float:
    """The improvement out of the bag. R counts the step of every class but the last twice."""
    gain = weights = 0.0
    for row in range(len(work.residuals)):
        if work.bagged[row]:
            continue
        total = 0.0
        for label in range(len(scores)):
            change = shrinkage * trees[label, work.places[label, row]].value
            odds[label] = data.weights[row] * math.exp(scores[label, row] + change)
            total += odds[label]
        for label in range(len(scores)):
            before, after = work.memo[label, row], odds[label] / _softmax_divisor(total)
            if data.y[row] == label or not (before > 0 and after > 0):
                gain += data.weights[row] * (data.y[row] == label) * (np.log(after) - np.log(before))
        weights += data.weights[row]
    return gain / weights
