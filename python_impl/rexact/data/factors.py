"""R's `factor`."""

from typing import Any

import numpy as np
import pandas as pd

from rexact.errors import RexactError
from rexact.formula import Variable, variable_of
from rexact.keywords import checked_keywords


@checked_keywords(exclude=None, nmax=None)
def factor(x: Any, levels: Any = None, ordered: bool | None = None, *, labels: Any = None) -> pd.Categorical:
    """A Categorical with the levels of R's `factor`, in R's order.

    pandas sorts strings by code point ("B" before "a"), and R as a dictionary does. Fits depend on that.

    Parameters
    ----------
    x
        Strings, numbers, booleans or a factor. None and NaN stay missing.
    levels
        The levels, in order. Other values become missing. The default is the values that occur: sorted as in
        an English locale, or in the order that a factor gives them.
    ordered
        Whether the levels are ordered. By default, only if those of `x` are.
    labels
        A new name for each level. Levels with the same name merge.

    Returns
    -------
    pandas.Categorical

    Examples
    --------
    >>> import rexact as R
    >>> list(R.factor(["b", "A", "a", "> 1", "0"]).categories)
    ['> 1', '0', 'a', 'A', 'b']
    >>> list(R.factor([0, 1, 1], levels=[1, 0], labels=["yes", "no"]))
    ['no', 'yes', 'yes']
    """
    variable = variable_of("x", x).as_factor()
    if levels is None:
        variable = variable.without_unused_levels()
        codes, names = variable.values, variable.labels
    else:
        given = _listed("levels", levels)
        if len(set(given.levels)) < len(given.values):
            raise RexactError("The levels must be distinct.")
        codes, names = (
            variable.codes_among(tuple(given.levels[code] for code in given.codes)),
            given.labels[given.codes],
        )
    positions = np.fmax(codes, -1).astype(np.int64)
    if labels is not None:
        renamed = _listed("labels", labels)
        if len(renamed.values) != len(names):
            raise RexactError(f"There are {len(names)} levels, but {len(renamed.values)} labels.")
        merged, names = pd.factorize(renamed.labels[renamed.codes])
        positions = np.append(merged, -1)[positions]
    is_ordered = variable.kind == "ordered" if ordered is None else ordered
    return pd.Categorical.from_codes(positions, pd.Index(names), is_ordered, validate=False)


def _listed(name: str, values: Any) -> Variable:
    variable = variable_of(name, [values] if np.isscalar(values) else values).as_factor()
    if np.isnan(variable.values).any():
        raise RexactError(f"{name} must not hold missing values.")
    return variable.without_unused_levels()
