"""A model as R predicts from it: written out as text and read back, which loses digits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Flags, Ints, Records, Singles
from rexact.kernels.c50.fractional_routing import Paths, new_paths
from rexact.kernels.c50.layout import NODE, NONE, NUMERIC, Data, Tree
from rexact.kernels.c50.prediction import (
    SAVED_NODE,
    SavedTrees,
    add_votes,
    classify_by_one,
    classify_nodes,
    count_usage,
)
from rexact.models.c50.text import reread

_TOTAL_DIGITS = 6
_THRESHOLD_DIGITS = 8


class Unrounded(NamedTuple):
    """By node, the numbers as they were before the text. R's summary shows these."""

    thresholds: Singles
    weights: Singles
    totals: Doubles


class SavedModel(NamedTuple):
    trees: SavedTrees
    roots: Ints
    probabilities: Doubles
    """For each node."""
    is_numeric: Flags
    unrounded: Unrounded

    def classify(self, x: Singles, trials: int) -> tuple[Ints, Doubles]:
        """The class and the probabilities of each row, by the first `trials` trees."""
        if trials == 1:
            labels, probabilities = self.classify_by_tree(x, 0)
        else:
            tallies, grand_totals = np.zeros((len(x), self.probabilities.shape[1])), np.zeros(len(x))
            add_votes(self.trees, self.roots[:trials], x, self._paths(), tallies, grand_totals)
            probabilities = tallies / grand_totals[:, None]
            labels, default = probabilities.argmax(axis=1), int(self.trees.nodes["label"][0])
            labels[probabilities[:, default] == probabilities[np.arange(len(x)), labels]] = default
        # A running sum adds in order, which np.sum does not.
        return labels, probabilities / probabilities.cumsum(axis=1)[:, -1:]

    def classify_by_tree(self, x: Singles, tree: int) -> tuple[Ints, Doubles]:
        labels, found = np.empty(len(x), np.int64), np.empty((len(x), self.probabilities.shape[1]))
        classify_by_one(
            self.trees, int(self.roots[tree]), self.probabilities, x, self._paths(), labels, found
        )
        return labels, found

    def usage(self, x: Singles) -> Doubles:
        """For each column, the percentage of rows whose value in it some tree uses."""
        counts = np.zeros(x.shape[1], np.int64)
        count_usage(self.trees, self.roots, x, self._paths(), counts)
        return 100 * counts / len(x)

    def _paths(self) -> Paths:
        return new_paths(self.is_numeric, self.probabilities.shape[1], len(self.probabilities))


def saved_model(trees: Sequence[Tree], data: Data, costs: Doubles) -> SavedModel:
    counts, map_sizes = np.array([tree.used for tree in trees]).T
    roots = counts.cumsum() - counts
    root_of = roots.repeat(counts)
    nodes = np.concatenate([tree.nodes.view(np.uint8) for tree in trees]).view(NODE)
    unrounded = Unrounded(
        _thresholds(nodes, data), nodes["weight"].copy(), np.concatenate([tree.totals for tree in trees])
    )
    totals = reread(unrounded.totals, _TOTAL_DIGITS)

    saved = np.zeros(len(nodes), SAVED_NODE)
    for name in ("column", "branches", "label"):
        saved[name] = nodes[name]
    saved["first_child"], saved["parent"] = nodes["first_child"] + root_of, nodes["parent"] + root_of
    map_starts = (map_sizes.cumsum() - map_sizes).repeat(counts)
    saved["level_map"] = np.where(nodes["level_map"] == NONE, NONE, nodes["level_map"] + map_starts)
    saved["cut"] = reread(unrounded.thresholds.astype(np.float64), _THRESHOLD_DIGITS)
    saved["weight"] = totals.cumsum(axis=1, dtype=np.float32)[:, -1]
    level_maps = np.concatenate([tree.level_maps for tree in trees])
    whole, probabilities = (
        SavedTrees(saved, totals.astype(np.float64), level_maps, costs),
        np.empty(totals.shape),
    )
    classify_nodes(whole, root_of, probabilities)
    return SavedModel(whole, roots, probabilities, data.columns["kind"] == NUMERIC, unrounded)


def _thresholds(nodes: Records, data: Data) -> Singles:
    """For a cut of a factor, its last level below."""
    thresholds: Singles = nodes["cut"].astype(np.float32)
    tested = nodes["column"]
    numeric = (tested != NONE) & (data.columns["kind"][tested] == NUMERIC)
    thresholds[numeric] = data.values[data.columns["first_value"][tested[numeric]] + nodes["cut"][numeric]]
    return thresholds
