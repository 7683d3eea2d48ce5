"""One tree at a time, in working space that all the trees of a fit share."""

import functools
import math

import numpy as np

from rexact.kernels.arrays import Doubles
from rexact.kernels.c50.global_pruning import prune_globally
from rexact.kernels.c50.growth import grow, plant
from rexact.kernels.c50.layout import (
    GROUPED,
    NODE,
    NONE,
    OFFER,
    Blocks,
    Data,
    Gaps,
    Offers,
    Pruning,
    Rows,
    Rules,
    Search,
    Tallies,
    Tree,
)
from rexact.kernels.c50.packing import pack
from rexact.kernels.c50.pruning import prune
from rexact.kernels.c50.tallies import DIGIT_BITS


class Builder:
    def __init__(self, data: Data) -> None:
        self._data = data
        size = len(data.labels)
        levels = int(data.columns["size"][data.columns["kind"] == GROUPED].max(initial=0))
        order, branch, spare = np.empty((3, size), np.uint32)
        self._rows = Rows(np.ones(size, np.float32), order, branch, np.empty(levels + 2, np.int64), spare)
        self._search = _search_space(data, levels)
        self._allocate_trees(size + levels + 2)
        self.weights = self._rows.weights

    def build(self, rules: Rules) -> tuple[Tree, int]:
        """A finished tree for the current weights, and how many of its leaves are not empty."""
        while not self._grow_and_prune(rules):
            self._allocate_trees(4 * len(self._tree.nodes))
        packed, pruning = self._packed, self._pruning
        if rules.global_pruning:
            prune_globally(self._tree, len(self.weights), pruning.listed, pruning.pending)
        leaves = pack(self._data, self._tree, packed, pruning.pending)
        nodes, levels = packed.used.tolist()
        parts = packed.nodes[:nodes], packed.totals[:nodes], packed.level_maps[:levels], packed.used
        return Tree._make(part.copy() for part in parts), leaves

    def _grow_and_prune(self, rules: Rules) -> bool:
        """False if the tree needs more room."""
        shared = self._data, rules, self._tree, self._rows
        plant(*shared)
        top = height = 0
        while grow(*shared, self._search, top):
            height = prune(*shared, self._pruning, height)
            if not height:
                return True
            top = int(self._pruning.pending[height - 1])
        return False

    def _allocate_trees(self, room: int) -> None:
        classes = self._data.classes
        self._tree, self._packed = _empty_tree(room, classes), _empty_tree(room, classes)
        reaching, trial = np.empty((2, room, classes))
        listed, pending = np.empty((2, room), np.int32)
        self._pruning = Pruning(reaching, trial, np.empty(room), np.empty(classes), listed, pending)


def _empty_tree(room: int, classes: int) -> Tree:
    level_maps = np.empty(8 * room, np.int32)
    return Tree(np.zeros(room, NODE), np.empty((room, classes)), level_maps, np.zeros(2, np.int64))


def _search_space(data: Data, levels: int) -> Search:
    size, classes = len(data.labels), data.classes
    binned = data.columns["first_bin"] != NONE
    bins = int(data.columns["size"][binned].sum())
    tallies = Tallies(
        histograms=np.empty((size.bit_length() + 1, bins * classes)),
        sorted=np.empty((np.count_nonzero(~binned), size), np.int64),
        spare=np.empty(size, np.int64),
        digit_starts=np.empty(2**DIGIT_BITS + 1, np.int64),
    )
    values = int(data.columns["size"].max())
    gaps = Gaps(
        np.empty(values, np.int32),
        np.empty((classes, values)),
        np.empty(values),
        np.empty((3, values), np.float32),
    )
    blocks = Blocks(
        of_level=np.empty(levels, np.int32),
        alive=np.empty(levels, np.int32),
        totals=np.empty((levels, classes)),
        weights=np.empty(levels),
        entropies=np.empty(levels),
        merge_costs=np.empty((levels, levels)),
        lg_partitions=_lg_partitions(min(levels, size)),
    )
    offers = Offers(np.zeros(len(data.columns), OFFER), np.empty(bins, np.int32))
    return Search(tallies, gaps, blocks, offers, np.empty(size + 1, np.int32))


@functools.lru_cache(maxsize=4)
def _lg_partitions(levels: int) -> Doubles:
    """lg of the Stirling numbers of the second kind, or a bound on it where they overflow."""
    bits = np.zeros((levels + 1, levels + 1))
    ways = [1.0]
    for n in range(1, levels + 1):
        ways = [0.0, *(ways[k - 1] + k * ways[k] for k in range(1, n)), 1.0]
        bits[n, 1 : n + 1] = [
            _lg(ways[k]) if ways[k] < math.inf else (n - k + 1) * _lg(k) for k in range(1, n + 1)
        ]
    return bits


def _lg(x: float) -> float:
    return math.log(x) / math.log(2)
