"""A running maximum of estimated scores.

The draws that R makes depend only on how its scores compare. If each estimate is within half a margin of
R's score, a comparison that is decided by more than the margin is decided as in R.
"""

from typing import Any, NamedTuple

import numpy as np

from rexact.kernels.forest.argmax import NONE, best_before, last_lead
from rexact.kernels.intrinsics import count_bits
from rexact.kernels.jit import inlined
from rexact.kernels.simd.eight import LANES, lane_numbers
from rexact.kernels.simd.operations import bits_of, where

UNCLEAR = -1


class Estimate(NamedTuple):
    best: float
    leader: int
    leads: int  # how often the lead changed, which is the number of R's draws
    doubts: int  # not 0 if any comparison was too close to call


@inlined
def new_estimate(best: float) -> Estimate:
    return Estimate(best, NONE, 0, 0)


@inlined
def weigh_lanes(estimate: Estimate, scores: Any, first: int, count: int, margin: float) -> Estimate:
    """Offer those of the candidates from `first` on that are below `count`. A NaN margin doubts them all."""
    scores = where(lane_numbers() < count - first, scores, -np.inf)
    before, best = best_before(scores, estimate.best)
    ahead, behind = bits_of(scores > before + margin), bits_of(scores < before - margin)
    doubts = estimate.doubts | (ahead | behind) ^ ~(-1 << LANES)
    return Estimate(
        best, last_lead(ahead, first, estimate.leader), estimate.leads + count_bits(ahead), doubts
    )


@inlined
def draws_of(estimate: Estimate) -> int:
    return UNCLEAR if estimate.doubts else estimate.leads
