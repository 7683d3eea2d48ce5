"""R's `gbm.fit`, on prepared data."""

import math

import numpy as np

from rexact import arithmetic
from rexact.errors import RexactError
from rexact.exact_paths import shortcuts_allowed
from rexact.kernels.arrays import Doubles
from rexact.kernels.gbm.distributions import start
from rexact.kernels.gbm.iterations import boost, sort_lists
from rexact.kernels.gbm.structures import NODE, Data, Ensemble, Search, Settings, Workspace
from rexact.models.gbm.levels import Renumbering, renumbered, renumbering
from rexact.models.gbm.model import Gbm
from rexact.models.gbm.training import DISTRIBUTIONS, Options, TrainingSet
from rexact.progress import progress_bar
from rexact.stream import Rng, stream_of

_CELLS_BETWEEN_INTERRUPTS = 5 * 10**7


def boost_trees(
    training: TrainingSet,
    options: Options,
    n_train: int | None = None,
    rng: Rng | None = None,
    has_curves: bool = True,
) -> Gbm:
    """The first `n_train` rows train, and the others validate. Without curves, the deviances may be NaN."""
    options, stream, classes = options.checked(), stream_of(rng), 1
    n_train = len(training.y) if n_train is None else n_train
    check_size(n_train, options)
    if training.distribution == "multinomial":
        training, classes = _with_each_class_in_front(training)
    # R's own NA is a signalling NaN, which fmin and fmax do not skip.
    quiet = np.where(np.isnan(training.predictors.x), np.nan, training.predictors.x)
    ranges = np.array([extreme.reduce(quiet, axis=1) for extreme in (np.fmin, np.fmax)])
    if (is_empty := np.isnan(ranges[0])).any():
        raise RexactError(f"{training.design.predictors[is_empty.argmax()].name} has only missing values.")
    numbers = renumbering(training.predictors.x, training.design)
    data = _sorted_data(training, numbers, n_train)
    settings = Settings(
        DISTRIBUTIONS.index(training.distribution),
        options.interaction_depth,
        options.n_minobsinnode,
        options.shrinkage,
        math.floor(options.bag_fraction * n_train),
        shortcuts_allowed(),
        has_curves,
    )
    search, work = _working_space(data, settings, classes)
    trees = np.zeros((options.n_trees * classes, len(search.children)), NODE)
    ensemble = Ensemble(trees, np.empty((len(trees) * settings.depth, search.subsets.shape[1]), np.uint8))
    scores, curves = np.empty(work.memo.shape), np.full((options.n_trees, 3), np.nan)
    initial = start(settings.distribution, data.y, data.weights, n_train, scores, work.memo)

    subsets, stride = 0, 1 + _CELLS_BETWEEN_INTERRUPTS // (data.x.size * settings.depth * classes)
    with progress_bar("Boosting", options.n_trees) as advance:
        for first in range(0, options.n_trees, stride):
            last, state = min(first + stride, options.n_trees), stream.for_drawing()
            subsets = boost(
                first, last, subsets, state, data, settings, search, work, ensemble, scores, curves
            )
            advance(last - first)
    ensemble = Ensemble(trees, ensemble.subsets[:subsets].copy())
    fitted = scores.T if training.distribution == "multinomial" else scores[0]
    return Gbm(
        training.design,
        training.distribution,
        options,
        n_train,
        numbers,
        ranges,
        ensemble,
        initial,
        fitted,
        *curves.T.copy(),
    )


def check_size(n_train: int, options: Options) -> None:
    if n_train * options.bag_fraction <= 2 * options.n_minobsinnode + 1:
        raise RexactError(
            f"There are too few rows: {n_train} times a bag_fraction of {options.bag_fraction} must exceed "
            f"2 * n_minobsinnode + 1, which is {2 * options.n_minobsinnode + 1}."
        )


def _with_each_class_in_front(training: TrainingSet) -> tuple[TrainingSet, int]:
    """R moves each class's first row to the front, which changes the bags. Absent classes are dropped."""
    response = training.design.response.with_values(training.y).without_unused_levels()
    firsts = np.unique(response.values, return_index=True)[1]
    if len(firsts) < 2:
        raise RexactError(f"The multinomial distribution needs two classes, but {response.name} has one.")
    design = training.design._replace(response=response.without_values())
    rows = np.append(firsts, np.delete(np.arange(len(training.y)), firsts))
    return training._replace(design=design, y=response.values).take(rows), len(firsts)


def _scaled(weights: Doubles | None, rows: int) -> Doubles:
    if weights is None:
        return np.ones(rows)
    if not weights.any():
        raise RexactError("The weights are all zero.")
    return (weights * len(weights) / arithmetic.sum(weights))[:rows]  # a fold has those of all rows


def _sorted_data(training: TrainingSet, numbers: Renumbering, n_train: int) -> Data:
    x, levels, codes, distinct, _ = training.predictors
    x, levels = renumbered(x, numbers), levels.copy()
    if (is_factor := levels > 0).any():
        numbered = np.fmax(x[is_factor], 0)
        codes = codes.copy()
        codes[is_factor], levels[is_factor] = numbered - 1, numbered.max(axis=1)
    numeric, weights = np.flatnonzero(~is_factor), _scaled(training.weights, len(training.y))
    lists = np.empty((len(numeric), n_train), np.int64)
    data = Data(x, levels, codes, (~is_factor).cumsum() - 1, lists, training.y, weights)
    sort_lists(numeric, distinct, data, np.empty(distinct.max() + 1, np.int64), np.empty(n_train, np.int64))
    return data


def _working_space(data: Data, settings: Settings, classes: int) -> tuple[Search, Workspace]:
    (columns, rows), (numeric, training) = data.x.shape, data.lists.shape
    nodes, levels, bag = 3 * settings.depth + 1, int(data.levels.max()), settings.bag_size
    search = Search(
        np.empty((numeric, bag + 1), np.int64),
        np.empty(bag, np.int64),
        np.empty(2 * training),
        np.empty(columns),
        np.empty((columns, 2), np.int64),
        np.empty((nodes, 3, 3)),
        np.zeros((nodes, levels), np.uint8),
        np.empty((levels, 3)),
        np.empty(levels),
        np.empty(levels, np.int64),
    )
    work = Workspace(
        np.ones(rows, np.uint8),
        np.empty(bag + 1, np.int64),
        np.empty(training, np.uint8),
        np.empty(bag, np.int64),
        np.empty(nodes, np.int64),
        np.empty((nodes, 2)),
        np.empty((classes, rows), np.int64),
        np.empty(training),
        np.empty((classes, rows)),
        np.empty(rows),
    )
    return search, work
