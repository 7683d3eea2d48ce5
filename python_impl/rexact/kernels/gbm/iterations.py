"""The iterations of boosting."""

from typing import Any

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Words
from rexact.kernels.gbm import distributions
from rexact.kernels.gbm.growth import grow, settle
from rexact.kernels.gbm.structures import (
    ADABOOST,
    GAUSSIAN,
    MULTINOMIAL,
    Data,
    Ensemble,
    Nodes,
    Search,
    Settings,
    Workspace,
)
from rexact.kernels.generator import uniform
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.trees.lists import Sides, counting_sort, move_missing_last


@kernel
def sort_lists(columns: Ints, distinct: Ints, data: Data, starts: Ints, scratch: Ints) -> None:
    """Stably, by the ranks that `data.codes` holds for these predictors."""
    for slot in range(len(columns)):
        column, entries = columns[slot], data.lists[slot]
        counting_sort(data.codes[column, : len(entries)], starts[: distinct[column] + 1], entries)
        move_missing_last(entries, data.x[column], scratch)


@step
def _draw_bag(state: Words, size: int, bagged: Sides, bag: Ints) -> None:
    """Knuth's selection sampling, with a draw for every row even once the bag is full."""
    taken = 0
    for row in range(len(bagged)):
        # For a whole number k, a product is below k just when its whole part is. That keeps the chain short.
        is_taken = int(uniform(state) * (len(bagged) - row)) < size - taken
        bagged[row], bag[np.uint64(taken)] = is_taken, row
        taken += is_taken


@inlined
def _finish_class(
    trees: Nodes,
    label: int,
    data: Data,
    settings: Settings,
    work: Workspace,
    scores: Doubles2D,
    measures: Doubles,
) -> None:
    """Add a class's tree to its scores, and after the last class take the iteration's three measures."""
    kind, nodes, places = settings.distribution, trees[label], work.places[label]
    first: Any = np.int64(0)  # numba would compile its callees again for a literal 0
    training, rows = len(work.residuals), len(data.y)
    if kind != MULTINOMIAL and (settings.has_curves or kind == ADABOOST):
        if kind != GAUSSIAN:
            distributions.fill_memo(nodes, data.y, settings, places, scores[0], work.next_memo)
        measures[0], measures[2] = distributions.advance(
            nodes, first, training, data, settings, work, scores[0]
        )
        measures[1] = distributions.advance(nodes, training, rows, data, settings, work, scores[0])[0]
        return
    if settings.has_curves and label == len(scores) - 1:
        measures[0] = distributions.multinomial_deviance(first, training, data, work.memo)
        measures[1] = distributions.multinomial_deviance(training, rows, data, work.memo)
        measures[2] = distributions.multinomial_gain(
            trees, data, settings.shrinkage, work, scores, work.next_memo
        )
    distributions.add_tree(nodes, settings.shrinkage, places, scores[label])


@kernel
def boost(
    first: int,
    last: int,
    subsets_used: int,
    state: Words,
    data: Data,
    settings: Settings,
    search: Search,
    work: Workspace,
    ensemble: Ensemble,
    scores: Doubles2D,
    curves: Doubles2D,
) -> int:
    """Run these iterations, and give the new number of subsets in use.

    A row of `curves` gets the training and validation deviances, and the improvement out of the bag.
    """
    classes, bagged = len(scores), work.bagged[: len(work.residuals)]
    kind, bag = settings.distribution, work.bag[: settings.bag_size]
    for i in range(first, last):
        _draw_bag(state, settings.bag_size, bagged, work.bag)
        trees = ensemble.trees[i * classes : (i + 1) * classes]
        if kind == MULTINOMIAL:
            distributions.fix_probabilities(data.weights, scores, work.memo)
        for label in range(classes):
            nodes, places = trees[label], work.places[label]
            distributions.fill_residuals(
                kind, label, bag, data.y, scores[label], work.memo[label], work.residuals
            )
            subsets_used = grow(nodes, ensemble.subsets, subsets_used, places, data, settings, search, work)
            distributions.fit_leaves(nodes, bag, places, data, settings, work)
            settle(nodes, settings.least)
            _finish_class(trees, label, data, settings, work, scores, curves[i])
    return subsets_used
