"""What `train` must know of a model: its tuning parameters, and how to fit it and predict from it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from rexact.caret.inputs import Inputs
from rexact.errors import NotPortedError, RexactError
from rexact.formula import variable_of
from rexact.formula.tables import take_rows
from rexact.kernels.arrays import Ints
from rexact.stream import Rng

Candidate = dict[str, Any]
Options = dict[str, Any]
Type = Literal["raw", "prob"]


class FitRows(NamedTuple):
    x: Any
    y: Any

    def take(self, rows: Ints) -> "FitRows":
        return FitRows(take_rows(self.x, rows), self.y[rows])


class Method(ABC):
    label: str
    parameters: tuple[str, ...] = ("parameter",)
    """In the order of the columns of caret's results. A model without any has this one, set to "none"."""
    classifies = regresses = True
    takes_missing = False

    def default_grid(self, inputs: Inputs, length: int, rng: Rng) -> dict[str, Any]:
        return {"parameter": "none"}

    def random_grid(self, inputs: Inputs, length: int, rng: Rng) -> dict[str, Any]:
        if self.parameters != Method.parameters:
            raise NotPortedError("train() supports search='random' only for 'rf' and 'rpart'.")
        return self.default_grid(inputs, length, rng)

    def check(self, candidate: Candidate) -> None:
        if candidate["parameter"] != "none":
            raise RexactError(f"{self.label} has nothing to tune, so its parameter is 'none'.")

    def position(self, candidate: Candidate) -> tuple[Any, ...]:
        """Sorts the results."""
        return tuple(candidate.values())

    def complexity(self, candidate: Candidate) -> tuple[Any, ...]:
        """Sorts the candidates simplest first, which decides between equal scores."""
        return self.position(candidate)

    def fits(self, grid: Sequence[Candidate]) -> list[list[Candidate]]:
        """The candidates that each fit serves. The first of them is the one fitted."""
        return [[candidate] for candidate in grid]

    def read(self, x: Any, y: Any, options: Options) -> tuple[Any, Any]:
        """The work that all resamples share: data for `fit`, with a `take`, and x for `predict`."""
        return FitRows(x, y), x

    @abstractmethod
    def fit(self, data: Any, candidate: Candidate, rng: Rng, options: Options) -> Any: ...

    def final_fit(self, data: Any, candidate: Candidate, rng: Rng, options: Options) -> Any:
        """The fit that the caller gets, with the parts that resampling has no use for."""
        return self.fit(data, candidate, rng, options)

    @abstractmethod
    def predict(self, model: Any, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Any]:
        """For each candidate: numbers, positions among the model's levels, or a column for each level."""

    def held_out_x(self, x: Any, model: Any) -> Any:
        """Held-out rows as R's `predict` reads them."""
        return x

    def importance(self, model: Any) -> pd.DataFrame | None:
        """None if the model has no measure of its own."""
        return None


def codes_of(predicted: Any, model: Any) -> Any:
    """Classes as positions among the model's levels. Numbers and probabilities stay as they are."""
    if isinstance(predicted, pd.Categorical):
        return predicted.codes
    if np.asarray(predicted).dtype.kind == "f":
        return predicted
    return variable_of("y", predicted).codes_among(model.design.response.levels)


def for_trees(x: Any, model: Any) -> Any:
    """A matrix of doubles already is what a tree reads."""
    is_read = isinstance(x, np.ndarray) and x.dtype == np.float64
    return x if is_read and x.shape[1:] == (len(model.design.predictors),) else model.design.frame(x, "pass")


def overall(values: "pd.Series[float]") -> pd.DataFrame:
    return values.rename_axis(None).astype(float).to_frame("Overall")
