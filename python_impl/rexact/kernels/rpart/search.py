"""A node's primary split and its competitors."""

import math
from typing import Any

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.jit import inlined, step
from rexact.kernels.rpart import anova, impurity
from rexact.kernels.rpart.ranking import enter
from rexact.kernels.rpart.structures import Criterion, Data, Limits, Tally, Workspace
from rexact.kernels.trees.bounds import (
    cell_of,
    cut_bound,
    most_promising,
    raised_floor,
    rounding_of,
    subset_bound,
    totals,
    whole_window,
)
from rexact.kernels.trees.lists import midpoint, present, row_of, select

# R takes an improvement below this share of the largest so far for rounding error.
NEGLIGIBLE = 1e-10


@inlined
def _class_masses(
    entries: Ints, is_whole: bool, by_class: Doubles, data: Data, criterion: Criterion, masses: Doubles
) -> float:
    mass = 0.0
    for i in range(len(masses)):
        masses[i] = by_class[i] * criterion.altered_priors[i] if is_whole else 0.0
    for i in range(0 if is_whole else len(entries)):
        masses[row_of(data.classes[row_of(entries[i])])] += cell_of(data.cells, entries[i])[1]
    for i in range(len(masses)):
        mass += masses[i]
    return mass


@inlined
def _bound(
    node: Any,
    by_class: Doubles,
    column: int,
    floor: float,
    data: Data,
    criterion: Criterion,
    least: int,
    work: Workspace,
    tally: Tally,
) -> float:
    """Also narrows the predictor's window, where it can."""
    entries, levels = present(work.lists[column, node.start : node.start + node.size]), data.levels[column]
    if len(entries) < 2 * least:
        return 0.0
    is_whole = len(entries) == node.size
    if len(by_class):
        mass = _class_masses(entries, is_whole, by_class, data, criterion, tally.right)
        # The Gini index of two classes is twice the variance of an indicator.
        sums, scale = (tally.right[1], mass), 2.0
    else:
        sums = (node.value * node.weight, node.weight) if is_whole else totals(entries, data.cells)
        scale = 1 / node.risk
    rounding = rounding_of(len(entries), sums[1], data.largest_response)
    if len(by_class) > 2 or criterion.information:
        if levels:
            return math.inf
        return impurity.impurity_bound(
            entries, data.classes, data.cells, criterion.information, least, rounding, tally
        )
    if levels:
        return scale * subset_bound(entries, data.cells, sums, rounding, tally.sums[: 2 * levels])
    bound, window = cut_bound(entries, data.cells, sums, least, rounding, floor / scale, len(by_class) > 0)
    work.windows[column, 0], work.windows[column, 1] = window
    return scale * bound


@inlined
def _try_predictor(
    node: Any, column: int, data: Data, criterion: Criterion, least: int, work: Workspace, tally: Tally
) -> None:
    """Fill the predictor's candidate, in R's own arithmetic."""
    split, is_regression = work.candidates[column], len(data.classes) == 0
    entries = present(work.lists[column, node.start : node.start + node.size])
    if len(data.weighted):
        entries = work.scratch[: select(entries, data.weighted, work.scratch)]
    if len(entries) < 2 * least:
        return
    if data.levels[column]:
        sides = work.directions[split.directions : split.directions + data.levels[column]]
        if is_regression:
            fall = anova.best_subset(entries, data.y, data.weights, data.cells, least, tally, sides)
        else:
            fall = impurity.best_subset(entries, data.classes, data.weights, criterion, least, tally, sides)
    else:
        window = work.windows[column, 0], work.windows[column, 1]
        if len(data.weighted) or window[0] < 0:
            window = whole_window(len(entries), least)
        if is_regression:
            fall, cut, side = anova.best_cut(entries, data.y, data.weights, data.cells, window)
        else:
            fall, cut, side = impurity.best_cut(entries, data.classes, data.weights, criterion, window, tally)
        split.low_side, split.threshold = side, midpoint(data.x[column], entries, cut)
    split.improve = fall / node.risk if is_regression else fall
    split.count, split.adjusted = len(entries), 0.0


@step
def rank_primaries(
    node: Any,
    by_class: Doubles,
    data: Data,
    criterion: Criterion,
    limits: Limits,
    work: Workspace,
    tally: Tally,
) -> int:
    """Fill `work.ranking` with the best predictors, and count them."""
    candidates, bounds, largest = work.candidates, work.bounds, work.largest_improvement
    ranking = work.ranking[: limits.maxcompete + 1]
    floor = 0.0
    for column in range(len(bounds)):
        candidates[column].improve, bounds[column], work.windows[column, 0] = 0.0, math.inf, -1
        if limits.screens:
            bound = _bound(node, by_class, column, floor, data, criterion, limits.minbucket, work, tally)
            bounds[column] = bound if bound >= 0 else math.inf
            if len(ranking) == 1 and not data.levels[column] and len(by_class) <= 2:
                floor = raised_floor(floor, bound)

    size = 0
    for _ in range(len(bounds)):
        column = most_promising(bounds)
        if size == len(ranking):
            last, first = candidates[ranking[-1]].improve, candidates[ranking[0]].improve
            if bounds[column] < last and last > NEGLIGIBLE * max(largest[0], first):
                break
        bounds[column] = -1.0
        _try_predictor(node, column, data, criterion, limits.minbucket, work, tally)
        if candidates[column].improve > 0:
            size = enter(ranking, size, column, candidates)

    # That ranking only told when to stop. Ties and what counts as negligible depend on the predictors' order.
    size = 0
    for column in range(len(bounds)):
        split = candidates[column]
        if split.improve > largest[0]:
            largest[0] = split.improve
        if split.improve > NEGLIGIBLE * largest[0]:
            split.improve /= data.costs[column]
            size = enter(ranking, size, column, candidates)
    return size
