"""Grow classification trees one after another, with their out-of-bag votes and importance."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Flags, Ints, Ints2D, Ints32, Words
from rexact.kernels.forest.argmax import NONE, argmax_rows
from rexact.kernels.forest.class_tree import Classification, grow_class_tree
from rexact.kernels.forest.growth import Growth, draw_root
from rexact.kernels.forest.permutation import (
    Permutation,
    add_loss,
    restore_predictor,
    shuffle,
    trace_predictors,
)
from rexact.kernels.forest.tree import Nodes, descend, nodes_from
from rexact.kernels.intrinsics import keep_rolled, signed
from rexact.kernels.jit import inlined, kernel, step

# What the kernel returns in place of a number of trees.
ONE_CLASS_SAMPLES = -1
_SAMPLE_ATTEMPTS = 31


class OobVotes(NamedTuple):
    """Each row's votes from the trees that left it out."""

    cutoff: Doubles  # empty if all classes have the same
    votes: Doubles2D
    scores: Doubles2D  # with equal cutoffs the votes themselves, which compare alike
    times: Ints
    has_voted: Flags
    winners: Ints32
    counts: Ints2D  # two tallies by class


def new_oob_votes(size: int, cutoff: Doubles) -> OobVotes:
    votes = np.zeros((size, len(cutoff)))
    scoring = (np.empty(0), votes, votes) if (cutoff == cutoff[0]).all() else (cutoff, votes, votes.copy())
    counts = np.empty((len(cutoff), 2), np.int64)
    return OobVotes(
        *scoring, np.zeros(size, np.int64), np.zeros(size, bool), np.empty(size, np.int32), counts
    )


@inlined
def _holds_one_class(drawn: Words, y: Words) -> bool:
    for row in drawn:  # noqa: SIM110 (numba cannot compile all() of a generator)
        if y[row] != y[drawn[0]]:
            return False
    return True


@inlined
def _vote(oob: OobVotes, tree: Nodes, rows: Words, leaves: Words) -> None:
    for i in range(len(rows)):
        row, label = signed(rows[i]), int(tree.cut[leaves[rows[i]]])
        oob.times[row] += 1
        oob.has_voted[row] = True
        if label != NONE:
            oob.votes[row, np.uintp(label)] += 1.0
        elif row > 0:  # R counts an unlabelled leaf one place too early: for the last class of the row before
            oob.votes[row - 1, -1] += 1.0
    for row in range(len(oob.times) if len(oob.cutoff) else 0):
        for label in range(len(oob.cutoff)):
            keep_rolled()
            oob.scores[row, label] = oob.votes[row, label] / oob.times[row] / oob.cutoff[label]


@inlined
def _clear(counts: Ints2D) -> None:
    for label in range(len(counts)):
        keep_rolled()
        counts[label, 0] = counts[label, 1] = 0


@step
def _share_by_class(counts: Ints2D, shares: Doubles) -> None:
    """The first tally as a share of the second: overall, then for each class."""
    part = whole = 0
    for label in range(len(counts)):
        keep_rolled()
        shares[label + 1] = counts[label, 0] / counts[label, 1]
        part, whole = part + counts[label, 0], whole + counts[label, 1]
    shares[0] = part / whole


@inlined
def _rate_errors(oob: OobVotes, y: Words, rates: Doubles) -> None:
    _clear(oob.counts)
    for row in range(len(y)):
        oob.counts[y[row], 0] += oob.has_voted[row] & (oob.winners[row] != y[row])
        oob.counts[y[row], 1] += oob.has_voted[row]
    _share_by_class(oob.counts, rates)


@step
def _permute(
    growth: Growth, permutation: Permutation, y: Words, tree: Nodes, rows: Words, counts: Ints2D
) -> None:
    for column in range(len(permutation.is_used)):
        if not permutation.is_used[column]:
            continue
        shuffle(growth, permutation, tree, rows, column)
        intact, shuffled = growth.descent.leaves, permutation.descent.leaves
        restore_predictor(growth, permutation, rows, column)
        _clear(counts)
        for row in rows:
            counts[y[row], 0] += int(tree.cut[intact[row]] == y[row]) - int(tree.cut[shuffled[row]] == y[row])
            counts[y[row], 1] += 1
        lost = 0
        for label in range(len(counts)):
            keep_rolled()
            add_loss(permutation, column, label, counts[label, 0] / max(counts[label, 1], 1))
            lost += counts[label, 0]
        add_loss(permutation, column, len(counts), lost / max(len(rows), 1))


@kernel
def grow_class_trees(
    growth: Growth,
    task: Classification,
    oob: OobVotes,
    permutation: Permutation,
    store: Nodes,
    sizes: Ints,
    errors: Doubles2D,
) -> int:
    """Try a tree for each of `sizes`, and note the error rates after each. Returns how many were kept."""
    y, used, kept = task.classes.y, 0, 0
    for _ in range(len(sizes)):
        for _ in range(_SAMPLE_ATTEMPTS):
            left_out = growth.bag.left_out[: draw_root(growth)]
            if len(growth.sampling.sizes) > 1 or not _holds_one_class(growth.bag.drawn, y):
                break
        else:
            return ONE_CLASS_SAMPLES
        tree = nodes_from(store, used)
        sizes[kept] = grow_class_tree(growth, task, tree)
        if sizes[kept] == 1:  # R discards a tree with no split
            continue
        descend(tree, growth.columns.x, growth.columns.levels, left_out, growth.descent)
        _vote(oob, tree, left_out, growth.descent.leaves)
        argmax_rows(oob.scores, oob.has_voted, oob.winners, growth.state, False)
        _rate_errors(oob, y, errors[kept])
        if permutation.rounds:
            trace_predictors(permutation, tree, sizes[kept])
            _permute(growth, permutation, y, tree, left_out, oob.counts)
        used += sizes[kept]
        kept += 1
    return kept
