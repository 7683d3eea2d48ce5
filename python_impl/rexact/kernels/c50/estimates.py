"""Pessimistic estimates of error, which decide local pruning."""

import math

from rexact.kernels.arrays import Doubles
from rexact.kernels.c50.entropy import clear, exact_sum, heaviest, inlined, single, single_sum
from rexact.kernels.c50.layout import MIN_BRANCH_WEIGHT, Pruning, Record, Rules, Tree
from rexact.kernels.jit import step


@inlined
def _normal_surcharge(weight: float, error: float, z_squared: float) -> float:
    corrected = error + 0.5
    if corrected >= weight:
        return single(0.67 * single(weight - error))
    spread = math.sqrt(z_squared * (corrected * (1 - corrected / weight) + z_squared / 4))
    rate = single((corrected + z_squared / 2 + spread) / single(weight + z_squared))
    return single(single(weight * rate) - error)


@step(_nrt=False)
def _pessimistic(weight: float, error: float, rules: Rules) -> float:
    if error >= 1e-6 and not (weight > 1 and error < 0.9999):
        return single(error + _normal_surcharge(weight, error, rules.z_squared))
    surcharge = single(weight * (1 - math.exp(rules.log_confidence / weight)))
    if error >= 1e-6:
        step_to_one = single(_normal_surcharge(weight, 1.0, rules.z_squared) - surcharge)
        surcharge = single(surcharge + single(error * step_to_one))
    return single(error + surcharge)


@inlined
def _estimate(totals: Doubles, weight: float, rules: Rules) -> float:
    return _pessimistic(weight, single(weight - totals[heaviest(totals)]), rules)


@inlined
def leaf_estimate(totals: Doubles, rules: Rules) -> float:
    return _estimate(totals, single_sum(totals), rules)


@step(_nrt=False)
def branches_estimate(tree: Tree, pruning: Pruning, node: Record, rules: Rules) -> float:
    """The estimate of a test, in which small branches count as one leaf. Marked ones are on trial."""
    estimate = pooled = 0.0
    pool = pruning.pool
    clear(pool)
    for index in range(node.first_child, node.first_child + node.branches):
        child = tree.nodes[index]
        totals = pruning.trial[index] if child.marked else pruning.reaching[index]
        weight = single(exact_sum(totals))
        if weight >= rules.min_cases:
            estimate = single(estimate + (pruning.trial_errors[index] if child.marked else child.error))
        elif weight >= MIN_BRANCH_WEIGHT:
            pooled = single(pooled + weight)
            for label in range(len(pool)):
                pool[label] = single(pool[label] + totals[label])
    return single(estimate + _estimate(pool, pooled, rules)) if pooled else estimate
