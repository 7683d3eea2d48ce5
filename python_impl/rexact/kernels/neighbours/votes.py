"""What the candidates decide, with R's draws."""

from typing import NamedTuple

from rexact.kernels.arrays import Doubles, Ints, Ints2D, Words
from rexact.kernels.generator import uniform
from rexact.kernels.jit import kernel, step
from rexact.kernels.neighbours.search import FUZZ, NearRows
from rexact.kernels.sampling import index_below


class Poll(NamedTuple):
    """For each query."""

    counts: Ints2D
    winners: Ints
    """-1 for none."""
    shares: Doubles


@step
def _seat_voters(state: Words, rows: Ints, distances: Doubles, k: int, use_all: bool) -> int:
    """Leaves the voters first in `rows`, and returns their number."""
    if use_all:
        return len(rows)
    safe = 0
    while distances[safe] < distances[k - 1] * (1 - FUZZ):
        safe += 1
    contested = k - safe
    for further in range(1, len(rows) - k + 1 if contested > 1 else 0):
        if (contested + further) * uniform(state) < contested:
            seat = safe + int(contested * uniform(state))
            if seat < contested:  # R counts the safe seats twice
                rows[safe + seat] = rows[k + further - 1]
    return k


@kernel
def vote(state: Words, found: NearRows, classes: Ints, k: int, least: int, use_all: bool, out: Poll) -> None:
    """The counts start at 0, and reach to the last class that occurs. This spoils the candidates."""
    for query in range(len(out.winners)):
        start, stop = found.starts[query], found.starts[query + 1]
        voters = _seat_voters(state, found.rows[start:stop], found.distances[start:stop], k, use_all)
        counts = out.counts[query]
        for i in range(start, start + voters):
            counts[classes[found.rows[i]]] += 1
        bar, winner, tied = least - 1 + voters - k if least > 0 else 0, -1, 1
        for level in range(len(counts)):
            if counts[level] > bar:
                bar, winner, tied = counts[level], level, 1
            elif counts[level] == bar and bar >= least:  # levels without a vote tie at first, and draw
                tied += 1
                if tied * uniform(state) < 1:
                    winner = level
        out.winners[query], out.shares[query] = winner, bar / voters


@kernel
def choose_among_leaders(state: Words, counts: Ints2D, rounding: bool, winners: Ints) -> None:
    """caret's own election, after that of class."""
    for query in range(len(counts)):
        most = leaders = 0
        for count in counts[query]:
            leaders = 1 if count > most else leaders + (count == most)
            most = max(most, count)
        passed_over = index_below(state, leaders, rounding) if leaders > 1 else 0
        for level in range(counts.shape[1]):
            if counts[query, level] == most:
                if passed_over == 0:
                    winners[query] = level
                passed_over -= 1


@kernel
def average(found: NearRows, y: Doubles, out: Doubles) -> None:
    for query in range(len(out)):
        total = 0.0
        for i in range(found.starts[query], found.starts[query + 1]):
            total += y[found.rows[i]]
        out[query] = total / (found.starts[query + 1] - found.starts[query])
