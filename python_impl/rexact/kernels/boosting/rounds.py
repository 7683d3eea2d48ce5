"""The bookkeeping of one round of boosting. A flag is True for the second class."""

import numpy as np
from numpy.typing import NDArray

from rexact.kernels.arrays import Doubles, Flags
from rexact.kernels.extended import add, narrow, widen
from rexact.kernels.jit import kernel
from rexact.kernels.sums import total

# A weight at most halves in a round. Left to reach zero, it could never grow again.
_LEAST_WEIGHT = 1e-300


@kernel
def reweight(weights: Doubles, mistakes: NDArray[np.uint8]) -> float:
    """Return the weight on the mistakes, and rescale the weights so that the mistakes hold half of it all.

    Both sums are R's: a last bit of a weight can send the next SVM down another path. `mistakes` has
    0 or 1, since LLVM would compile a product with a flag to a branch.
    """
    missed = widen(0.0)
    for row in range(len(weights)):
        missed = add(missed, widen(weights[row] * mistakes[row]))
    error: float = narrow(missed)
    if 0 < error < 1:
        for row in range(len(weights)):
            weights[row] /= 2 * error if mistakes[row] else 2 * (1 - error)
        whole = total(weights)
        for row in range(len(weights)):
            weight = weights[row] / whole
            weights[row] = weight if weight > _LEAST_WEIGHT else _LEAST_WEIGHT
    return error


@kernel
def cast_vote(scores: Doubles, vote: float, said: Flags, truth: Flags) -> float:
    """Add a learner's vote to the scores, and return the share of rows that these now get wrong."""
    wrong = 0
    for row in range(len(scores)):
        score = scores[row] + (vote if said[row] else -vote)
        scores[row] = score
        wrong += (score > 0) != truth[row]
    return wrong / len(scores)
