"""Cost-complexity pruning. No node's complexity exceeds its parent's, so a cut takes a whole subtree."""

from typing import Any

import numpy as np

from rexact.kernels.arrays import Flags, Ints, Records
from rexact.kernels.rpart.structures import Tree


def _kept(nodes: Records, is_cut: Flags) -> Flags:
    kept: Flags = ~is_cut[nodes["parent"]]
    kept[0] = True
    return kept


def survivors(nodes: Records, is_cut: Flags) -> Ints:
    """For each node, itself or else the ancestor that becomes a leaf."""
    return np.maximum.accumulate(np.arange(len(nodes)) * _kept(nodes, is_cut))


def pruned(tree: Tree, is_cut: Flags) -> tuple[Tree, Ints]:
    """The smaller tree, and the place in it of each old node's survivor."""
    kept = _kept(tree.nodes, is_cut)
    places, nodes = kept.cumsum() - 1, tree.nodes[kept]
    for field in ("right", "competitors", "surrogates"):
        nodes[field][is_cut[kept]] = 0
    nodes["right"], nodes["parent"] = places[nodes["right"]], places[nodes["parent"]]
    nodes["end"] = places[nodes["end"] - 1] + 1
    return tree._replace(nodes=nodes, class_weights=tree.class_weights[kept]), places


def shortened(table: dict[str, Any], cp: float | None) -> dict[str, Any]:
    """The cp table of a tree that was pruned at `cp`."""
    if cp is None:
        return table
    rows = 1 + np.count_nonzero(table["CP"][:-1] > cp)
    return {name: column[:rows] for name, column in table.items()} | {
        "CP": np.append(table["CP"][: rows - 1], cp)
    }
