"""How randomForest picks the highest score.

A new leader consumes one draw and ignores it. A tie makes a draw, and takes the lead with chance 1 / odds.
"""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints32, Words
from rexact.kernels.forest.machine import called, choose, inlined, keep_rolled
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


@called
def _wins_tie(state: Words, owed: int, odds: int, single_precision: bool) -> bool:
    skip(state, owed)
    chance = 1.0 / odds
    return uniform(state) < (float(np.float32(chance)) if single_precision else chance)


@inlined
def offer(contest: Contest, score: float, candidate: int, state: Words, single_precision: bool) -> Contest:
    if score == contest.best:
        odds = 3 if contest.owed else contest.odds + 1
        wins = _wins_tie(state, contest.owed, odds, single_precision)
        return Contest(score, choose(wins, candidate, contest.leader), odds, 0)
    ahead = score > contest.best
    best = score if ahead else contest.best
    return Contest(best, choose(ahead, candidate, contest.leader), contest.odds, contest.owed + ahead)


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
def elect(scores: Doubles, winners: Ints32, state: Words, single_precision: bool) -> None:
    """Hold one contest between the classes for each winner. A row of zeros holds none, and gets NOBODY."""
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
        if tied:
            skip(state, owed)
            leader, owed, draws = _elect_with_ties(scores[row], state, single_precision), 0, 0
        winners[row] = leader
        owed += choose(leader == NOBODY, 0, draws)
    skip(state, owed)
