"""Which rows a model uses: R's `subset` and `na.action`."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from rexact.errors import RexactError, check_choice, warn
from rexact.formula.variables import Variable, variable_of
from rexact.kernels.arrays import Ints

Missing = Literal["omit", "fail", "pass"]
NaAction = Literal["omit", "fail"]


def checked_action(na_action: NaAction | None) -> NaAction | None:
    """For a model that cannot fit incomplete rows. None leaves the choice to `frame_of`."""
    if na_action is not None:
        check_choice("na_action", na_action, ("omit", "fail"))
    return na_action


def positions_of(subset: Any, size: int) -> Ints:
    """From positions that count from 0, or from one flag for each row."""
    chosen = variable_of("subset", subset)
    values = chosen.values
    if chosen.kind == "logical":
        if len(values) != size:
            raise RexactError(f"subset has {len(values)} flags, but the data have {size} rows.")
        return np.flatnonzero(values == 1)
    if not chosen.is_numeric or not ((values >= 0) & (values < size) & (values == np.floor(values))).all():
        raise RexactError(f"subset must hold positions from 0 to {size - 1}, or a flag for each row.")
    return chosen.codes


def complete_rows(variables: Sequence[Variable], missing: Missing) -> Ints | None:
    """None if no row is left out."""
    incomplete = [variable for variable in variables if np.count_nonzero(np.isnan(variable.values))]
    if not incomplete or missing == "pass":
        return None
    gaps = [np.isnan(v.values).reshape(len(v.values), -1).any(axis=1) for v in incomplete]
    if missing == "fail":
        raise RexactError(f"{incomplete[0].name} has missing values, the first in row {gaps[0].argmax()}.")
    return np.flatnonzero(~np.any(gaps, axis=0))


def warn_of_dropped_rows(kept: int, size: int, remedy: str = "") -> None:
    """For a `predict` that, like R's, returns fewer predictions than it was given rows."""
    if kept < size:
        found = f"{size - kept} of {size} new rows have missing values and get no prediction, as in R."
        warn(f"{found} {remedy}".rstrip())
