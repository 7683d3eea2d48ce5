"""Send new rows through every tree."""

import numpy as np

from rexact.kernels.arrays import Doubles2D, Flags, Ints, Ints32, Words
from rexact.kernels.forest.argmax import argmax_rows
from rexact.kernels.forest.tree import Descent, Nodes, descend, nodes_from
from rexact.kernels.jit import kernel


@kernel
def tally_trees(
    nodes: Nodes,
    roots: Ints,
    x: Doubles2D,
    levels: Ints,
    work: tuple[Words, Descent],
    mean: float,
    out: Doubles2D,
) -> None:
    """Add up the trees' votes, for no class and then for each; or, in one column, predictions plus `mean`."""
    rows, descent = work
    for root in roots:
        tree = nodes_from(nodes, root)
        descend(tree, x, levels, rows, descent)
        if out.shape[1] == 1:
            for row in range(len(out)):
                out[row, 0] += tree.cut[descent.leaves[row]] + mean
        else:
            for row in range(len(out)):
                out[row, np.uintp(int(tree.cut[descent.leaves[row]]) + 1)] += 1.0


@kernel
def winning_classes(scores: Doubles2D, takes_part: Flags, winners: Ints32, state: Words) -> None:
    argmax_rows(scores, takes_part, winners, state, False)
