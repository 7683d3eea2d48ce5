"""The iterations of boosting."""

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Words
from rexact.kernels.gbm import distributions
from rexact.kernels.gbm.growth import grow, settle
from rexact.kernels.gbm.structures import MULTINOMIAL, Data, Ensemble, Nodes, Search, Settings, Workspace
from rexact.kernels.generator import uniform
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.trees.lists import Sides, counting_sort, move_missing_last, row_of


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
def _add_tree(nodes: Nodes, shrinkage: float, places: Ints, scores: Doubles) -> None:
    for row in range(len(scores)):
        scores[row] += shrinkage * nodes[row_of(places[row])].value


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

    `curves` gets the training deviance, the validation deviance and the improvement out of the bag.
    """
    classes, training, rows = len(scores), len(work.bagged), len(data.y)
    kind, bag = settings.distribution, work.bag[: settings.bag_size]
    for i in range(first, last):
        _draw_bag(state, settings.bag_size, work.bagged, work.bag)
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
            if kind == MULTINOMIAL:
                if label == classes - 1 and settings.has_curves:
                    curves[0, i] = distributions.multinomial_deviance(np.int64(0), training, data, work.memo)
                    curves[1, i] = distributions.multinomial_deviance(training, rows, data, work.memo)
                    curves[2, i] = distributions.multinomial_gain(
                        trees, data, settings.shrinkage, work, scores, search.keys
                    )
                _add_tree(nodes, settings.shrinkage, places, scores[label])
            else:
                curves[0, i], curves[2, i] = distributions.advance(
                    nodes, np.int64(0), training, data, settings, work, scores[0]
                )
                curves[1, i] = distributions.advance(nodes, training, rows, data, settings, work, scores[0])[
                    0
                ]
    return subsets_used
