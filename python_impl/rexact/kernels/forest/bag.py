"""The rows that one tree is grown on, and those that it leaves out of the bag."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Words
from rexact.kernels.generator import uniform
from rexact.kernels.jit import step
from rexact.kernels.sampling import index_below, take_from_pool


class Sampling(NamedTuple):
    """How to draw. A plain sample is one stratum of all the rows."""

    members: Ints  # the rows, stratum by stratum
    bounds: Ints  # where each stratum starts in `members`, and where the last ends
    sizes: Ints  # the draws from each stratum
    replace: bool
    chances: Doubles  # of each row in a plain sample; empty if they are equal


class Bag(NamedTuple):
    drawn: Words  # the sample, in draw order
    times: Words  # how often each row was drawn
    left_out: Words
    pool: Ints
    chances: Doubles


def new_bag(sampling: Sampling) -> Bag:
    size = len(sampling.members)
    times, left_out = np.empty((2, size), np.uint32)
    drawn = np.empty(sampling.sizes.sum(), np.uint32)
    return Bag(drawn, times, left_out, np.empty(size, np.int64), np.empty_like(sampling.chances))


@step
def _draw_stratum(members: Ints, pool: Ints, drawn: Words, replace: bool, state: Words) -> None:
    if replace:
        for i in range(len(drawn)):
            drawn[i] = members[np.uintp(index_below(state, len(members), True))]
        return
    for i in range(len(members)):
        pool[i] = members[i]
    for i in range(len(drawn)):
        drawn[i] = take_from_pool(state, pool, len(members) - i, True)


@step
def _draw_by_chance(chances: Doubles, drawn: Words, state: Words) -> None:
    """With replacement: the first row whose cumulative chance exceeds the draw."""
    for row in range(1, len(chances)):
        chances[row] += chances[row - 1]
    for i in range(len(drawn)):
        draw, low, high = uniform(state), 0, len(chances) - 1
        while low < high:
            middle = (low + high) >> 1
            low, high = (low, middle) if chances[middle] > draw else (middle + 1, high)
        drawn[i] = low


@step
def _take_by_chance(chances: Doubles, drawn: Words, state: Words) -> None:
    """Without replacement. R rescales every chance after each draw, and that rounds."""
    for i in range(len(drawn)):
        draw, reached, taken = uniform(state), 0.0, 0
        for row in range(len(chances)):
            if chances[row] > 0.0 and reached <= draw:
                reached, taken = reached + chances[row], row
        drawn[i], remaining, chances[taken] = taken, 1.0 - chances[taken], 0.0
        for row in range(len(chances)):
            chances[row] /= remaining


@step
def draw_bag(bag: Bag, sampling: Sampling, state: Words) -> None:
    for row in range(len(bag.chances)):
        bag.chances[row] = sampling.chances[row]
    if len(bag.chances) == 0:
        start = 0
        for stratum in range(len(sampling.sizes)):
            members = sampling.members[sampling.bounds[stratum] : sampling.bounds[stratum + 1]]
            end = start + sampling.sizes[stratum]
            _draw_stratum(members, bag.pool, bag.drawn[start:end], sampling.replace, state)
            start = end
    elif sampling.replace:
        _draw_by_chance(bag.chances, bag.drawn, state)
    else:
        _take_by_chance(bag.chances, bag.drawn, state)
    for row in range(len(bag.times)):
        bag.times[row] = 0
    for i in range(len(bag.drawn)):
        bag.times[bag.drawn[i]] += 1


@step
def separate_rows(times: Words, in_bag: Words, left_out: Words) -> int:
    """List the distinct rows of the sample and the others, each in data order. Returns how many are in."""
    count = 0
    for row in range(len(times)):
        in_bag[np.uintp(count)] = left_out[np.uintp(row - count)] = row
        count += times[row] > 0
    return count
