"""The random parts of the package boot."""

import math
from typing import Any

import numpy as np

from rexact.draws import sample
from rexact.errors import RexactError
from rexact.formula import variable_of
from rexact.kernels.arrays import Ints
from rexact.keywords import checked_keywords
from rexact.splits.groups import column_of, rows_by_code
from rexact.stream import Rng
from rexact.vectors import count_of


@checked_keywords(sim="ordinary", weights=None)
def boot_indexes(n: int, r: int, strata: Any = None, simple: bool = False, *, rng: Rng | None = None) -> Ints:
    """The rows that `boot::boot` gives its statistic, in the ordinary bootstrap.

    Parameters
    ----------
    n, r : int
        The numbers of rows and of replicates. As in R, changing `r` changes every replicate.
    strata : array_like, optional
        A label for each row. A row is replaced only by one with the same label.
    simple : bool
        Whether to draw one replicate after another.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        A row of n positions for each replicate.

    Examples
    --------
    >>> import rexact as R
    >>> R.boot_indexes(4, 2, rng=R.Rng(1)).tolist()
    [[0, 2, 1, 2], [3, 0, 0, 2]]
    """
    out = np.empty((count_of("r", r), count_of("n", n, least=1)), np.int64)
    groups = [np.arange(out.shape[1])]
    if strata is not None:
        labels = variable_of("strata", column_of(groups[0], "strata", strata)).as_factor()
        if np.isnan(labels.values).any():
            raise RexactError("strata has missing values.")
        groups = rows_by_code(labels.codes)
    for block in out[:, np.newaxis] if simple else [out]:
        for rows in groups:
            is_drawn = len(rows) > 1 or len(groups) == 1
            drawn = sample(rows, len(block) * len(rows), True, rng=rng) if is_drawn else rows
            block[:, rows] = drawn.reshape(len(rows), -1).T
    return out


@checked_keywords()
def cv_glm_folds(n: int, k: int | None = None, *, rng: Rng | None = None) -> Ints:
    """The folds of `boot::cv.glm`. Their sizes are random.

    Parameters
    ----------
    n : int
        The number of rows.
    k : int, optional
        The number of folds, which R moves to the nearest n / i. The default leaves out one row at a time.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        The fold of each row, from 0.

    Examples
    --------
    >>> import rexact as R
    >>> R.cv_glm_folds(6, 3, rng=R.Rng(1)).tolist()
    [0, 0, 2, 2, 1, 1]
    """
    rows = count_of("n", n, least=2)
    if (wanted := rows if k is None else count_of("k", k, least=2)) > rows:
        raise RexactError(f"There are {rows} rows, too few for {k} folds.")
    possible = np.rint(rows / np.arange(1, rows // 2 + 1))
    count = int(possible[abs(possible - wanted).argmin()])
    folds: Ints = sample(count * math.ceil(rows / count), rows, rng=rng) % count
    return folds
