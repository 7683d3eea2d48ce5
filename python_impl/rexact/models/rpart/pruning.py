"""Cost-complexity pruning. No node's complexity exceeds its parent's, so a cut takes a whole subtree."""

import numpy as np

from rexact.kernels.arrays import Doubles, Flags, Ints, Records
from rexact.kernels.rpart.structures import Tree


def _kept(nodes: Records, is_cut: Flags) -> Flags:
    kept: Flags = ~is_cut[nodes["parent"]]
    kept[0] = True
    return kept


def survivors(nodes: Records, is_cut: Flags) -> Ints:
    """For each node, itself or else the ancestor that becomes a leaf."""
    return np.maximum.accumulate(np.arange(len(nodes)) * _kept(nodes, is_cut))


def pruned(tree: Tree, is_cut: Flags) -> Tree:
    kept = _kept(tree.nodes, is_cut)
    places, nodes = kept.cumsum() - 1, tree.nodes[kept]
    for field in ("right", "competitors", "surrogates"):
        nodes[field][is_cut[kept]] = 0
    nodes["right"], nodes["parent"] = places[nodes["right"]], places[nodes["parent"]]
    nodes["end"] = places[nodes["end"] - 1] + 1
    return tree._replace(nodes=nodes, class_weights=tree.class_weights[kept])


def shortened(table: Doubles, cp: float | None) -> Doubles:
    """A copy of the cp table, as it is for a tree that was pruned at `cp`."""
    if cp is None:
        return table.copy()
    table = table[: 1 + np.count_nonzero(table[:-1, 0] > cp)].copy()
    table[-1, 0] = cp
    return table
