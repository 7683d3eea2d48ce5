"""Pessimistic estimates of error, which decide local pruning."""

import math

from rexact.kernels.arrays import Doubles
from rexact.kernels.c50.entropy import clear, exact_sum, heaviest, single, single_sum
from rexact.kernels.c50.layout import MIN_BRANCH_WEIGHT, Pruning, Record, Settings, Tree
from rexact.kernels.jit import inlined, step


@inlined
def _normal_extra_errors(weight: float, error: float, z_squared: float) -> float:
    corrected = error + 0.5
    if corrected >= weight:
        return single(0.67 * single(weight - error))
    spread = math.sqrt(z_squared * (corrected * (1 - corrected / weight) + z_squared / 4))
    rate = single((corrected + z_squared / 2 + spread) / single(weight + z_squared))
    return single(single(weight * rate) - error)


@step
def _extra_errors(weight: float, error: float, settings: Settings) -> float:
    """How far the upper confidence limit lies above the errors that were seen."""
    if error >= 1e-6 and not (weight > 1 and error < 0.9999):
        return _normal_extra_errors(weight, error, settings.z_squared)
    extra = single(weight * (1 - math.exp(settings.log_confidence / weight)))
    if error >= 1e-6:
        step_to_one = single(_normal_extra_errors(weight, 1.0, settings.z_squared) - extra)
        extra = single(extra + single(error * step_to_one))
    return extra


@inlined
def _estimate(totals: Doubles, weight: float, settings: Settings) -> float:
    majority = heaviest(totals)
    error = single(weight - totals[majority])
    if not settings.reweights_classes:
        return single(error + _extra_errors(weight, error, settings))
    # The confidence limit is one on rows, so the weights of the classes are taken out and put back.
    own, other = settings.class_weights[majority], settings.class_weights[1 - majority]
    right, wrong = single(single(weight - error) / own), single(error / other)
    return single(error + single(other * _extra_errors(single(right + wrong), wrong, settings)))


@inlined
def leaf_estimate(totals: Doubles, settings: Settings) -> float:
    return _estimate(totals, single_sum(totals), settings)


@step
def branches_estimate(tree: Tree, pruning: Pruning, node: Record, settings: Settings) -> float:
    """The estimate of a test, in which small branches count as one leaf. Marked ones are on trial."""
    estimate = pooled = 0.0
    pool = pruning.pool
    clear(pool)
    for index in range(node.first_child, node.first_child + node.branches):
        child = tree.nodes[index]
        totals = pruning.trial[index] if child.marked else pruning.reaching[index]
        weight = pruning.divisions[index].weight if settings.fractional else single(exact_sum(totals))
        if weight >= settings.min_cases:
            estimate = single(estimate + (pruning.trial_errors[index] if child.marked else child.error))
        elif weight >= MIN_BRANCH_WEIGHT:
            pooled = single(pooled + weight)
            for label in range(len(pool)):
                pool[label] = single(pool[label] + totals[label])
    return single(estimate + _estimate(pool, pooled, settings)) if pooled else estimate
