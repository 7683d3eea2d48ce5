"""A model as R predicts from it: written out as text and read back, which loses digits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Singles
from rexact.kernels.c50.layout import NONE, NUMERIC, Data, Records, Tree
from rexact.kernels.c50.prediction import SAVED_NODE, SavedTrees, add_votes, find_leaves

_TOTAL_DIGITS = 6
_THRESHOLD_DIGITS = 8
# A single times any of these is exact in a double.
_POWERS_OF_TEN = np.array([float(10**power) for power in range(13)])


class SavedModel(NamedTuple):
    trees: SavedTrees
    roots: Ints
    first_probabilities: Doubles
    """For each node of the first tree."""
    default_label: int

    def classify(self, x: Singles, trials: int) -> tuple[Ints, Doubles]:
        """The class and the probabilities of each row, by the first `trials` trees."""
        if trials == 1:
            leaves = np.empty(len(x), np.int32)
            find_leaves(self.trees, x, leaves)
            labels = self.trees.nodes["label"][leaves].astype(np.int64)
            probabilities = self.first_probabilities[leaves]
        else:
            tallies, grand_totals = np.zeros((len(x), self.first_probabilities.shape[1])), np.zeros(len(x))
            for root in self.roots[:trials].tolist():
                add_votes(self.trees, root, x, tallies, grand_totals)
            probabilities = tallies / grand_totals[:, None]
            labels = _largest(probabilities, np.full(len(x), self.default_label))
        # A running sum adds in order, which np.sum does not.
        return labels, probabilities / probabilities.cumsum(axis=1)[:, -1:]


def saved_model(trees: Sequence[Tree], data: Data) -> SavedModel:
    counts, map_sizes = np.array([tree.used for tree in trees]).T
    roots = counts.cumsum() - counts
    root_of = roots.repeat(counts)
    nodes = np.concatenate([tree.nodes for tree in trees], dtype=trees[0].nodes.dtype, casting="no")
    totals = _through_text(np.concatenate([tree.totals for tree in trees]), _TOTAL_DIGITS)
    labels, probabilities = _verdicts(nodes, totals, root_of)

    saved = np.zeros(len(nodes), SAVED_NODE)
    saved["column"], saved["first_child"] = nodes["column"], nodes["first_child"] + root_of
    map_starts = (map_sizes.cumsum() - map_sizes).repeat(counts)
    saved["level_map"] = np.where(nodes["level_map"] == NONE, NONE, nodes["level_map"] + map_starts)
    saved["threshold"] = _thresholds(nodes, data)
    saved["label"], saved["confidence"] = labels, probabilities[np.arange(len(nodes)), labels]
    level_maps = np.concatenate([tree.level_maps for tree in trees])
    first = probabilities[: counts[0]].copy()
    return SavedModel(SavedTrees(saved, level_maps), roots, first, int(nodes["label"][0]))


def _verdicts(nodes: Records, totals: Singles, root_of: Ints) -> tuple[Ints, Doubles]:
    """Each node's class, and its probabilities smoothed towards those of its root."""
    weights = totals.cumsum(axis=1, dtype=np.float32)[:, -1:]
    deciding = np.where(weights[:, 0] < 1e-4, nodes["parent"] + root_of, np.arange(len(nodes)))
    weights = weights[deciding]
    shares = (totals[deciding] / weights).astype(np.float64)
    weights = weights.astype(np.float64)
    return _largest(shares, nodes["label"][root_of]), (weights * shares + shares[root_of]) / (weights + 1)


def _largest(shares: Doubles, defaults: Ints) -> Ints:
    """Ties go to the default class, or else to the earliest."""
    rows, best = np.arange(len(shares)), shares.argmax(axis=1)
    return np.where(shares[rows, defaults] == shares[rows, best], defaults, best)


def _thresholds(nodes: Records, data: Data) -> Singles:
    thresholds: Singles = nodes["cut"].astype(np.float32)
    tested = nodes["column"]
    numeric = (tested != NONE) & (data.columns["kind"][tested] == NUMERIC)
    values = data.values[data.columns["first_value"][tested[numeric]] + nodes["cut"][numeric]]
    thresholds[numeric] = _through_text(values.astype(np.float64), _THRESHOLD_DIGITS)
    return thresholds


def _through_text(singles: Doubles, digits: int) -> Singles:
    """Printed to so many significant digits and read again. Only very large or small ones really are."""
    flat = singles.ravel()
    places = digits - 1 - np.floor(np.log10(np.abs(flat) + (flat == 0))).astype(np.int64)
    scales = _POWERS_OF_TEN.take(places, mode="clip")
    read: Doubles = np.rint(flat * scales) / scales
    extreme = (places < 0) | (places >= len(_POWERS_OF_TEN))
    read[extreme] = [float(f"{value:.{digits}g}") for value in flat[extreme].tolist()]
    return read.astype(np.float32).reshape(singles.shape)
