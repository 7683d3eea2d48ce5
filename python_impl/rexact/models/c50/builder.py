"""One tree at a time, in working space that all the trees of a fit share."""

import numpy as np

from rexact.kernels.arrays import Doubles
from rexact.kernels.c50.boosting import Votes, count_votes, vote_by_leaf, vote_by_row
from rexact.kernels.c50.costs import label_by_cost
from rexact.kernels.c50.fractional_growth import grow_fractionally
from rexact.kernels.c50.fractional_pruning import prune_fractionally
from rexact.kernels.c50.fractional_routing import new_paths
from rexact.kernels.c50.global_pruning import prune_globally
from rexact.kernels.c50.growth import grow
from rexact.kernels.c50.layout import (
    CANDIDATE,
    DIVISION,
    GROUPED,
    NODE,
    NONE,
    NUMERIC,
    Blocks,
    Candidates,
    Data,
    Gaps,
    Pruning,
    Rows,
    Search,
    Settings,
    Tallies,
    Tree,
)
from rexact.kernels.c50.packing import pack
from rexact.kernels.c50.pruning import prune
from rexact.kernels.c50.tallies import DIGIT_BITS
from rexact.models.c50.weighting import Weighting


class Builder:
    def __init__(self, data: Data, weighting: Weighting, fractional: bool, global_pruning: bool) -> None:
        self._data, self._costs = data, weighting.costs
        self._fractional, self._global_pruning = fractional, global_pruning
        size = len(data.labels)
        levels = int(data.columns["size"][data.columns["kind"] == GROUPED].max(initial=0))
        order, branch, leaf, spare = np.empty((4, size), np.uint32)
        self.rows = Rows(weighting.rows.copy(), order, branch, leaf, np.empty(levels + 5, np.int64), spare)
        self._search = _search_space(data, levels)
        self._tallies, self._wrong = np.zeros((size, data.classes)), np.empty(size, np.bool_)
        self._allocate_trees(2 * size + levels + 2)

    def build(self, settings: Settings) -> tuple[Tree, int]:
        """A finished tree for the current weights, and how many of its leaves are not empty."""
        grow_and_prune = self._grow_and_prune_fractionally if self._fractional else self._grow_and_prune
        while not grow_and_prune(settings):
            self._allocate_trees(4 * len(self._tree.nodes))
        packed, pruning = self._packed, self._pruning
        if len(self._costs):
            label_by_cost(self._tree, settings, self._costs)
        elif self._global_pruning:
            prune_globally(self._data, self._tree, self.rows, self._paths, pruning.listed, pruning.pending)
        leaves = pack(self._data, self._tree, self.rows, packed, pruning.pending)
        nodes, levels = packed.used.tolist()
        # numpy copies records field by field, and bytes at once.
        records = packed.nodes[:nodes].view(np.uint8).copy().view(NODE)
        totals, level_maps = packed.totals[:nodes].copy(), packed.level_maps[:levels].copy()
        return Tree(records, totals, level_maps, packed.used.copy()), leaves

    def vote(self, latest: Tree, trial: int, trials: int) -> tuple[int, int, float, float]:
        """Let the training rows vote by the latest tree, and return what `count_votes` does."""
        if self._fractional:
            vote_by_row(self._data, latest, self.rows, self._costs, self._paths, self.votes)
        else:
            vote_by_leaf(latest, self._costs, self._paths, self.votes)
        return count_votes(self._data, self.rows, self.votes, trial, trials)

    def _grow_and_prune(self, settings: Settings) -> bool:
        """False if the tree needs more room."""
        shared = self._data, settings, self._tree, self.rows
        top, height = NONE, 0
        while grow(*shared, self._search, top):
            height = prune(*shared, self._pruning, height)
            if not height:
                return True
            top = int(self._pruning.pending[height - 1])
        return False

    def _grow_and_prune_fractionally(self, settings: Settings) -> bool:
        shared, divisions = (self._data, settings, self._tree, self.rows), self._pruning.divisions
        weights, paused_at = self.rows.weights.copy(), NONE
        while grow_fractionally(*shared, self._search, divisions, paused_at):
            paused_at = prune_fractionally(*shared, self._pruning, paused_at)
            if paused_at == NONE:
                return True
        self.rows.weights[:] = weights
        return False

    def _allocate_trees(self, room: int) -> None:
        classes = self._data.classes
        self._tree, self._packed = _empty_tree(room, classes), _empty_tree(room, classes)
        reaching, trial = np.empty((2, room, classes))
        listed, pending = np.empty((2, room), np.int32)
        divisions = np.zeros(room if self._fractional else 0, DIVISION)
        self._pruning = Pruning(
            reaching, trial, np.empty(room), np.empty(classes), listed, pending, divisions
        )
        self._paths = new_paths(self._data.columns["kind"] == NUMERIC, classes, room)
        self.votes = Votes(self._tallies, self._wrong, np.empty(room, np.uint32), np.empty(room, np.float32))


def _empty_tree(room: int, classes: int) -> Tree:
    level_maps = np.empty(8 * room, np.int32)
    return Tree(np.zeros(room, NODE), np.empty((room, classes)), level_maps, np.zeros(2, np.int64))


def _search_space(data: Data, levels: int) -> Search:
    size, classes = len(data.labels), data.classes
    binned = data.columns["first_bin"] != NONE
    bins = int((data.columns["size"] + data.columns["has_missing"])[binned].sum())
    tallies = Tallies(
        histograms=np.empty((size.bit_length() + 1, bins * classes)),
        sorted=np.empty((np.count_nonzero(~binned), size), np.int64),
        spare=np.empty(size, np.int64),
        digit_starts=np.empty(2**DIGIT_BITS + 1, np.int64),
    )
    values = int(data.columns["size"].max()) + 1
    gaps = Gaps(
        np.empty(values, np.int32),
        np.empty((classes, values)),
        np.empty(values),
        np.empty((3, values), np.float32),
        np.empty((2, classes)),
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
    candidates = Candidates(np.zeros(len(data.columns), CANDIDATE), np.empty(bins, np.int32))
    return Search(tallies, gaps, blocks, candidates, np.empty(size + 1, np.int32))


def _partitions(levels: int) -> Doubles:
    """Stirling numbers of the second kind; infinite where they overflow."""
    ways, blocks = np.eye(levels + 1), np.arange(levels)
    with np.errstate(over="ignore"):
        for n in range(2, levels + 1):
            ways[n, 1:n] = ways[n - 1, : n - 1] + blocks[1:n] * ways[n - 1, 1:n]
    return ways
