"""Grow a forest on coded data. With a stream of its own, each of many fits can run in a thread."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles, Ints, Ints32
from rexact.kernels.forest.class_tree import new_classification
from rexact.kernels.forest.classification import ONE_CLASS_SAMPLES, grow_class_trees, new_oob_votes
from rexact.kernels.forest.columns import with_ties_as_in_r
from rexact.kernels.forest.growth import Growth, new_growth
from rexact.kernels.forest.permutation import new_permutation
from rexact.kernels.forest.regression import grow_regression_trees, new_estimates
from rexact.kernels.forest.regression_tree import new_regression
from rexact.kernels.forest.tree import Nodes, new_nodes
from rexact.models.forest.samples import Samples
from rexact.models.forest.settings import (
    Settings,
    check_task,
    class_weights_of,
    cutoff_of,
    limits_of,
    sampling_of,
)
from rexact.models.forest.training import TrainingSet
from rexact.models.forest.trees import TreeBatch, Trees
from rexact.progress import progress_bar
from rexact.stream import Rng
from rexact.vectors import count_of

_BATCH_WORK = 2**24  # rows times predictors tried: a fraction of a second, so that Ctrl-C is heard


class Grown(NamedTuple):
    trees: Trees
    mtry: int
    errors: Doubles  # out of bag after each tree: overall, then by class
    oob_times: Ints
    oob_tally: Doubles  # each row's votes by class, or its mean centred prediction
    oob_classes: Ints32  # -1 for a row that was never out of the bag; empty for regression
    impurity: Doubles  # by predictor, summed over the trees
    losses: Doubles  # by predictor: by class, then overall, summed over the trees; empty without importance
    squared_losses: Doubles
    inbag: Ints32 | None
    proximity: Doubles | None


def grow(training: TrainingSet, settings: Settings, rng: Rng) -> Grown:
    check_task(settings, training)
    size, classes = len(training.y), training.classes
    errors = np.empty((count_of("ntree", settings.ntree, 1), 1 + len(classes)))
    rounds = count_of("n_perm", settings.n_perm, 1) if settings.importance else 0
    sampling = sampling_of(settings, training)
    limits = limits_of(settings, training, sampling)
    cutoff = cutoff_of(settings.cutoff, classes) if classes else np.empty(0)
    weights = class_weights_of(settings.classwt, training) if classes else np.empty(0)
    columns = (
        training.columns if limits.shortcuts and (weights == 1).all() else with_ties_as_in_r(training.columns)
    )
    growth = new_growth(columns, sampling, limits, rng.for_drawing())
    permutation = new_permutation(growth, rounds, 1 + len(classes))
    if classes:
        _check_splittable(training)
        oob = new_oob_votes(size, cutoff)
        task = new_classification(training.y.astype(np.uint32), weights, growth)
        kernel = functools.partial(grow_class_trees, growth, task, oob, permutation)
        out_of_bag = oob.times, oob.votes, oob.winners
    else:
        estimates, regression = new_estimates(size), new_regression(training.y, growth)
        kernel = functools.partial(grow_regression_trees, growth, regression, estimates, permutation)
        out_of_bag = estimates.times, estimates.means, np.empty(0, np.int32)
    samples = Samples(size, len(errors)) if settings.keep_inbag or settings.proximity else None
    with progress_bar("trees", len(errors)) as advance:
        batches, sizes = _grow_batches(kernel, growth, errors, samples, advance)
    trees = Trees(batches, sizes, columns.levels, training.mean, cutoff)
    importance = growth.impurity, permutation.losses, permutation.squared_losses
    inbag = samples.inbag if samples and settings.keep_inbag else None
    proximity = samples.proximity() if samples and settings.proximity else None
    return Grown(trees, limits.mtry, errors, *out_of_bag, *importance, inbag, proximity)


def _check_splittable(training: TrainingSet) -> None:
    x = training.columns.x
    if (x == x[0]).all():
        raise RexactError("Every predictor is constant, so no tree can be split. R would try for ever.")


def _grow_batches(
    kernel: Callable[[Nodes, Ints, Doubles], int],
    growth: Growth,
    errors: Doubles,
    samples: Samples | None,
    advance: Callable[[int], None],
) -> tuple[list[TreeBatch], Ints]:
    (size, count), limits = growth.columns.x.shape, growth.limits
    # Drawing by weight without replacement visits every row for every draw.
    is_quadratic = len(growth.bag.chances) and not growth.sampling.replace
    work = size * (limits.mtry + 16 + (len(growth.bag.drawn) if is_quadratic else 0))
    if errors.shape[1] > 3:  # With several classes, each level of a large factor takes 512 draws in a node.
        work += size * 4 * int(growth.columns.levels.max())
    batch_size = 1 if samples else max(_BATCH_WORK // work, 1)
    # A split that needs one certain row and one certain predictor fails this often with chance exp(-30).
    patience = 1000 + 30 * count * size // (limits.mtry * len(growth.bag.drawn))
    batches, sizes, done, failures = [], np.empty(len(errors), np.int64), 0, 0
    attempts = np.empty(batch_size, np.int64)
    while done < len(sizes):
        wanted = attempts[: len(sizes) - done]
        nodes = new_nodes(len(wanted) * limits.nodes)
        kept = kernel(nodes, wanted, errors[done:])
        if kept == ONE_CLASS_SAMPLES:
            raise RexactError("31 samples in a row held only one class. Give sampsize a size for each class.")
        failures = 0 if kept else failures + len(wanted)
        if failures > patience:
            raise RexactError(f"{failures} trees in a row found no split. R would try for ever.")
        if kept:
            sizes[done : done + kept] = wanted[:kept]
            ends = wanted[:kept].cumsum()
            for field in (nodes.left, nodes.column, nodes.cut):
                field.resize(ends[-1], refcheck=False)  # gives back the pages that were never touched
            batches.append(TreeBatch(nodes, ends - wanted[:kept]))
            if samples:
                samples.record(done, growth)
            done += kept
            advance(kept)
    return batches, sizes
