"""Linear models, nearest neighbours and linear discriminants."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

import rexact
from rexact.caret.inputs import Inputs, columns_of
from rexact.caret.methods.base import Candidate, FitRows, Method, Options, Type, codes_of, overall
from rexact.errors import RexactError
from rexact.formula import variable_of
from rexact.stream import Rng
from rexact.vectors import count_of


class _Regression(Method):
    def importance(self, model: Any) -> pd.DataFrame:
        """The size of each coefficient's t or z."""
        return overall(model.coefficient_table.iloc[:, 2].drop("(Intercept)", errors="ignore").abs())


class Linear(_Regression):
    label = "Linear Regression"
    parameters = ("intercept",)
    classifies = False

    def default_grid(self, inputs: Inputs, length: int, rng: Rng) -> dict[str, Any]:
        return {"intercept": True}

    def check(self, candidate: Candidate) -> None:
        if candidate["intercept"] not in (True, False):
            raise RexactError(f"intercept must be True or False, not {candidate['intercept']!r}.")

    def fit(self, data: FitRows, candidate: Candidate, rng: Rng, options: Options) -> Any:
        formula = ".outcome ~ ." if candidate["intercept"] else ".outcome ~ 0 + ."
        return rexact.lm(formula, columns_of(data.x) | {".outcome": data.y}, **options)

    def predict(self, model: Any, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Any]:
        return [model.predict(columns_of(x))]


class GeneralisedLinear(_Regression):
    label = "Generalized Linear Model"

    def fit(self, data: FitRows, candidate: Candidate, rng: Rng, options: Options) -> Any:
        classes = len(variable_of("y", data.y).levels)
        if classes > 2:
            raise RexactError(f"The method 'glm' tells two classes apart, not {classes}.")
        settings: Options = {"family": "binomial" if classes else "gaussian"} | options
        if isinstance(data.x, np.ndarray):
            return rexact.glm(x=data.x, y=data.y, **settings)
        return rexact.glm(".outcome ~ .", columns_of(data.x) | {".outcome": data.y}, **settings)

    def predict(self, model: Any, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Any]:
        means = np.asarray(model.predict(x if model.design.formula is None else columns_of(x), "response"))
        if model.design.response.is_numeric:
            return [means]
        return [np.column_stack([1 - means, means]) if type == "prob" else np.heaviside(means - 0.5, 1)]


class Neighbours(Method):
    label = "k-Nearest Neighbors"
    parameters = ("k",)

    def default_grid(self, inputs: Inputs, length: int, rng: Rng) -> dict[str, Any]:
        return {"k": 5 + 2 * np.arange(length)}

    def check(self, candidate: Candidate) -> None:
        count_of("k", candidate["k"], 1)

    def complexity(self, candidate: Candidate) -> tuple[Any, ...]:
        return (-candidate["k"],)

    def fit(self, data: FitRows, candidate: Candidate, rng: Rng, options: Options) -> Any:
        learner = rexact.knnreg if variable_of("y", data.y).is_numeric else rexact.knn3
        return learner(x=data.x, y=data.y, k=candidate["k"], **options)

    def predict(self, model: Any, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Any]:
        if model.design.response.is_numeric:
            return [model.predict(x)]
        return [codes_of(model.predict(x, "class" if type == "raw" else type, rng=rng), model)]


class Lda(Method):
    label = "Linear Lda Analysis"
    regresses = False

    def fit(self, data: FitRows, candidate: Candidate, rng: Rng, options: Options) -> Any:
        return rexact.lda(data.x, data.y, **options)

    def predict(self, model: Any, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Any]:
        predicted = model.predict(x, rng=rng)
        return [predicted.posterior if type == "prob" else codes_of(predicted.class_, model)]
