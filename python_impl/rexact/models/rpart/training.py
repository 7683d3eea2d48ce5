"""The data of a tree, prepared once for any number of fits, and the options that refer to them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rexact import arithmetic
from rexact.errors import NotPortedError, RexactError, check_choice
from rexact.formula import Design, Frame
from rexact.kernels.arrays import Doubles, Ints
from rexact.keywords import known_keywords
from rexact.models.ranked import Ranked, check_main_effects, ranked
from rexact.vectors import doubles


class TrainingSet(NamedTuple):
    design: Design
    predictors: Ranked
    y: Doubles
    """Numbers, or else classes from 0."""
    weights: Doubles

    @classmethod
    def of(cls, frame: Frame, method: str | None = None) -> "TrainingSet":
        """All the frame's rows, none of which may lack the response."""
        check_main_effects("rpart", frame.design)
        if method in ("poisson", "exp"):
            raise NotPortedError(f"rpart() does not support method={method!r}.")
        check_choice("method", method, (None, "anova", "class"))
        response, has_levels = frame.response, frame.response.kind not in ("numeric", "logical")
        if method == "class" or (has_levels and method is None):
            response = response.as_factor()
        elif has_levels:
            raise RexactError(f"method='anova' needs a numeric response, and {response.name} is not.")
        elif not np.isfinite(response.values).all():
            raise RexactError(f"{response.name} has infinite values.")
        else:
            response = response._replace(kind="numeric", levels=())
        x = frame.data_matrix("F", allow_infinite=True).T
        x[np.isinf(x)] = np.nan
        design = frame.design._replace(response=response.without_values())
        return cls(design, ranked(x, design), response.values.copy(), frame.case_weights())

    def take(self, rows: Ints) -> "TrainingSet":
        """These rows, in this order, with repeats."""
        return TrainingSet(self.design, self.predictors.take(rows), self.y[rows], self.weights[rows])

    def class_count(self) -> int:
        """R counts up to the highest level that occurs. A regression has 0."""
        if self.design.response.is_numeric:
            return 0
        if self.y.max() == 0:
            raise RexactError(f"A classification needs two classes, but {self.design.response.name} has one.")
        return int(self.y.max()) + 1


class Parms(NamedTuple):
    prior: Doubles | None
    loss: Doubles
    split: str


def checked_parms(given: Mapping[str, Any] | None, classes: int) -> Parms:
    if not isinstance(given, Mapping | None):
        raise RexactError(f"parms must be a dict with any of prior, loss and split, not {given!r}.")
    if given and not classes:
        raise RexactError("parms apply to classification alone. For a numeric response, add method='class'.")
    parms = known_keywords("parms", given or {}, Parms._fields, {})
    prior, loss, split = parms.get("prior"), parms.get("loss"), parms.get("split", "gini")
    check_choice("split", split, ("gini", "information"))
    return Parms(
        None if prior is None else _prior(doubles("prior", prior), classes),
        1 - np.eye(classes) if loss is None else _loss(doubles("loss", loss), classes),
        split,
    )


def _prior(prior: Doubles, classes: int) -> Doubles:
    if prior.shape != (classes,) or arithmetic.sum(prior) != 1 or (prior < 0).any():
        raise RexactError(f"prior must have {classes} shares that sum to 1, not {prior.tolist()}.")
    if not prior.all():
        raise NotPortedError("rpart() does not support a prior of 0. Leave out that class's rows.")
    return prior


def _loss(loss: Doubles, classes: int) -> Doubles:
    if loss.shape != (classes, classes):
        raise RexactError(f"loss must be a {classes} by {classes} matrix, with a row for each true class.")
    if loss.diagonal().any() or not (np.isfinite(loss) & (loss >= 0)).all() or not loss.any(axis=1).all():
        raise RexactError(
            "loss must be finite and not negative, with zeros on its diagonal but no row of zeros."
        )
    return loss


def checked_costs(cost: Any, predictors: int) -> Doubles:
    if cost is None:
        return np.ones(predictors)
    costs = doubles("cost", cost)
    if costs.shape != (predictors,) or not (costs > 0).all():
        raise RexactError(f"cost must have a positive number for each of the {predictors} predictors.")
    return costs
