"""Folds, partitions and bootstrap samples. Rows are positions from 0, ascending."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rexact.caret.strata import outcome_of, strata_of
from rexact.draws import draw_samples, sample
from rexact.errors import RexactError
from rexact.formula.collation import sort_key
from rexact.kernels.arrays import Ints
from rexact.keywords import checked_keywords
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of

Resamples = dict[str, Ints]


@checked_keywords()
def create_folds(
    y: Any, k: int = 10, list: bool = True, return_train: bool = False, *, rng: Rng | None = None
) -> Any:
    """Split rows into stratified folds, as caret's `createFolds`.

    Parameters
    ----------
    y
        The outcome: classes, or numbers, which are stratified by their quantiles.
    k
        The number of folds.
    list
        False gives each row's fold, from 0.
    return_train
        Give the rows outside each fold, not those in it.
    rng
        A stream to draw from, in place of the global one.

    Returns
    -------
    dict or ndarray
        The rows, from 0, under names such as "Fold1".

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> folds = R.create_folds(["a", "b"] * 6, k=3)
    >>> {name: len(rows) for name, rows in folds.items()}
    {'Fold1': 4, 'Fold2': 4, 'Fold3': 4}
    """
    folds = _assign_folds(y, count_of("k", k, 1), stream_of(rng))
    if not list:
        return folds
    return named("Fold", [np.flatnonzero((folds == fold) != return_train) for fold in np.unique(folds)])


@checked_keywords()
def create_multi_folds(y: Any, k: int = 10, times: int = 5, *, rng: Rng | None = None) -> Resamples:
    """Split rows into stratified folds several times, as caret's `createMultiFolds`.

    Parameters
    ----------
    y
        The outcome: classes, or numbers, which are stratified by their quantiles.
    k
        The number of folds.
    times
        The number of repeats.
    rng
        A stream to draw from, in place of the global one.

    Returns
    -------
    dict
        The training rows, from 0, of each fold of each repeat.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> list(R.create_multi_folds(["a", "b"] * 6, k=2, times=2))
    ['Fold1.Rep1', 'Fold2.Rep1', 'Fold1.Rep2', 'Fold2.Rep2']
    """
    outcome = outcome_of(y)
    repeats = [
        create_folds(outcome, k, return_train=True, rng=rng) for _ in range(count_of("times", times, 1))
    ]
    return {
        f"{fold}.{repeat}": rows
        for repeat, folds in named("Rep", repeats).items()
        for fold, rows in folds.items()
    }


@checked_keywords()
def create_data_partition(
    y: Any, times: int = 1, p: float = 0.5, list: bool = True, groups: int = 5, *, rng: Rng | None = None
) -> Any:
    """Choose a stratified share of the rows, as caret's `createDataPartition`.

    Parameters
    ----------
    y
        The outcome: classes, or numbers, which are stratified by their quantiles.
    times
        The number of partitions.
    p
        The share of each stratum that is chosen, rounded up.
    list
        False gives a matrix with a column for each, or a vector if there is one.
    groups
        The number of quantiles at which a numeric outcome is cut.
    rng
        A stream to draw from, in place of the global one.

    Returns
    -------
    dict or ndarray
        The rows, from 0, under names such as "Resample1".

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> len(R.create_data_partition(["a", "b"] * 10, p=0.8, list=False))
    16
    """
    outcome = outcome_of(y)
    if not (isinstance(p, int | float | np.integer | np.floating) and 0 < p <= 1):
        raise RexactError(f"p must be a share above 0 and at most 1, not {p!r}.")
    breaks = max(2, min(count_of("groups", groups), len(outcome.values)))
    strata = strata_of(outcome, breaks)
    # To drop an unused level, caret makes the factor afresh, which sorts the others.
    labels = sorted(strata, key=sort_key) if len(strata) < len(outcome.levels) else strata
    partitions = [
        np.sort(np.concatenate([_share_of(strata[label], p, rng) for label in labels]))
        for _ in range(count_of("times", times, 1))
    ]
    return named("Resample", partitions) if list else _columns(partitions)


@checked_keywords()
def create_resample(y: Any, times: int = 10, list: bool = True, *, rng: Rng | None = None) -> Any:
    """Draw bootstrap samples of the rows, as caret's `createResample`.

    Parameters
    ----------
    y
        The outcome, of which only the length matters.
    times
        The number of samples.
    list
        False gives a matrix with a column for each, or a vector if there is one.
    rng
        A stream to draw from, in place of the global one.

    Returns
    -------
    dict or ndarray
        The rows, from 0, under names such as "Resample1".

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> R.create_resample([3, 1, 4, 1, 5], times=2, list=False).shape
    (5, 2)
    """
    size = len(outcome_of(y).values)
    samples = np.sort(draw_samples(count_of("times", times, 1), size, size, True, stream_of(rng)))
    return named("Resample", [*samples]) if list else _columns([*samples])


def named(prefix: str, items: Sequence[Any]) -> dict[str, Any]:
    width = len(str(len(items)))
    return {f"{prefix}{number:0{width}}": item for number, item in enumerate(items, 1)}


def _columns(samples: Sequence[Ints]) -> Ints:
    """A single one stays a vector, which can index a table as R's one-column matrix can."""
    return samples[0] if len(samples) == 1 else np.column_stack(samples)


def _share_of(rows: Ints, p: float, rng: Rng | None) -> Any:
    return rows if len(rows) == 1 else sample(rows, math.ceil(len(rows) * p), rng=rng)


def _assign_folds(y: Any, k: int, rng: Rng) -> Ints:
    outcome = outcome_of(y)
    size = len(outcome.values)
    folds = np.arange(size)
    if k >= size:
        return folds
    strata = strata_of(outcome, min(max(size // k, 2), 5))
    # caret goes by the text of the labels, whatever the order of the levels or the bins.
    for label in sorted(strata, key=sort_key):
        rounds, spares = divmod(len(strata[label]), k)
        dealt = np.concatenate([np.tile(np.arange(k), rounds), sample(k, spares, rng=rng)])
        folds[strata[label]] = sample(dealt, rng=rng) if rounds else dealt
    return folds
