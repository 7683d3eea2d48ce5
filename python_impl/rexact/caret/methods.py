"""What `train` knows of each model: its tuning parameters, and how to fit it and predict from it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

import rexact
from rexact.errors import NotPortedError, RexactError
from rexact.formula import Variable
from rexact.formula.tables import Table
from rexact.stream import Rng
from rexact.vectors import count_of

Candidate = dict[str, Any]


class Method(ABC):
    """Its models are reached through `rexact`, so that only the one in use is imported."""

    parameters: tuple[str, ...]
    classifies = regresses = True

    @abstractmethod
    def default_grid(self, columns: int, outcome: Variable, length: int) -> dict[str, Any]: ...

    def random_grid(self, columns: int, length: int, rng: Rng) -> dict[str, Any]:
        raise NotPortedError("train() supports search='random' only for the method 'rf'.")

    @abstractmethod
    def check(self, candidate: Candidate) -> None: ...

    def fits(self, grid: Sequence[Candidate]) -> list[list[Candidate]]:
        """The candidates that each fit serves. The first of them is the one fitted."""
        return [[candidate] for candidate in grid]

    @abstractmethod
    def fit(self, x: Any, y: Any, candidate: Candidate, rng: Rng, options: dict[str, Any]) -> Any: ...

    @abstractmethod
    def predict(self, model: Any, x: Any, type: str, rng: Rng) -> Any: ...

    def held_out(self, model: Any, x: Any, served: Sequence[Candidate], rng: Rng) -> list[Any]:
        """For each candidate, numbers, or positions in the levels of a Categorical outcome."""
        predicted = self.predict(model, x, "raw", rng)
        return [getattr(predicted, "codes", predicted)]


class RandomForest(Method):
    parameters = ("mtry",)

    def default_grid(self, columns: int, outcome: Variable, length: int) -> dict[str, Any]:
        if length == 1:
            return {"mtry": max(columns // 3, 1) if outcome.is_numeric else math.isqrt(columns)}
        if columns < 500:
            spaced = np.linspace(2, max(columns, 2), min(length, columns))
        else:
            spaced = rexact.power(2, np.linspace(1, math.log2(columns), min(length, columns)))
        return {"mtry": np.floor(spaced).astype(np.int64)}

    def random_grid(self, columns: int, length: int, rng: Rng) -> dict[str, Any]:
        return {"mtry": rexact.sample(columns, length, replace=True, rng=rng) + 1}

    def check(self, candidate: Candidate) -> None:
        count_of("mtry", candidate["mtry"])

    def fit(self, x: Any, y: Any, candidate: Candidate, rng: Rng, options: dict[str, Any]) -> Any:
        return rexact.random_forest(x=x, y=y, mtry=candidate["mtry"], rng=rng, **options)

    def predict(self, model: Any, x: Any, type: str, rng: Rng) -> Any:
        return model.predict(x, "response" if type == "raw" else type, rng=rng)


class C50(Method):
    parameters = ("model", "winnow", "trials")
    regresses = False

    def default_grid(self, columns: int, outcome: Variable, length: int) -> dict[str, Any]:
        raise NotPortedError(
            "caret's default grid for C5.0 holds rules and winnowing, which c50() does not support. "
            "Pass one such as tune_grid={'trials': [1, 10, 20], 'model': 'tree', 'winnow': False}."
        )

    def check(self, candidate: Candidate) -> None:
        if candidate["model"] != "tree":
            raise NotPortedError(f"train() supports C5.0's model 'tree', not {candidate['model']!r}.")
        if candidate["winnow"]:
            raise NotPortedError("train() does not support C5.0's winnow.")
        count_of("trials", candidate["trials"], 1)

    def fits(self, grid: Sequence[Candidate]) -> list[list[Candidate]]:
        """Fewer trials are the first trees of the longest fit, although a shorter fit would differ."""
        longest = max(grid, key=lambda candidate: candidate["trials"])
        return [[longest, *(candidate for candidate in grid if candidate is not longest)]]

    def fit(self, x: Any, y: Any, candidate: Candidate, rng: Rng, options: dict[str, Any]) -> Any:
        return rexact.c50(x, y, candidate["trials"], rng=rng, **options)

    def predict(self, model: Any, x: Any, type: str, rng: Rng) -> Any:
        return model.predict(x, "class" if type == "raw" else type)

    def held_out(self, model: Any, x: Any, served: Sequence[Candidate], rng: Rng) -> list[Any]:
        frame = model.design.frame(x)
        return [model.classify(frame, int(candidate["trials"]))[0] for candidate in served]


class LinearModel(Method):
    parameters = ("intercept",)
    classifies = False

    def default_grid(self, columns: int, outcome: Variable, length: int) -> dict[str, Any]:
        return {"intercept": True}

    def check(self, candidate: Candidate) -> None:
        if candidate["intercept"] not in (True, False):
            raise RexactError(f"intercept must be True or False, not {candidate['intercept']!r}.")

    def fit(self, x: Any, y: Any, candidate: Candidate, rng: Rng, options: dict[str, Any]) -> Any:
        formula = ".outcome ~ ." if candidate["intercept"] else ".outcome ~ 0 + ."
        return rexact.lm(formula, _columns(x) | {".outcome": y}, **options)

    def predict(self, model: Any, x: Any, type: str, rng: Rng) -> Any:
        return model.predict(_columns(x))


def _columns(x: Any) -> dict[str, Any]:
    table = Table(x)
    return {name: table.column_at(position) for position, name in enumerate(table.names)}


METHODS = {"rf": RandomForest(), "C5.0": C50(), "lm": LinearModel()}
