"""Grown trees, and what they predict for a plain matrix."""

from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles, Ints, Ints32
from rexact.kernels.forest.prediction import tally_trees, winning_classes
from rexact.kernels.forest.tree import Nodes, new_descent
from rexact.parallel import run_all, thread_count
from rexact.stream import Rng

_BLOCK_ROWS = 4096
_STEPS_WORTH_A_THREAD = 200_000  # rows times trees


class TreeBatch(NamedTuple):
    """The trees of one kernel call."""

    nodes: Nodes
    roots: Ints


class Trees(NamedTuple):
    batches: list[TreeBatch]
    sizes: Ints  # the nodes of each tree
    levels: Ints  # of each predictor; 0 if it is numeric
    mean: float  # what a regression took from its response
    cutoff: Doubles  # by class; empty for regression

    def tally(self, x: Doubles) -> Doubles:
        """For each row of a finite matrix, the votes by class or, in one column, the summed predictions."""
        if x.ndim != 2 or x.shape[1] != len(self.levels):
            raise RexactError(f"The new data need {len(self.levels)} columns, not the shape {x.shape}.")
        out = np.zeros((len(x), 1 + len(self.cutoff)))
        threads = min(thread_count(), 1 + len(x) * len(self.sizes) // _STEPS_WORTH_A_THREAD)
        length = min(_BLOCK_ROWS, len(x) // threads + 1)

        def tally_block(start: int) -> None:
            block = np.require(x[start : start + length], np.float64, ["C", "W"])
            work = np.arange(len(block), dtype=np.uint32), new_descent(length)
            for batch in self.batches:
                tally_trees(*batch, block, self.levels, work, self.mean, out[start : start + length])

        run_all(tally_block, range(0, len(x), length))
        if not len(self.cutoff):
            return out
        out[:-1, -1] += out[1:, 0]  # R counts an unlabelled leaf for the last class of the row before
        return out[:, 1:].copy()

    def winners(self, votes: Doubles, rng: Rng, cutoff: Doubles | None = None) -> Ints32:
        """The winning class of each row. R breaks ties with draws that never reach `.Random.seed`."""
        winners = np.empty(len(votes), np.int32)
        scores = votes / len(self.sizes) / (self.cutoff if cutoff is None else cutoff)
        winning_classes(scores, np.ones(len(votes), bool), winners, rng.for_hidden_draws())
        if (winners < 0).any():
            raise RexactError(
                f"No tree has a class for row {winners.argmin()}: it reaches only empty leaves."
            )
        return winners

    def predict(self, x: Doubles, rng: Rng) -> Doubles | Ints32:
        """The mean prediction, or the class number, of each row."""
        tally = self.tally(x)
        return self.winners(tally, rng) if len(self.cutoff) else tally[:, 0] / len(self.sizes)

    def tree(self, number: int) -> Nodes:
        for nodes, roots in self.batches:
            if number < len(roots):
                end = roots[number + 1] if number + 1 < len(roots) else None
                span = slice(roots[number], end)
                return Nodes(nodes.left[span], nodes.column[span], nodes.cut[span])
            number -= len(roots)
        raise RexactError(f"The forest has only {len(self.sizes)} trees, numbered from 0.")
