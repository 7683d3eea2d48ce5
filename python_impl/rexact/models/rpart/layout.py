"""The kernels' tree, laid out as the tables of R's object."""

import functools
from typing import TYPE_CHECKING

import numpy as np

from rexact import arithmetic
from rexact.formula import Design
from rexact.formula.collation import sort_key
from rexact.kernels.arrays import Doubles, Flags, Ints, Records, Words
from rexact.kernels.rpart.structures import Tree
from rexact.kernels.trees.lists import LEFT, NEITHER, RIGHT, Sides

if TYPE_CHECKING:
    import pandas as pd

_CSPLIT_CODES = np.array([1, 3, 2])  # by side


def node_numbers(nodes: Records) -> list[int]:
    numbers = [1]
    for place, parent in enumerate(nodes["parent"].tolist()[1:], 1):
        numbers.append(2 * numbers[parent] + (place != parent + 1))
    return numbers


def frame(tree: Tree, design: Design, complexity: Doubles) -> "pd.DataFrame":
    import pandas as pd

    nodes, is_split = tree.nodes, tree.nodes["right"] > 0
    names = np.full(len(nodes), "<leaf>", object)
    names[is_split] = _names(design)[tree.splits["column"][nodes["first_split"][is_split]]]
    columns = {
        "var": names,
        "n": nodes["size"].astype(np.int64),
        "wt": nodes["weight"],
        "dev": nodes["risk"],
        "yval": nodes["value"],
        "complexity": complexity,
        "ncompete": nodes["competitors"].astype(np.int64),
        "nsurrogate": nodes["surrogates"].astype(np.int64),
    }
    return pd.DataFrame(columns, node_numbers(nodes))


def cp_frame(table: Doubles) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(table, columns=_cp_headings()[: table.shape[1]], copy=False)


@functools.cache
def _cp_headings() -> "pd.Index[str]":
    """pandas takes as long to make an index of strings as a small tree takes to grow."""
    import pandas as pd

    return pd.Index(["CP", "nsplit", "rel error", "xerror", "xstd"])


def final_nodes(nodes: Records, members: Words) -> Ints:
    """For each training row. Among a node's members, those that went to neither child come last."""
    passed_on = (nodes["left_size"] + nodes["right_size"]) * (nodes["right"] > 0)
    order = np.argsort(nodes["start"] + passed_on, kind="stable")
    ends = np.empty(len(members), np.int64)
    ends[members] = order.repeat((nodes["size"] - passed_on)[order])
    return ends


def level_sides(tree: Tree, split: np.void, levels: int) -> Sides:
    """Of a factor, ordered or not. A level on an ordered factor's threshold counts as low."""
    if split["directions"] >= 0:
        return tree.directions[split["directions"] :][:levels]
    return np.asarray(split["low_side"] ^ (np.arange(1, levels + 1) > split["threshold"]), np.uint8)


def split_tables(tree: Tree, design: Design) -> "tuple[pd.DataFrame, Ints]":
    import pandas as pd

    inner = tree.nodes[tree.nodes["right"] > 0]
    splits = tree.splits[_runs(inner["first_split"], 1 + inner["competitors"] + inner["surrogates"])]
    levels = np.array([0 if v.kind == "logical" else len(v.levels) for v in design.predictors])
    counts, is_ordered = levels[splits["column"]], _is_ordered(design)
    on_ordered = is_ordered[splits["column"]]
    listed = np.append(np.flatnonzero(splits["directions"] >= 0), np.flatnonzero(on_ordered))
    csplit = np.full(
        (len(listed), levels[~is_ordered | on_ordered.any()].max(initial=0)), _CSPLIT_CODES[NEITHER]
    )
    for row, place in enumerate(listed):
        csplit[row, : counts[place]] = _CSPLIT_CODES[level_sides(tree, splits[place], counts[place])]
    index = splits["threshold"].copy()
    index[listed] = np.arange(len(listed))
    columns = {
        "count": splits["count"].astype(np.int64),
        "ncat": np.where(counts, counts, np.where(splits["low_side"] == LEFT, -1, 1)),
        "improve": splits["improve"],
        "index": index,
        "adj": splits["adjusted"],
    }
    return pd.DataFrame(columns, _names(design)[splits["column"]]), csplit


def importance(tree: Tree, design: Design) -> "pd.Series[float]":
    import pandas as pd

    inner = tree.nodes[tree.nodes["right"] > 0]
    primaries = tree.splits[inner["first_split"]]
    surrogates = tree.splits[_runs(inner["first_split"] + 1 + inner["competitors"], inner["surrogates"])]
    gains = primaries["improve"] * (inner["risk"] if design.response.is_numeric else 1)
    gains = np.append(gains, gains.repeat(inner["surrogates"]) * surrogates["adjusted"])
    columns, names = np.append(primaries["column"], surrogates["column"]), _names(design)
    earned = {names[column]: arithmetic.sum(gains[columns == column]) for column in np.unique(columns)}
    order = sorted(earned, key=lambda name: (-earned[name], sort_key(name)))
    return pd.Series([earned[name] for name in order], order, float)


def for_prediction(tree: Tree, design: Design, usesurrogate: int) -> Tree:
    """R's `predict` has rules of its own: the majority is of rows, not of weight, and see `level_sides`."""
    nodes, splits = tree.nodes.copy(), tree.splits
    if usesurrogate == 2:
        lead = nodes["left_size"] - nodes["right_size"]
        nodes["fallback"] = np.where(lead > 0, LEFT, np.where(lead < 0, RIGHT, NEITHER))
    if any(variable.kind == "ordered" for variable in design.predictors):
        splits, on_ordered = splits.copy(), _is_ordered(design)[splits["column"]]
        splits["threshold"][on_ordered] = np.floor(splits["threshold"][on_ordered]) + 0.5
    return tree._replace(nodes=nodes, splits=splits)


def _runs(starts: Ints, lengths: Ints) -> Ints:
    """The ranges that have these starts and lengths, end to end."""
    return np.asarray(np.arange(lengths.sum()) + (starts - (lengths.cumsum() - lengths)).repeat(lengths))


def _names(design: Design) -> "np.ndarray[tuple[int], np.dtype[np.object_]]":
    return np.array([variable.name for variable in design.predictors], object)


def _is_ordered(design: Design) -> Flags:
    return np.array([variable.kind == "ordered" for variable in design.predictors])
