"""caTools' `sample.split`."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rexact.draws import runif, sample
from rexact.errors import RexactError
from rexact.kernels.arrays import Flags
from rexact.keywords import checked_keywords
from rexact.splits.groups import rows_by_code
from rexact.stream import Rng


@checked_keywords(group=None)
def sample_split(y: ArrayLike, split_ratio: float = 2 / 3, *, rng: Rng | None = None) -> Flags:
    """`caTools::sample.split`: choose the same share of the rows of each label.

    Parameters
    ----------
    y : array_like
        A label for each row. If over half as many are distinct as there are rows, they are ignored.
    split_ratio : float
        The share to choose or, from 1 up, the number of rows.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        True for the chosen rows.

    Examples
    --------
    >>> import rexact as R
    >>> R.sample_split(list("aaabbb"), rng=R.Rng(1)).tolist()
    [True, True, False, False, True, True]
    """
    if np.ndim(y) != 1:
        raise RexactError("y must be one column of labels. Given a data frame, R splits its columns.")
    codes, labels = pd.factorize(pd.Series(y))
    n, ratio = len(codes), abs(split_ratio)
    if not ratio < n:
        raise RexactError(f"split_ratio must be a share, or a count below {n}, not {split_ratio}.")
    share = ratio / n if ratio >= 1 else ratio
    distinct = len(labels) + (codes < 0).any()
    if distinct == 1 or 2 * distinct > n:
        groups = [(np.arange(n), int(n * share + 2**-23))]
    else:
        groups = [(rows, round(len(rows) * share)) for rows in rows_by_code(codes) if codes[rows[0]] >= 0]
    chosen = np.zeros(n, bool)
    for rows, count in groups:
        chosen[rows[runif(len(rows), rng=rng).argsort(kind="stable")[: max(count, 1)]]] = True
    if ratio >= 1 and (excess := chosen.sum() - ratio):
        candidates = np.flatnonzero(chosen == (excess > 0))
        # R's sample() takes a lone position for the size of a population.
        population = candidates if len(candidates) > 1 else candidates[0] + 1
        chosen[sample(population, abs(excess), rng=rng)] = excess < 0
    return chosen
