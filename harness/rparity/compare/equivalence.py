"""How a test over seeds comes out. Failing to find a difference is never a pass."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from scipy.special import ndtri, stdtrit

CONFIDENCE = 0.95
POWER = 0.9
FEWEST_RUNS = 5  # for a vector, and for numbers that repeat themselves

Outcome = Literal["equivalent", "different", "undecided"]


@dataclass(frozen=True)
class Equivalence:
    outcome: Outcome
    estimate: float
    low: float  # each bound is one-sided
    high: float
    seeds_needed: int | None = None  # if undecided: how many would probably settle it
    limit: float = 0.0  # what the estimate was held to


class Excess(NamedTuple):
    """By how much an estimate lies beyond one of its limits."""

    size: float
    error: float  # its standard error
    reach: float  # from the estimate to its confidence bound


def critical_value(freedom: float, skewness: float = 0.0) -> float:
    """Student's, plus the first Cornish-Fisher term for the mean of a sample that is this skewed."""
    student = float(stdtrit(freedom, CONFIDENCE))
    return student + skewness * (2 * student**2 + 1) / (6 * math.sqrt(freedom + 1))


def decide(excesses: Sequence[Excess], runs: int) -> tuple[Outcome, int | None]:
    """Equivalence needs every excess to be below zero. With the outcome come the seeds needed."""
    if all(excess.size + excess.reach < 0 for excess in excesses):
        return "equivalent", None
    if any(excess.size - excess.reach > 0 for excess in excesses):
        return "different", None
    needed = runs * _shortfall(max(excesses)) ** 2
    return "undecided", max(runs + 1, math.ceil(needed)) if math.isfinite(needed) else None


def rarest_fault(runs: int) -> float:
    """The share of runs in which a fault must show, for one of these to show it with CONFIDENCE."""
    return float(1 - (1 - CONFIDENCE) ** (1 / runs))


def _shortfall(excess: Excess) -> float:
    """By what factor the error must shrink. The reach beyond a normal's shrinks by its square."""
    if not excess.size:
        return math.inf
    normal = float(ndtri(CONFIDENCE) + ndtri(POWER)) * excess.error
    beyond = max(0.0, excess.reach - float(ndtri(CONFIDENCE)) * excess.error)
    return (normal + math.sqrt(normal**2 + 4 * beyond * abs(excess.size))) / (2 * abs(excess.size))
