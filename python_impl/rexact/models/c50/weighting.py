"""Case weights and misclassification costs, and the row weights that a fit starts from."""

from typing import Any, NamedTuple

import numpy as np

from rexact.errors import RexactError, warn
from rexact.formula import Variable, variable_of
from rexact.kernels.arrays import Doubles, Singles, Words
from rexact.models.c50.text import read_data
from rexact.vectors import doubles

NO_COSTS = np.empty((0, 0))
# Beyond this ratio of weights, their sums depend on the order of addition, and ours is not R's.
_EXACT_SPAN = 1e12


class Weighting(NamedTuple):
    rows: Singles
    costs: Doubles
    """[predicted, true]; empty if every error costs the same."""
    classes: tuple[float, float] | None
    """With costs, C5.0 grows a tree of two classes on reweighted rows."""
    is_plain: bool


def cost_matrix(given: Any, response: Variable) -> Doubles:
    """In the order of the levels, with nothing on the diagonal and at least 1 elsewhere."""
    if given is None:
        return NO_COSTS
    costs, classes = doubles("costs", given), len(response.levels)
    if costs.shape != (classes, classes):
        raise RexactError(f"costs must be a {classes} by {classes} matrix, not one of shape {costs.shape}.")
    if not (np.abs(costs) <= np.finfo(np.float32).max).all():
        raise RexactError("costs must be finite in C5.0's single precision, with no missing values.")
    if hasattr(given, "columns"):
        order = _columns_by_level(given, response)
        costs = costs[np.ix_(order, order)]
    costs = np.maximum(costs, 1).astype(np.float32, order="C").astype(np.float64)
    np.fill_diagonal(costs, 0)
    return costs if costs.max() > 1 else NO_COSTS


def _columns_by_level(table: Any, response: Variable) -> list[int]:
    columns = variable_of("costs", list(table.columns)).as_factor()
    names = [columns.levels[code] for code in columns.codes]
    if sorted(names) != sorted(response.levels):
        raise RexactError(f"The columns of costs are {names}, but the classes are {list(response.levels)}.")
    rows = list(getattr(table, "index", table.columns))
    if rows not in (list(table.columns), list(range(len(names)))):
        warn("As in R, the rows of costs are taken in the order of its columns, whatever their own names.")
    return [names.index(level) for level in response.levels]


def read_weights(given: Doubles) -> Singles:
    weights = read_data(given.reshape(-1, 1))[:, 0]
    if np.isinf(weights).any():
        raise RexactError("weights must be finite in C5.0's single precision.")
    if len(used := weights[weights > 0]) and float(used.max()) > _EXACT_SPAN * float(used.min()):
        warn("The weights span more than 12 orders of magnitude, so the tree may not be R's.")
    return weights


def weighting_of(labels: Words, given: Singles | None, costs: Doubles) -> Weighting:
    """A weight that is zero, negative or missing counts as an average one."""
    relative = sizes = np.ones(len(labels))
    if given is not None and (is_valid := given > 0).any():
        sizes = np.where(is_valid, given, 1).astype(np.float64)
        relative = np.where(is_valid, sizes / sizes[is_valid].mean(), 1)
    if len(costs) != 2:
        return Weighting(relative.astype(np.float32), costs, None, given is None)
    totals, errors = np.bincount(labels, sizes, 2), np.array([costs[1, 0], costs[0, 1]])
    classes = (errors / np.float32((totals * errors).sum() / totals.sum())).astype(np.float32)
    first, second = classes.tolist()
    return Weighting((classes[labels] * relative).astype(np.float32), costs, (first, second), False)
