"""How randomForest picks the highest score.

A new leader consumes one draw and ignores it. A tie makes a draw, and takes the lead with chance 1 / odds.
"""

from typing import Any, NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Flags, Ints32, Words
from rexact.kernels.forest.lanes import LANES, bits_of, lane, lane_numbers, preceded, running_max, where
from rexact.kernels.forest.machine import (
    bit_length,
    called,
    choose,
    count_bits,
    inlined,
    keep_rolled,
    lowest_bit,
)
from rexact.kernels.generator import skip, uniform

NOBODY = -1


class Contest(NamedTuple):
    best: float
    leader: int
    odds: int  # as of the last tie
    owed: int  # ignored draws since the last tie, which `settle` makes in one jump


@inlined
def open_contest(best: float) -> Contest:
    return Contest(best, NOBODY, 1, 0)


@inlined
def _break_tie(contest: Contest, candidate: int, state: Words, single_precision: bool) -> Contest:
    skip(state, contest.owed)
    odds = choose(contest.owed > 0, 3, contest.odds + 1)
    wins = uniform(state) < (np.float64(np.float32(1.0 / odds)) if single_precision else 1.0 / odds)
    return Contest(contest.best, choose(wins, candidate, contest.leader), odds, 0)


@inlined
def offer(contest: Contest, score: float, candidate: int, state: Words, single_precision: bool) -> Contest:
    if score == contest.best:
        return _break_tie(contest, candidate, state, single_precision)
    ahead = score > contest.best
    best = score if ahead else contest.best
    return Contest(best, choose(ahead, candidate, contest.leader), contest.odds, contest.owed + ahead)


@inlined
def standing(scores: Any, best: float) -> tuple[Any, float]:
    """The best score before each lane, and after the last."""
    highest = running_max(scores)
    highest = where(highest > best, highest, best)
    return preceded(highest, best), lane(highest, LANES - 1)


@inlined
def last_lead(leads: int, first: int, leader: int) -> int:
    """The leader after the lanes from candidate `first` on. `leads` has a bit for each that went ahead."""
    return int(choose(leads != 0, first + bit_length(leads) - 1, leader))


@inlined
def offer_lanes(contest: Contest, scores: Any, first: int, count: int, state: Words) -> Contest:
    """Offer those of the candidates from `first` on that are below `count`, in single precision."""
    is_candidate = lane_numbers() < count - first
    before, best = standing(where(is_candidate, scores, -np.inf), contest.best)
    leads, ties = (
        bits_of(scores > before) & bits_of(is_candidate),
        bits_of(scores == before) & bits_of(is_candidate),
    )
    leader, odds, owed = contest.leader, contest.odds, contest.owed
    while ties:
        tie = lowest_bit(ties)
        earlier = leads & ~(-1 << tie)
        leader, owed = last_lead(earlier, first, leader), owed + count_bits(earlier)
        _, leader, odds, owed = _break_tie(Contest(best, leader, odds, owed), first + tie, state, True)
        leads, ties = leads - earlier, ties & ties - 1
    return Contest(best, last_lead(leads, first, leader), odds, owed + count_bits(leads))


@inlined
def settle(contest: Contest, state: Words) -> Contest:
    """Make the draws that are owed, before anything else draws."""
    skip(state, contest.owed)
    return Contest(contest.best, contest.leader, choose(contest.owed > 0, 2, contest.odds), 0)


@called
def _elect_with_ties(scores: Doubles, state: Words, single_precision: bool) -> int:
    contest = open_contest(0.0)
    for label in range(len(scores)):
        contest = offer(contest, scores[label], label, state, single_precision)
    return settle(contest, state).leader


@called
def elect(scores: Doubles, takes_part: Flags, winners: Ints32, state: Words, single_precision: bool) -> None:
    """Hold a contest between the classes in each row that takes part. If all are 0, NOBODY may win."""
    owed = 0
    for row in range(len(winners)):
        best, leader, draws, tied = 0.0, NOBODY, 0, False
        for label in range(scores.shape[1]):
            keep_rolled()
            score = scores[row, label]
            draws += score >= best  # a tie at zero draws too, but a later class overrules it
            tied |= (score == best) & (score > 0.0)
            leader = choose(score > best, label, leader)
            best = score if score > best else best
        if takes_part[row] & (tied | (leader == NOBODY)):
            skip(state, owed)
            leader, owed, draws = _elect_with_ties(scores[row], state, single_precision), 0, 0
        winners[row] = choose(takes_part[row], leader, NOBODY)
        owed += choose(takes_part[row], draws, 0)
    skip(state, owed)
