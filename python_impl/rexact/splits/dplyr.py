"""dplyr's samplers of rows."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rexact.draws import sample
from rexact.errors import RexactError
from rexact.keywords import checked_keywords
from rexact.splits.groups import column_of, rows_by_code
from rexact.stream import Rng

Columns = str | Sequence[str] | None


@checked_keywords()
def slice_sample(
    data: pd.DataFrame,
    *,
    n: int | None = None,
    prop: float | None = None,
    by: Columns = None,
    group_by: Columns = None,
    weight_by: Any = None,
    replace: bool = False,
    rng: Rng | None = None,
) -> pd.DataFrame:
    """`dplyr::slice_sample`: rows at random.

    Parameters
    ----------
    data : pandas.DataFrame
        The rows to draw from.
    n, prop : number, optional
        How many rows of each group, or what share, rounded down. A negative one says how many to leave out.
        The default is one row.
    by : str or list of str, optional
        Columns to group by. Each group is sampled, in the order of their first rows.
    group_by : str or list of str, optional
        The columns of a preceding `group_by()`. Each group is sampled, in the order of their sorted keys.
    weight_by : str or array_like, optional
        A column of weights, or its name.
    replace : bool
        Whether a row may be drawn again.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    pandas.DataFrame
        The rows in the order drawn, with their index.

    Examples
    --------
    >>> import rexact as R
    >>> import pandas as pd
    >>> data = pd.DataFrame({"group": list("aaabbb"), "x": range(6)})
    >>> R.slice_sample(data, n=2, by="group", rng=R.Rng(1)).x.tolist()
    [0, 1, 5, 3]
    """
    if (n is not None and prop is not None) or (by is not None and group_by is not None):
        raise RexactError("Give at most one of n and prop, and at most one of by and group_by.")

    def size(rows: int) -> int:
        wanted = prop * rows if prop is not None else 1 if n is None else n
        count = math.floor(wanted) if wanted >= 0 else max(math.ceil(rows + wanted), 0)
        return count if replace else min(count, rows)

    return _sampled(data, _group_codes(data, by or group_by, by is None), size, replace, weight_by, rng)


@checked_keywords()
def sample_n(
    tbl: pd.DataFrame,
    size: int,
    replace: bool = False,
    weight: Any = None,
    *,
    group_by: Columns = None,
    rng: Rng | None = None,
) -> pd.DataFrame:
    """`dplyr::sample_n`: a number of rows at random.

    Parameters
    ----------
    tbl : pandas.DataFrame
        The rows to draw from.
    size : int
        How many rows of each group.
    replace : bool
        Whether a row may be drawn again.
    weight : str or array_like, optional
        A column of weights, or its name.
    group_by : str or list of str, optional
        The columns of a preceding `group_by()`. Each group is sampled, in the order of their sorted keys.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    pandas.DataFrame
        The rows in the order drawn, with their index.

    Examples
    --------
    >>> import rexact as R
    >>> import pandas as pd
    >>> data = pd.DataFrame({"group": list("aaabbb"), "x": range(6)})
    >>> R.sample_n(data, 3, rng=R.Rng(1)).x.tolist()
    [0, 3, 2]
    """
    return _sampled(tbl, _group_codes(tbl, group_by, True), lambda _: size, replace, weight, rng)


@checked_keywords()
def sample_frac(
    tbl: pd.DataFrame,
    size: float = 1,
    replace: bool = False,
    weight: Any = None,
    *,
    group_by: Columns = None,
    rng: Rng | None = None,
) -> pd.DataFrame:
    """`dplyr::sample_frac`: a share of the rows at random.

    Parameters
    ----------
    tbl : pandas.DataFrame
        The rows to draw from.
    size : float
        The share of each group. The number of rows is rounded, half to even.
    replace : bool
        Whether a row may be drawn again.
    weight : str or array_like, optional
        A column of weights, or its name.
    group_by : str or list of str, optional
        The columns of a preceding `group_by()`. Each group is sampled, in the order of their sorted keys.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    pandas.DataFrame
        The rows in the order drawn, with their index.

    Examples
    --------
    >>> import rexact as R
    >>> import pandas as pd
    >>> data = pd.DataFrame({"group": list("aaabbb"), "x": range(6)})
    >>> R.sample_frac(data, 0.5, rng=R.Rng(1)).x.tolist()
    [0, 3, 2]
    """
    codes = _group_codes(tbl, group_by, True)
    return _sampled(tbl, codes, lambda rows: round(size * rows), replace, weight, rng)


def _group_codes(data: pd.DataFrame, keys: Columns, sort: bool) -> Any:
    if not isinstance(data, pd.DataFrame):
        raise RexactError(f"The data must be a pandas DataFrame, not {type(data).__name__}.")
    codes = np.zeros(len(data), np.int64)
    for key in [keys] if isinstance(keys, str) else keys or ():
        # pandas sorts as dplyr does: text by code point, and a factor by its levels.
        own, values = pd.factorize(column_of(data, "The grouping", key), sort=sort)
        codes = pd.factorize(codes * (len(values) + 1) + own % (len(values) + 1), sort=sort)[0]
    return codes


def _sampled(
    data: pd.DataFrame, codes: Any, size: Callable[[int], int], replace: bool, weight: Any, rng: Rng | None
) -> pd.DataFrame:
    weights = None if weight is None else np.asarray(column_of(data, "The weight", weight))
    chosen = [
        sample(rows, size(len(rows)), replace, None if weights is None else weights[rows], rng=rng)
        for rows in rows_by_code(codes)
    ]
    return data.take(np.concatenate(chosen))
