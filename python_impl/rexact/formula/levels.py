"""New data's levels, paired by name with those of the training data."""

from typing import Literal

import numpy as np

from rexact.errors import RexactError, warn
from rexact.formula.variables import Variable

Unseen = Literal["fail", "missing"]
"""What becomes of a level that the training data did not have."""


def conformed(new: Variable, trained: Variable, unseen: Unseen, is_numbered_afresh: bool) -> Variable:
    if new.kind == trained.kind and new.levels == trained.levels:
        return trained.with_values(new.values)
    if np.isnan(new.values).all():
        return trained.with_values(new.values)
    if trained.kind in ("numeric", "logical"):
        raise RexactError(
            f"{trained.name} was {trained.kind} in training, but is {new.kind} in the new data."
        )
    new = new.as_factor()
    codes = new.codes_among(trained.levels)
    is_unseen = codes < 0
    if unseen == "fail" and is_unseen.any():
        names = [new.levels[code] for code in np.unique(new.values[is_unseen]).astype(int)]
        raise RexactError(f"{trained.name} has levels that were not in the training data: {names[:10]}.")
    codes[is_unseen] = np.nan
    if is_numbered_afresh:
        _warn_of_mistaken_level(new, trained.with_values(codes))
    return trained.with_values(codes)


def _warn_of_mistaken_level(by_position: Variable, by_name: Variable) -> None:
    mistaken = abs(by_position.values - by_name.values) > 0
    if mistaken.any():
        code = int(by_position.values[mistaken.argmax()])
        taken_for = repr(by_name.levels[code]) if code < len(by_name.levels) else "a level beyond the last"
        warn(
            f"{by_name.name} has other levels in the new data than in training. rexact pairs them by name, "
            f"but R pairs them by position and would take {by_position.levels[code]!r} for {taken_for}. "
            "For the same predictions, give the new data the training levels in both languages."
        )
