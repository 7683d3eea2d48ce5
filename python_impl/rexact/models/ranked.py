"""Predictors as rpart and gbm read them: ranked once, so that any sample of their rows sorts quickly."""

from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Design
from rexact.kernels.arrays import Doubles, Flags, Ints, Ints32
from rexact.kernels.trees.lists import fill_ranks


class Ranked(NamedTuple):
    x: Doubles
    """A row for each predictor. Levels count from 1, and NaN is missing."""
    levels: Ints
    """The number of levels, or 0 for a predictor that is split by a threshold."""
    ranks: Ints32
    """Like `x`, from 0. A missing number has the rank of 0."""
    distinct: Ints
    tied: Flags
    """Copies of one row do not count as ties, since their order cannot matter."""

    def take(self, rows: Ints) -> "Ranked":
        return self._replace(x=self.x.take(rows, axis=1), ranks=self.ranks.take(rows, axis=1))

    def incomplete(self) -> Flags:
        return np.isnan(self.x).any(axis=1)


def ranked(x: Doubles, design: Design) -> Ranked:
    levels = np.array([len(v.levels) if v.kind in ("factor", "character") else 0 for v in design.predictors])
    missing = np.isnan(x)
    has_missing = missing.any()
    keys = np.where(missing, np.minimum(levels, 1.0)[:, None], x) if has_missing else x
    ranks, distinct = np.empty(x.shape, np.int32), levels.copy()
    numeric = np.flatnonzero(levels == 0)
    if len(numeric) < len(levels):
        ranks[levels > 0] = keys[levels > 0] - 1
        keys = keys[numeric]
    fill_ranks(keys, keys.argsort(axis=1), numeric, ranks, distinct)
    return Ranked(x, levels, ranks, distinct, distinct < x.shape[1])


def check_main_effects(function: str, design: Design) -> None:
    if not design.predictors:
        raise RexactError(f"{function}() needs at least one predictor.")
    if any(len(term) > 1 for term in design.terms):
        raise RexactError(f"Trees split on one variable at a time, so {function}() takes no interactions.")
