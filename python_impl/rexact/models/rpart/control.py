"""R's `rpart.control`."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rexact.errors import NotPortedError, RexactError, check_choice
from rexact.keywords import checked_keywords, known_keywords
from rexact.vectors import count_of

_DEEPEST = 30


class Control(NamedTuple):
    minsplit: int
    minbucket: int
    cp: float
    maxcompete: int
    maxsurrogate: int
    usesurrogate: int
    xval: Any
    surrogatestyle: int
    maxdepth: int

    def updated(self, changes: Mapping[str, Any]) -> "Control":
        """As with a plain list in R, `minbucket` does not follow a changed `minsplit`."""
        return rpart_control(**self._asdict() | known_keywords("rpart_control", changes, self._fields, {}))


@checked_keywords()
def rpart_control(
    minsplit: float | None = None,
    minbucket: float | None = None,
    cp: float = 0.01,
    maxcompete: int = 4,
    maxsurrogate: int = 5,
    usesurrogate: int = 2,
    xval: int | ArrayLike = 10,
    surrogatestyle: int = 0,
    maxdepth: int = 30,
) -> Control:
    """The limits on a tree's growth, as R's `rpart.control`. `rpart` also takes each of them directly.

    Parameters
    ----------
    minsplit
        The fewest rows in a node that may be split: 20, or three times a given `minbucket`.
    minbucket
        The fewest rows in a leaf: a third of `minsplit`, rounded. It must be at least 1.
    cp
        The complexity parameter: the share of the root's risk that a split must remove.
    maxcompete
        How many runners-up to list for each split.
    maxsurrogate
        How many surrogate splits to find for each split. 0 saves time.
    usesurrogate
        For a row that lacks a split's predictor: 0 leaves it at that node, 1 tries the surrogates first, and
        2 then sends it with the majority.
    xval
        The number of folds for the cp table's cross-validation (0 for none), or each row's fold.
    surrogatestyle
        A surrogate's agreement is a share of all rows (0), or of those that have its predictor (1).
    maxdepth
        The greatest depth of a node, from 1 to 30. The root has depth 0.

    Returns
    -------
    Control
        A named tuple of these values.

    Examples
    --------
    >>> import rexact as R
    >>> R.rpart_control(minsplit=10, cp=0.001).minbucket
    3
    """
    for name, value in (("minsplit", minsplit), ("minbucket", minbucket)):
        if value is not None:
            count_of(name, value)
    if minsplit is None:
        minsplit = 20 if minbucket is None else 3 * minbucket
    least = int(round(minsplit / 3) if minbucket is None else minbucket)
    if least == 0:
        raise NotPortedError(
            "With minbucket 0, as from minsplit=1, R reads beyond its data. Pass minbucket=1."
        )
    if not (isinstance(cp, Real) and math.isfinite(cp)):
        raise RexactError(f"cp must be a finite number, not {cp!r}.")
    check_choice("usesurrogate", usesurrogate, (0, 1, 2))
    check_choice("surrogatestyle", surrogatestyle, (0, 1))
    if count_of("maxdepth", maxdepth, least=1) > _DEEPEST:
        raise RexactError(f"maxdepth must be at most {_DEEPEST}, not {maxdepth}.")
    return Control(
        int(minsplit),
        least,
        float(cp),
        count_of("maxcompete", maxcompete),
        count_of("maxsurrogate", maxsurrogate),
        int(usesurrogate),
        xval if np.ndim(xval) else count_of("xval", xval),
        int(surrogatestyle),
        int(maxdepth),
    )
