"""How `train` resamples."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rexact.caret import resamples
from rexact.caret.resamples import Resamples
from rexact.draws import sample
from rexact.errors import NotPortedError, RexactError, check_choice, refuse_options
from rexact.formula import Variable
from rexact.formula.rows import positions_of
from rexact.stream import Rng
from rexact.vectors import count_of

_METHODS = ("boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "none")
_LARGEST_INTEGER = 2**31 - 1


@dataclass(frozen=True, repr=False, eq=False)
class TrainControl:
    method: str
    number: int
    repeats: int
    p: float
    search: str
    return_resamp: str
    index: Resamples
    """The rows that each resample trains on. Unless the caller gave them, empty until `train` draws them."""

    def __repr__(self) -> str:
        repeats = f", {self.repeats} repeats" if self.method == "repeatedcv" else ""
        return f"<train_control {self.method}: number {self.number}{repeats}>"

    def with_resamples(self, outcome: Variable, rng: Rng) -> "TrainControl":
        """caret draws one seed from the caller's stream, and the resamples from a stream of their own."""
        own = rng.seeded(int(sample(_LARGEST_INTEGER, 1, rng=rng)[0]) + 1)
        size = len(outcome.values)
        given = {name: positions_of(rows, size) for name, rows in self.index.items()}
        return replace(self, index=given or self._draw(outcome, own))

    def _draw(self, outcome: Variable, rng: Rng) -> Any:
        match self.method:
            case "boot":
                return resamples.create_resample(outcome, self.number, rng=rng)
            case "cv":
                return resamples.create_folds(outcome, self.number, return_train=True, rng=rng)
            case "repeatedcv":
                return resamples.create_multi_folds(outcome, self.number, self.repeats, rng=rng)
            case "LOOCV":
                return resamples.create_folds(outcome, len(outcome.values), return_train=True, rng=rng)
            case "LGOCV":
                return resamples.create_data_partition(outcome, self.number, self.p, rng=rng)
        return {"Resample1": np.arange(len(outcome.values))}


def train_control(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    *,
    p: float = 0.75,
    search: str = "grid",
    return_resamp: str = "final",
    index: Any = None,
    class_probs: bool = False,
    verbose_iter: bool = False,
    allow_parallel: bool = True,
    **unported: Any,
) -> TrainControl:
    """R's `trainControl`. The last three options change no result, in R or here."""
    refuse_options("train_control", unported)
    if method not in _METHODS:
        raise NotPortedError(f"train_control() supports the methods {', '.join(_METHODS)}, not {method!r}.")
    check_choice("search", search, ("grid", "random"))
    check_choice("return_resamp", return_resamp, ("final", "all", "none"))
    has_folds = method in ("cv", "repeatedcv")
    if number is None:
        number = 10 if has_folds else 25
    return TrainControl(
        method,
        count_of("number", number, 2 if has_folds else 1),
        1 if repeats is None else count_of("repeats", repeats, 1),
        p,
        search,
        return_resamp,
        {} if index is None else _named_index(index),
    )


def _named_index(index: Any) -> Resamples:
    if not isinstance(index, Mapping | list | tuple) or not index:
        raise RexactError("index must be a dict or a list with the training rows of each resample.")
    return dict(index) if isinstance(index, Mapping) else resamples.named("Resample", index)
