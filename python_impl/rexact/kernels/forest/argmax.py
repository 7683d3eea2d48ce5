"""randomForest's running maximum, with random tie breaking.

A new leader consumes one draw and ignores it. A tie makes a draw, and takes the lead with chance 1 / odds.
"""

from typing import Any, NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Flags, Ints32, Words
from rexact.kernels.generator import skip, uniform
from rexact.kernels.intrinsics import bit_length, choose, count_bits, keep_rolled, lowest_bit
from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.eight import LANES, lane_numbers
from rexact.kernels.simd.operations import bits_of, lane, preceded, running_max, where

NONE = -1


class Argmax(NamedTuple):
    best: float
    leader: int
    odds: int  # as of the last tie
    pending: int  # ignored draws since the last tie, which `make_pending_draws` makes in one jump


@inlined
def new_argmax(best: float) -> Argmax:
    return Argmax(best, NONE, 1, 0)


@inlined
def _break_tie(argmax: Argmax, candidate: int, state: Words, single_precision: bool) -> Argmax:
    skip(state, argmax.pending)
    odds = choose(argmax.pending > 0, 3, argmax.odds + 1)
    wins = uniform(state) < (np.float64(np.float32(1.0 / odds)) if single_precision else 1.0 / odds)
    return Argmax(argmax.best, choose(wins, candidate, argmax.leader), odds, 0)


@inlined
def offer(argmax: Argmax, score: float, candidate: int, state: Words, single_precision: bool) -> Argmax:
    if score == argmax.best:
        return _break_tie(argmax, candidate, state, single_precision)
    ahead = score > argmax.best
    best = score if ahead else argmax.best
    return Argmax(best, choose(ahead, candidate, argmax.leader), argmax.odds, argmax.pending + ahead)


@inlined
def best_before(scores: Any, best: float) -> tuple[Any, float]:
    """The best score before each lane, and after the last."""
    highest = running_max(scores)
    highest = where(highest > best, highest, best)
    return preceded(highest, best), lane(highest, LANES - 1)


@inlined
def last_lead(leads: int, first: int, leader: int) -> int:
    """The leader after the lanes from candidate `first` on. `leads` has a bit for each that went ahead."""
    return int(choose(leads != 0, first + bit_length(leads) - 1, leader))


@inlined
def offer_lanes(argmax: Argmax, scores: Any, first: int, count: int, state: Words) -> Argmax:
    """Offer those of the candidates from `first` on that are below `count`, in single precision."""
    is_candidate = lane_numbers() < count - first
    before, best = best_before(where(is_candidate, scores, -np.inf), argmax.best)
    leads, ties = (
        bits_of(scores > before) & bits_of(is_candidate),
        bits_of(scores == before) & bits_of(is_candidate),
    )
    leader, odds, pending = argmax.leader, argmax.odds, argmax.pending
    while ties:
        tie = lowest_bit(ties)
        earlier = leads & ~(-1 << tie)
        leader, pending = last_lead(earlier, first, leader), pending + count_bits(earlier)
        _, leader, odds, pending = _break_tie(Argmax(best, leader, odds, pending), first + tie, state, True)
        leads, ties = leads - earlier, ties & ties - 1
    return Argmax(best, last_lead(leads, first, leader), odds, pending + count_bits(leads))


@inlined
def make_pending_draws(argmax: Argmax, state: Words) -> Argmax:
    """Make the pending draws, before anything else draws."""
    skip(state, argmax.pending)
    return Argmax(argmax.best, argmax.leader, choose(argmax.pending > 0, 2, argmax.odds), 0)


@step
def _argmax_with_ties(scores: Doubles, state: Words, single_precision: bool) -> int:
    argmax = new_argmax(0.0)
    for label in range(len(scores)):
        argmax = offer(argmax, scores[label], label, state, single_precision)
    return make_pending_draws(argmax, state).leader


@step
def argmax_rows(
    scores: Doubles2D, takes_part: Flags, winners: Ints32, state: Words, single_precision: bool
) -> None:
    """The class with the highest score in each row that takes part. If all are 0, it may be NONE."""
    pending = 0
    for row in range(len(winners)):
        best, leader, draws, tied = 0.0, NONE, 0, False
        for label in range(scores.shape[1]):
            keep_rolled()
            score = scores[row, label]
            draws += score >= best  # a tie at zero draws too, but a later class overrules it
            tied |= (score == best) & (score > 0.0)
            leader = choose(score > best, label, leader)
            best = score if score > best else best
        if takes_part[row] & (tied | (leader == NONE)):
            skip(state, pending)
            leader, pending, draws = _argmax_with_ties(scores[row], state, single_precision), 0, 0
        winners[row] = choose(takes_part[row], leader, NONE)
        pending += choose(takes_part[row], draws, 0)
    skip(state, pending)
