"""The data and the options of a boosted model. The data are prepared once for any number of fits."""

from numbers import Real
from typing import NamedTuple

import numpy as np

from rexact.errors import NotPortedError, RexactError, check_choice
from rexact.formula import Design, Frame, Variable
from rexact.kernels.arrays import Doubles, Ints
from rexact.models.ranked import Ranked, check_main_effects, ranked
from rexact.vectors import count_of

# In the order of the kernels' constants
DISTRIBUTIONS = ("gaussian", "bernoulli", "adaboost", "multinomial")
_UNPORTED = ("laplace", "tdist", "huberized", "poisson", "coxph", "quantile", "pairwise")
_DEEPEST = 49


class Options(NamedTuple):
    n_trees: int = 100
    interaction_depth: int = 1
    n_minobsinnode: int = 10
    shrinkage: float = 0.1
    bag_fraction: float = 0.5

    def checked(self) -> "Options":
        depth = count_of("interaction_depth", self.interaction_depth, least=1)
        if depth > _DEEPEST:
            raise RexactError(f"interaction_depth must be at most {_DEEPEST}, not {depth}.")
        if not (isinstance(self.shrinkage, Real) and 0 <= float(self.shrinkage) < np.inf):
            raise RexactError(f"shrinkage must be a number of at least 0, not {self.shrinkage!r}.")
        return Options(
            count_of("n_trees", self.n_trees, least=1),
            depth,
            count_of("n_minobsinnode", self.n_minobsinnode, least=1),
            float(self.shrinkage),
            fraction("bag_fraction", self.bag_fraction),
        )


def fraction(name: str, value: object) -> float:
    if not (isinstance(value, Real) and 0 < float(value) <= 1):
        raise RexactError(f"{name} must be above 0 and at most 1, not {value!r}.")
    return float(value)


class TrainingSet(NamedTuple):
    design: Design
    distribution: str
    predictors: Ranked
    y: Doubles
    """For the multinomial, positions among the response's levels."""
    weights: Doubles | None

    @classmethod
    def of(cls, frame: Frame, distribution: str | None = None) -> "TrainingSet":
        check_main_effects("gbm", frame.design)
        response = frame.response
        if np.isnan(response.values).any():
            raise RexactError(f"{response.name} has missing values. Leave out those rows.")
        if distribution is None:
            distribution = _guessed_distribution(response)
        if distribution in _UNPORTED:
            raise NotPortedError(f"gbm() does not support distribution={distribution!r}.")
        check_choice("distribution", distribution, DISTRIBUTIONS)
        if distribution == "multinomial":
            response = response.as_factor().without_unused_levels()
        else:
            _check_numbers(response, distribution)
        design = frame.design._replace(response=response.without_values())
        predictors = ranked(frame.data_matrix("F", allow_infinite=True).T, design)
        weights = None if frame.weights is None else frame.case_weights()
        return cls(design, distribution, predictors, response.values.copy(), weights)

    def take(self, rows: Ints) -> "TrainingSet":
        """These rows, in this order, with repeats."""
        weights = None if self.weights is None else self.weights[rows]
        return self._replace(predictors=self.predictors.take(rows), y=self.y[rows], weights=weights)


def _guessed_distribution(response: Variable) -> str:
    if len(np.unique(response.values)) == 2:
        return "bernoulli"
    return "gaussian" if response.kind in ("numeric", "logical") else "multinomial"


def _check_numbers(response: Variable, distribution: str) -> None:
    are_numbers = response.kind in ("numeric", "logical")
    if distribution == "gaussian":
        if not (are_numbers and np.isfinite(response.values).all()):
            raise RexactError(f"The gaussian distribution needs finite numbers in {response.name}.")
    elif not (are_numbers and ((response.values == 0) | (response.values == 1)).all()):
        raise RexactError(f"The {distribution} distribution needs the numbers 0 and 1 in {response.name}.")
