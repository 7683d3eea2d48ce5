"""randomForest's options: their defaults and their checks."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rexact import arithmetic
from rexact.errors import NotPortedError, RexactError, warn
from rexact.exact_paths import shortcuts_allowed
from rexact.formula import variable_of
from rexact.kernels.arrays import Doubles
from rexact.kernels.forest.bag import Sampling
from rexact.kernels.forest.growth import Limits
from rexact.models.forest.training import TrainingSet
from rexact.vectors import count_of, doubles


class Settings(NamedTuple):
    """As the user gave them. None stands for R's default, which depends on the data."""

    ntree: int = 500
    mtry: float | None = None
    replace: bool = True
    classwt: Any = None
    cutoff: Any = None
    strata: Any = None
    sampsize: Any = None
    nodesize: int | None = None
    maxnodes: int | None = None
    importance: bool = False
    n_perm: int = 1
    weights: Any = None
    keep_inbag: bool = False
    proximity: bool = False


def check_task(settings: Settings, training: TrainingSet) -> None:
    """R ignores these options in a regression, where a user who gives them cannot mean that."""
    for name in ("classwt", "cutoff", "strata"):
        if not training.classes and getattr(settings, name) is not None:
            raise RexactError(f"{name} is for classification, and a numeric response means regression.")


def _by_level(name: str, values: Any, levels: Sequence[str]) -> Doubles:
    """One positive number for each level: in level order, or by name in a dict or a Series."""
    if hasattr(values, "keys"):
        names = variable_of(name, list(values.keys())).as_factor()
        named = {
            names.levels[code]: value for code, (_, value) in zip(names.codes, values.items(), strict=True)
        }
        if set(named) != set(levels):
            raise RexactError(f"The names of {name} must be {list(levels)}, not {list(named)}.")
        values = [named[level] for level in levels]
    numbers = doubles(name, values)
    if numbers.shape != (len(levels),) or not (np.isfinite(numbers) & (numbers > 0)).all():
        raise RexactError(f"{name} must hold a positive number for each of {list(levels)}, not {values!r}.")
    return numbers


def cutoff_of(cutoff: Any, classes: Sequence[str]) -> Doubles:
    if cutoff is None:
        return np.full(len(classes), 1 / len(classes))
    shares = _by_level("cutoff", cutoff, classes)
    if arithmetic.sum(shares) > 1:
        raise RexactError(f"cutoff must sum to at most 1, not {shares.sum():g}.")
    return shares


def class_weights_of(classwt: Any, training: TrainingSet) -> Doubles:
    sizes, size = training.class_sizes, len(training.y)
    if classwt is None:
        priors = sizes / size
    else:
        priors = _by_level("classwt", classwt, training.classes)
        priors /= priors.cumsum()[-1]  # summed in order, in double
    # The default is not always exactly 1, and that changes the trees.
    weights: Doubles = priors * size / sizes
    return weights


def sampling_of(settings: Settings, training: TrainingSet) -> Sampling:
    size, sampsize = len(training.y), settings.sampsize
    if hasattr(sampsize, "keys") or np.size(sampsize) > 1:
        return _stratified(settings, training)
    if sampsize is None:
        sampsize = size if settings.replace else math.ceil(0.632 * size)
    if np.size(sampsize) == 0 or not 1 <= (draws := doubles("sampsize", sampsize).item()) <= size:
        raise RexactError(f"sampsize must be from 1 to the number of rows, {size}, not {sampsize!r}.")
    chances = _chances(settings, size)
    return Sampling(
        np.arange(size), np.array([0, size]), np.array([int(draws)]), bool(settings.replace), chances
    )


def _chances(settings: Settings, size: int) -> Doubles:
    if settings.weights is None:
        return np.empty(0)
    weights = doubles("weights", settings.weights)
    total = arithmetic.sum(weights)
    if weights.shape != (size,) or not (weights > 0).all() or total == np.inf:
        raise RexactError(f"weights must hold a positive finite number for each of the {size} rows.")
    if not settings.replace and weights.min() < total * 2.0**-52:
        raise RexactError(
            "Without replacement, R's rescaling loses weights that are 2^52 times below the sum."
        )
    return weights / total


def _stratified(settings: Settings, training: TrainingSet) -> Sampling:
    if not training.classes:
        raise RexactError("sampsize must be one number in a regression.")
    if settings.weights is not None:
        raise NotPortedError(
            "random_forest() does not support weights together with a sampsize for each stratum."
        )
    values, levels = training.y, training.classes
    if settings.strata is not None:
        strata = variable_of("strata", settings.strata).as_factor()
        values, levels = strata.values, strata.levels
        if len(values) != len(training.y) or np.isnan(values).any():
            raise RexactError(f"strata must have a value for each of the {len(training.y)} rows.")
    codes = values.astype(np.int64)
    wanted, available = (
        _by_level("sampsize", settings.sampsize, levels),
        np.bincount(codes, None, len(levels)),
    )
    for level, draws, rows in zip(levels, wanted, available, strict=True):
        if not 1 <= draws <= rows:
            raise RexactError(f"sampsize for {level!r} must be from 1 to its {rows} rows, not {draws:g}.")
    bounds = np.concatenate(([0], available.cumsum()))
    members = codes.argsort(kind="stable")
    return Sampling(members, bounds, wanted.astype(np.int64), bool(settings.replace), np.empty(0))


def limits_of(settings: Settings, training: TrainingSet, sampling: Sampling) -> Limits:
    count = len(training.columns.levels)
    leaves = int(sampling.sizes.sum()) + 1  # empty leaves can take a tree to this limit of R's
    mtry, nodesize = (math.isqrt(count), 1) if training.classes else (count // 3, 5)
    if settings.mtry is not None:
        count_of("mtry", settings.mtry)
        mtry = round(settings.mtry)  # half to even, as in R
        if not 1 <= settings.mtry <= count:
            warn(f"invalid mtry: reset to within valid range, which is 1 to {count}.")
    if settings.nodesize is not None:
        nodesize = count_of("nodesize", settings.nodesize, 1)
    if settings.maxnodes is not None:
        most = count_of("maxnodes", settings.maxnodes, 2 if training.classes else 1)
        if most != settings.maxnodes:
            raise RexactError(f"maxnodes must be a whole number, not {settings.maxnodes}.")
        if most > leaves:
            warn(f"maxnodes exceeds its max value, {leaves}.")
        leaves = min(leaves, most)
    return Limits(min(max(mtry, 1), count), nodesize, 2 * leaves - 1, shortcuts_allowed())
