"""What the trees say about the predictors, and the trees in R's layout."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rexact import arithmetic
from rexact.kernels.arrays import Doubles, Ints, Records
from rexact.kernels.trees.lists import LEFT

if TYPE_CHECKING:
    import pandas as pd

    from rexact.models.gbm.model import Gbm


def _depth_first(trees: Records) -> Ints:
    """For each tree, its nodes in R's order: a node, then its left, right and missing subtrees."""
    lefts, width = trees["left"], trees.shape[1]
    sizes, places = np.ones(trees.shape, np.int64), np.full(trees.shape, width)
    for node in reversed(range(width)):
        split = np.flatnonzero(lefts[:, node])
        sizes[split, node] += sum(sizes[split, lefts[split, node] + side] for side in range(3))
    places[:, 0] = 0
    for node in range(width):
        split = np.flatnonzero(lefts[:, node])
        place = places[split, node] + 1
        for child in (lefts[split, node] + side for side in range(3)):
            places[split, child], place = place, place + sizes[split, child]
    return places.argsort(axis=1, kind="stable")


def _in_rs_order(trees: Records) -> Records:
    return np.take_along_axis(trees, _depth_first(trees), axis=1)


def influence(trees: Records, predictors: int) -> Doubles:
    """R sums within each tree and then over the trees, both times in long double."""
    nodes, totals = _in_rs_order(trees), np.zeros(predictors)
    columns = np.where(nodes["left"] > 0, nodes["column"], -1)
    for column in np.unique(columns[columns >= 0]):
        having = (columns == column).any(axis=1)
        gains = np.where(columns[having] == column, nodes["improvement"][having], 0)
        totals[column] = arithmetic.sum(arithmetic.row_sums(gains))
    return totals


def tree_table(trees: Records, position: int, shrinkage: float) -> "pd.DataFrame":
    import pandas as pd

    tree, earlier = trees[position], trees[:position]
    order = _depth_first(tree[None])[0, : 1 + 3 * np.count_nonzero(tree["left"])]
    nodes, places = tree[order], order.argsort()
    is_split, values = nodes["left"] > 0, shrinkage * nodes["value"]
    codes, on_factor = np.where(is_split, nodes["threshold"], values), is_split & (nodes["subset"] >= 0)
    codes[on_factor] = np.count_nonzero(earlier["subset"][earlier["left"] > 0] >= 0) + np.arange(
        on_factor.sum()
    )
    children = {
        name: np.where(is_split, places[(nodes["left"] + side) * is_split], -1)
        for side, name in enumerate(("LeftNode", "RightNode", "MissingNode"))
    }
    return pd.DataFrame(
        {"SplitVar": np.where(is_split, nodes["column"], -1), "SplitCodePred": codes}
        | children
        | {
            "ErrorReduction": np.where(is_split, nodes["improvement"], 0),
            "Weight": nodes["weight"],
            "Prediction": values,
        }
    )


def _used_levels(fit: "Gbm", column: int) -> Any:
    levels = np.array(fit.design.predictors[column].levels)
    return levels[~np.isnan(fit.renumbering[column][1:])] if column in fit.renumbering else levels


def factor_splits(fit: "Gbm") -> list[Ints]:
    nodes = _in_rs_order(fit.ensemble.trees)
    return [
        np.where(
            fit.ensemble.subsets[node["subset"], : len(_used_levels(fit, node["column"]))] == LEFT, -1, 1
        )
        for node in nodes[(nodes["left"] > 0) & (nodes["subset"] >= 0)]
    ]


def grid_of(fit: "Gbm", column: int, resolution: int) -> tuple[Any, Doubles]:
    """The values to show, and the same as the trees read them: levels from 0."""
    if fit.design.predictors[column].kind in ("numeric", "logical"):
        grid = np.linspace(fit.ranges[0, column], fit.ranges[1, column], resolution)
        return grid, grid
    levels = _used_levels(fit, column)
    return levels, np.arange(len(levels), dtype=np.float64)


def dependence(fit: "Gbm", column: int, grid: Doubles, iterations: int) -> Doubles:
    """Friedman's weighted traversal: at a split on another predictor, both sides count by their weights."""
    classes = len(fit.classes) or 1
    trees = fit.ensemble.trees[: iterations * classes]
    scores = np.full((len(grid), classes), fit.init_f)
    for point, value in enumerate(grid):
        values = fit.options.shrinkage * trees["value"]
        for place in reversed(range(trees.shape[1])):
            split = np.flatnonzero(trees["left"][:, place])
            nodes = trees[split, place]
            left, right = (trees["weight"][split, nodes["left"] + side] for side in range(2))
            is_own = nodes["column"] == column
            left_share = np.where(is_own, value < nodes["threshold"], left / (left + right))
            if (on_factor := is_own & (nodes["subset"] >= 0)).any():
                left_share[on_factor] = fit.ensemble.subsets[nodes["subset"][on_factor], point] == LEFT
            on_left, on_right = values[split, nodes["left"]], values[split, nodes["left"] + 1]
            values[split, place] = left_share * on_left + (1 - left_share) * on_right
        scores[point] += values[:, 0].reshape(-1, classes).sum(axis=0)
    return scores
