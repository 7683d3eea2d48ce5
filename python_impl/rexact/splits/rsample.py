"""rsample's splits and resamples."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rexact.caret.strata import strata_of
from rexact.draws import draw_samples, sample
from rexact.errors import RexactError
from rexact.formula import variable_of
from rexact.formula.collation import sort_key
from rexact.kernels.arrays import Ints
from rexact.keywords import checked_keywords
from rexact.splits.groups import column_of, rows_by_code
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of

_MOST_CATEGORIES = 5
_ROWS_PER_BIN = 20


@dataclass(frozen=True, eq=False)
class Rsplit:
    """Rows to fit on, at the positions `in_id`, and the rest, at `out_id`."""

    data: Any = field(repr=False)
    in_id: Ints

    @property
    def out_id(self) -> Ints:
        return np.flatnonzero(np.bincount(self.in_id, minlength=len(self.data)) == 0)

    def training(self) -> Any:
        """The rows to fit on."""
        return np.take(self.data, self.in_id, axis=0)

    def testing(self) -> Any:
        """The rows that are held out."""
        return np.take(self.data, self.out_id, axis=0)

    analysis, assessment = training, testing


@checked_keywords()
def initial_split(
    data: Any,
    prop: float = 0.75,
    strata: Any = None,
    breaks: int = 4,
    pool: float = 0.1,
    *,
    rng: Rng | None = None,
) -> Rsplit:
    """`rsample::initial_split`: rows for training, and rows for testing.

    Parameters
    ----------
    data : DataFrame or array
        The rows to split.
    prop : float
        The share for training, rounded down in each stratum.
    strata : str or array_like, optional
        A column, or its name, within whose values the rows are drawn. Numbers are cut into bins.
    breaks : int
        The most bins, at quantiles.
    pool : float
        A stratum with a smaller share of the rows is dealt out among the others.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    Rsplit
        With `training()` and `testing()`, and their positions `in_id` and `out_id`.

    Examples
    --------
    >>> import rexact as R
    >>> R.initial_split([10, 20, 30, 40], rng=R.Rng(1)).training().tolist()
    [10, 30, 40]
    """
    if not 0 < prop < 1:
        raise RexactError(f"prop must be between 0 and 1, not {prop}.")
    drawn = [sample(rows, len(rows) * prop, rng=rng) for rows in _strata(data, strata, breaks, pool, rng)]
    return Rsplit(data, drawn[0] if strata is None else np.concatenate([np.sort(rows) for rows in drawn]))


@checked_keywords()
def vfold_cv(
    data: Any,
    v: int = 10,
    repeats: int = 1,
    strata: Any = None,
    breaks: int = 4,
    pool: float = 0.1,
    *,
    rng: Rng | None = None,
) -> list[Rsplit]:
    """`rsample::vfold_cv`: the splits of cross-validation.

    Parameters
    ----------
    data : DataFrame or array
        The rows to split.
    v, repeats : int
        The number of folds, and how many times they are drawn.
    strata : str or array_like, optional
        A column, or its name, within whose values the rows are drawn. Numbers are cut into bins.
    breaks : int
        The most bins, at quantiles.
    pool : float
        A stratum with a smaller share of the rows is dealt out among the others.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    list of Rsplit
        Each fold of the first repeat, then of the next, with `analysis()` and `assessment()`.

    Examples
    --------
    >>> import rexact as R
    >>> [fold.out_id.tolist() for fold in R.vfold_cv(range(6), 3, rng=R.Rng(1))]
    [[0, 1], [4, 5], [2, 3]]
    """
    if count_of("v", v, least=2) > len(data):
        raise RexactError(f"There are {len(data)} rows, too few for {v} folds.")
    splits, folds = [], np.empty(len(data), np.int64)
    for _ in range(count_of("repeats", repeats, least=1)):
        for rows in _strata(data, strata, breaks, pool, rng):
            folds[rows] = sample(len(rows), rng=rng) % v
        splits += [Rsplit(data, np.flatnonzero(folds != fold)) for fold in np.unique(folds)]
    return splits


@checked_keywords(apparent=False)
def bootstraps(
    data: Any,
    times: int = 25,
    strata: Any = None,
    breaks: int = 4,
    pool: float = 0.1,
    *,
    rng: Rng | None = None,
) -> list[Rsplit]:
    """`rsample::bootstraps`: resamples with replacement.

    Parameters
    ----------
    data : DataFrame or array
        The rows to split.
    times : int
        The number of resamples.
    strata : str or array_like, optional
        A column, or its name, within whose values the rows are drawn. Numbers are cut into bins.
    breaks : int
        The most bins, at quantiles.
    pool : float
        A stratum with a smaller share of the rows is dealt out among the others.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    list of Rsplit
        With `analysis()`, the resample, and `assessment()`, the rows that it lacks.

    Examples
    --------
    >>> import rexact as R
    >>> [each.in_id.tolist() for each in R.bootstraps(range(4), 2, rng=R.Rng(1))]
    [[0, 3, 2, 0], [1, 0, 2, 2]]
    """
    drawn = [
        rows[draw_samples(count_of("times", times), len(rows), len(rows), True, stream_of(rng))]
        for rows in _strata(data, strata, breaks, pool, rng)
    ]
    resamples = drawn[0] if strata is None else np.hstack([np.sort(rows) for rows in drawn])
    return [Rsplit(data, rows) for rows in resamples]


def _strata(data: Any, strata: Any, breaks: int, pool: float, rng: Rng | None) -> list[Ints]:
    everything = [np.arange(len(data))]
    if strata is None:
        return everything
    variable = variable_of("strata", column_of(data, "strata", strata))
    known = np.flatnonzero(~np.isnan(variable.values))
    codes = np.full(len(data), -1)
    if variable.is_numeric and len(np.unique(variable.values[known])) > _MOST_CATEGORIES:
        if (bins := min(breaks, len(data) // _ROWS_PER_BIN)) < 2:
            return everything
        kept = list(strata_of(variable.take(known), bins + 1).values())
    else:
        factor = variable.take(known).as_factor()
        groups = sorted(
            rows_by_code(factor.codes), key=lambda rows: sort_key(factor.levels[int(factor.values[rows[0]])])
        )
        kept = [rows for rows in groups if len(rows) / len(data) >= pool]
    if not kept:
        return everything
    for code, rows in enumerate(kept):
        codes[known[rows]] = code
    codes[codes < 0] = sample(len(kept), int((codes < 0).sum()), True, rng=rng)
    return rows_by_code(codes)
