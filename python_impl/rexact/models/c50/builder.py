"""One tree at a time, in working space that all the trees of a fit share."""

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
        order, branch, leaf, spare = np.empty((4, size), np.uint32)
        self.rows = Rows(
            np.ones(size, np.float32), order, branch, leaf, np.empty(levels + 2, np.int64), spare
        )
        self._search = _search_space(data, levels)
        self._allocate_trees(2 * size + levels + 2)

    def build(self, rules: Rules) -> tuple[Tree, int]:
        """A finished tree for the current weights, and how many of its leaves are not empty."""
        while not self._grow_and_prune(rules):
            self._allocate_trees(4 * len(self._tree.nodes))
        packed, pruning = self._packed, self._pruning
        if rules.global_pruning:
            prune_globally(self._tree, len(self._data.labels), pruning.listed, pruning.pending)
        leaves = pack(self._data, self._tree, self.rows, packed, pruning.pending)
        nodes, levels = packed.used.tolist()
        parts = packed.nodes[:nodes], packed.totals[:nodes], packed.level_maps[:levels], packed.used
        return Tree._make(part.copy() for part in parts), leaves

    def _grow_and_prune(self, rules: Rules) -> bool:
        """False if the tree needs more room."""
        shared = self._data, rules, self._tree, self.rows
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
        alive=np.empty(levels, np.uint32),
        totals=np.empty((levels, classes)),
        weights=np.empty(levels),
        entropies=np.empty(levels),
        shares=np.empty((levels, classes)),
        merge_costs=np.empty((levels, levels)),
        cost_is_exact=np.empty((levels, levels), np.bool_),
        partitions=_partitions(min(levels, size)),
    )
    offers = Offers(np.zeros(len(data.columns), OFFER), np.empty(bins, np.int32))
    return Search(tallies, gaps, blocks, offers, np.empty(size + 1, np.int32))


def _partitions(levels: int) -> Doubles:
    """Stirling numbers of the second kind; infinite where they overflow."""
    ways, blocks = np.eye(levels + 1), np.arange(levels)
    with np.errstate(over="ignore"):
        for n in range(2, levels + 1):
            ways[n, 1:n] = ways[n - 1, : n - 1] + blocks[1:n] * ways[n - 1, 1:n]
    return ways
