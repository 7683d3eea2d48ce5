"""gbm's `cv.folds`: each fold is a fit of its own, from a seed of its own."""

import numpy as np

from rexact.arithmetic import row_sums
from rexact.draws import runif, sample
from rexact.errors import RexactError, warn
from rexact.kernels.arrays import Doubles, Ints
from rexact.models.gbm.boosting import boost_trees, check_size
from rexact.models.gbm.model import Gbm
from rexact.models.gbm.training import Options, TrainingSet
from rexact.parallel import run_all
from rexact.stream import Rng


def cross_validate(
    training: TrainingSet, options: Options, count: int, stratify: bool, on_one_stream: bool, stream: Rng
) -> tuple[Doubles, Doubles]:
    """The deviance after each iteration, and each row's prediction at the best one."""
    folds = _folds(training.y, count, stratify, stream)
    sizes = np.bincount(folds, minlength=count)
    check_size(len(folds) - int(sizes.max()), options)
    seeds = [int(draw) for draw in runif(count, 1 - 2**31, 2**31, rng=stream)]
    if training.weights is not None and np.ptp(training.weights):
        warn(
            "As in R, the weights do not follow their rows into the folds, so cv_error is not to be trusted."
        )

    def fit(fold: int) -> Gbm:
        # With several cores, each fold runs in a fresh R, which has the default generator.
        rng = stream if on_one_stream else Rng(0)
        rng.set_seed(seeds[fold])
        rows = training.take(np.argsort(folds == fold, kind="stable"))._replace(weights=training.weights)
        return boost_trees(rows, options, len(folds) - int(sizes[fold]), rng)

    fits = list(map(fit, range(count))) if on_one_stream else run_all(fit, range(count), "Cross-validation")
    terms = np.array([fit.valid_error * size for fit, size in zip(fits, sizes, strict=True)])
    errors = row_sums(terms.T) / len(folds)
    best = options.n_trees if np.isnan(errors).all() else int(np.nanargmin(errors)) + 1
    fitted = np.empty_like(fits[0].fit)
    for fold, fold_fit in enumerate(fits):
        fitted[folds == fold] = fold_fit.predict_staged(training.predictors.x.T[folds == fold], [best])[0]
    return errors, fitted


def _folds(y: Doubles, count: int, stratify: bool, stream: Rng) -> Ints:
    strata = [np.flatnonzero(y == label) for label in np.unique(y)] if stratify else [np.arange(len(y))]
    if (fewest := min(map(len, strata))) < count:
        rows = "rows in the smallest class" if stratify else "training rows"
        raise RexactError(f"cv_folds is {count}, but there are only {fewest} {rows}.")
    folds = np.empty(len(y), np.int64)
    for stratum in strata:
        folds[stratum] = sample(len(stratum), rng=stream) % count
    return folds
