"""The search for neighbours on all cores, and the vote, which draws and so runs in order."""

from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError, warn
from rexact.exact_paths import shortcuts_allowed
from rexact.formula import Variable
from rexact.kernels.arrays import Doubles
from rexact.kernels.neighbours import search, votes
from rexact.kernels.neighbours.search import MOST_TIES, NearRows
from rexact.kernels.neighbours.votes import Poll
from rexact.kernels.simd.sixteen import LANES
from rexact.parallel import run_all
from rexact.stream import Rng
from rexact.vectors import count_of

_QUERIES_IN_A_JOB = (32, 4096)
_DIFFERENCES_IN_A_JOB = 2**25


class TrainingSet(NamedTuple):
    tiles: Doubles
    size: int

    def usable_k(self, k: int, is_left_out: bool = False) -> int:
        available = self.size - is_left_out
        if available < 1:
            raise RexactError("There are no training rows to be neighbours.")
        if count_of("k", k, 1) > available:
            warn(f"k = {k} exceeds the {available} training rows, and is reduced to that.")
        return min(int(k), available)

    def candidates(self, queries: Doubles, k: int, is_left_out: bool = False) -> NearRows:
        """With `is_left_out`, the queries are the training rows, and none is its own neighbour."""
        least, most = _QUERIES_IN_A_JOB
        stride = min(max(_DIFFERENCES_IN_A_JOB // self.tiles.size, least), most)

        def from_query(first: int) -> NearRows:
            some = queries[first : first + stride]
            room = len(some) * min(MOST_TIES, self.size)
            found = NearRows(np.empty(len(some) + 1, np.int64), np.empty(room, np.int64), np.empty(room))
            if not search.search(
                self.tiles, some, k, first if is_left_out else search.STRANGERS, shortcuts_allowed(), found
            ):
                raise RexactError(
                    f"Too many ties in knn: as in R, k must be below 500, and under {MOST_TIES} rows may tie."
                )
            used = found.starts[-1]
            return NearRows(found.starts, found.rows[:used].copy(), found.distances[:used].copy())

        if len(queries) <= stride:
            return from_query(0)
        starts, rows, distances = zip(
            *run_all(from_query, range(0, len(queries), stride), "knn"), strict=True
        )
        counts = np.concatenate([[0], *map(np.diff, starts)])
        return NearRows(counts.cumsum(), np.concatenate(rows), np.concatenate(distances))


def training_of(x: Doubles) -> TrainingSet:
    if not x.size:
        raise RexactError(f"Nearest neighbours need training rows and columns, and got the shape {x.shape}.")
    tiles = np.empty((-(-len(x) // LANES), x.shape[1] + 1, LANES))
    search.fill_tiles(x, tiles)
    return TrainingSet(tiles, len(x))


def polled(found: NearRows, classes: Variable, k: int, least: int, use_all: bool, stream: Rng) -> Poll:
    size, codes = len(found.starts) - 1, classes.codes
    poll = Poll(np.zeros((size, codes.max() + 1), np.int64), np.empty(size, np.int64), np.empty(size))
    votes.vote(stream.for_drawing(), found, codes, k, least, use_all, poll)
    return poll
