"""A contest between estimated scores.

The draws that R makes depend only on how its scores compare. If each estimate is within half a margin of
R's score, a comparison that is decided by more than the margin is decided as in R.
"""

from typing import Any, NamedTuple

import numpy as np

from rexact.kernels.forest.contest import NOBODY, last_lead, standing
from rexact.kernels.forest.lanes import LANES, bits_of, lane_numbers, where
from rexact.kernels.forest.machine import count_bits, inlined

UNCLEAR = -1


class Estimate(NamedTuple):
    best: float
    leader: int
    leads: int  # how often the lead changed, which is the number of R's draws
    doubts: int  # not 0 if any comparison was too close to call


@inlined
def open_estimate(best: float) -> Estimate:
    return Estimate(best, NOBODY, 0, 0)


@inlined
def weigh_lanes(estimate: Estimate, scores: Any, first: int, count: int, margin: float) -> Estimate:
    """Offer those of the candidates from `first` on that are below `count`. A NaN margin doubts them all."""
    scores = where(lane_numbers() < count - first, scores, -np.inf)
    before, best = standing(scores, estimate.best)
    ahead, behind = bits_of(scores > before + margin), bits_of(scores < before - margin)
    doubts = estimate.doubts | (ahead | behind) ^ ~(-1 << LANES)
    return Estimate(
        best, last_lead(ahead, first, estimate.leader), estimate.leads + count_bits(ahead), doubts
    )


@inlined
def draws_of(estimate: Estimate) -> int:
    return UNCLEAR if estimate.doubts else estimate.leads
