"""The constants of a classification, and what a node predicts and risks."""

from typing import Any

from rexact.kernels.arrays import Doubles, Ints, Ints32
from rexact.kernels.jit import kernel, step
from rexact.kernels.rpart.structures import Criterion
from rexact.kernels.sums import total
from rexact.kernels.trees.lists import row_of


@step
def _long_class_weight(classes: Ints32, weights: Doubles, wanted: int, scratch: Doubles) -> float:
    count = 0
    for row in range(len(weights)):
        scratch[row_of(count)] = weights[row]
        count += classes[row] == wanted
    return total(scratch[:count])


@kernel
def weigh_classes(
    classes: Ints32,
    weights: Doubles,
    has_prior: bool,
    prior: Doubles,
    class_totals: Doubles,
    criterion: Criterion,
    cells: Doubles,
) -> None:
    """Fill the class totals, the prior unless it was given, the criterion's two priors and the cells."""
    loss, priors, altered, _ = criterion
    whole = all_losses = 0.0
    for i in range(len(prior)):
        class_totals[i], priors[i] = _long_class_weight(classes, weights, i, cells), 0.0
    for row in range(len(weights)):  # R sums these again, in double
        whole += weights[row]
        priors[row_of(classes[row])] += weights[row]
    for i in range(len(prior)):
        if not has_prior:
            prior[i] = class_totals[i] / total(class_totals)
        altered[i] = 0.0
        for j in range(len(prior)):
            altered[i] += loss[i, j] * prior[i]
            all_losses += loss[i, j] * prior[i]
    for i in range(len(prior)):
        share = priors[i] / whole
        priors[i] = prior[i] / share if share > 0 else prior[i]
        if share > 0:
            altered[i] /= all_losses * share
    for row in range(len(weights)):
        mass = altered[row_of(classes[row])] * weights[row]
        cells[2 * row], cells[2 * row + 1] = mass * classes[row], mass


@step
def evaluate_mean(node: Any, entries: Ints, y: Doubles, weights: Doubles) -> None:
    product = weight = risk = 0.0
    for i in range(len(entries)):
        row = row_of(entries[i])
        product += y[row] * weights[row]
        weight += weights[row]
    mean = product / weight
    for i in range(len(entries)):
        row = row_of(entries[i])
        risk += (y[row] - mean) * (y[row] - mean) * weights[row]
    node.weight, node.value, node.risk = weight, mean, risk


@step
def evaluate_classes(
    node: Any, entries: Ints, classes: Ints32, weights: Doubles, criterion: Criterion, by_class: Doubles
) -> None:
    for i in range(len(by_class)):
        by_class[i] = 0.0
    weight = prior_weight = 0.0
    for i in range(len(entries)):
        row = row_of(entries[i])
        by_class[row_of(classes[row])] += weights[row]
        weight += weights[row]
        prior_weight += weights[row] * criterion.priors[row_of(classes[row])]
    node.weight, node.prior_weight = weight, prior_weight
    for said in range(len(by_class)):
        risk = 0.0
        for true in range(len(by_class)):
            risk += by_class[true] * criterion.loss[true, said] * criterion.priors[true]
        if said == 0 or risk < node.risk:
            node.value, node.risk = said, risk
