"""The constants of a classification, and what a node predicts and risks."""

from typing import Any

from rexact.kernels.arrays import Doubles, Ints, Ints32
from rexact.kernels.extended import add, narrow, widen
from rexact.kernels.jit import kernel, step
from rexact.kernels.rpart.structures import Criterion
from rexact.kernels.sums import total
from rexact.kernels.trees.lists import NEITHER, row_of, weight_on


@step
def tally_classes(
    entries: Ints, classes: Ints32, weights: Doubles, scales: Doubles, by_class: Doubles
) -> tuple[float, float]:
    """Fill each class's weight. Gives the rows' weight, and the same with each row scaled by its class's."""
    for i in range(len(by_class)):
        by_class[i] = 0.0
    whole = scaled = first = second = 0.0
    for i in range(len(entries)):
        label, weight = row_of(classes[row_of(entries[i])]), weights[row_of(entries[i])]
        whole, scaled = whole + weight, scaled + weight * scales[label]
        if len(by_class) == 2:  # sums in memory would wait for each other
            one, other = weight_on(label, weight)
            first, second = first + one, second + other
        else:
            by_class[label] += weight
    if len(by_class) == 2:
        by_class[0], by_class[1] = first, second
    return whole, scaled


@step
def _long_class_weights(classes: Ints32, weights: Doubles, by_class: Doubles) -> None:
    """As R's `sum` gives them. Two are summed at once, since each addition must wait for the last."""
    for label in range(0, len(by_class), 2):
        first = second = widen(0.0)
        for row in range(len(weights)):
            one, other = weight_on(min(row_of(classes[row] - label), NEITHER), weights[row])
            first, second = add(first, widen(one)), add(second, widen(other))
        by_class[label] = narrow(first)
        if label + 1 < len(by_class):
            by_class[label + 1] = narrow(second)


@kernel
def weigh_classes(
    rows: Ints,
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
    _long_class_weights(classes, weights, class_totals)
    # R sums the classes again, in double.
    whole, all_losses = tally_classes(rows, classes, weights, class_totals, priors)[0], 0.0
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
    node.weight, node.prior_weight = tally_classes(entries, classes, weights, criterion.priors, by_class)
    for said in range(len(by_class)):
        risk = 0.0
        for true in range(len(by_class)):
            risk += by_class[true] * criterion.loss[true, said] * criterion.priors[true]
        if said == 0 or risk < node.risk:
            node.value, node.risk = said, risk
