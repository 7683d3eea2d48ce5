"""The statistics of judging over seeds. Failing to find a difference is never a pass."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri, stdtrit

from rparity.rules import Margin
from rparity.values.model import Data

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


def compare_means(r: Data, python: Data, margin: Margin) -> Equivalence:
    """Two one-sided t tests on the differences run by run.

    Pairing is valid whether or not the sides share their data, and far sharper when they do.
    """
    differences = python - r
    # A relative margin is taken run by run, so that the noise in R's own mean counts in the test.
    limit = margin.size * r * math.copysign(1, r.mean()) if margin.relative else margin.size
    excesses = [_mean_and_error(differences - limit), _mean_and_error(-differences - limit)]
    mean, error = _mean_and_error(differences)
    critical = _critical(len(r) - 1)
    reach = critical * error
    outcome, needed = _decide(excesses, critical, len(r))
    # A few runs of a count or an error rate can tie by chance, and so seem free of noise.
    if len(r) < FEWEST_RUNS and len(np.unique(differences.astype(np.float32))) < len(r):
        outcome, needed = "undecided", max(needed or 0, FEWEST_RUNS)
    return Equivalence(outcome, mean, mean - reach, mean + reach, needed)


def compare_distances(r: Data, python: Data, limit: float) -> Equivalence:
    """How far Python's vectors lie from R's, against how far R's lie from each other. A row is a run.

    The bounds come from a jackknife of the log ratio, which leaves out one run at a time.
    """
    runs = len(r)
    across, within = _distances(r, python), _distances(r, r)
    np.fill_diagonal(across, 0)  # like `within`, compare only runs with different seeds
    with np.errstate(divide="ignore", invalid="ignore"):
        estimate = float(np.log(across.sum() / within.sum()) / 2)
        without = [each.sum() - each.sum(axis=0) - each.sum(axis=1) for each in (across, within)]
        left_out = np.log(without[0] / without[1]) / 2
        squares = np.square(left_out - left_out.mean())
        error = math.sqrt(squares.mean() * (runs - 1))
        # Satterthwaite's rule. With runs - 1, a vector whose elements move together passes 7% of the time.
        freedom = float(np.fmin(runs - 1, squares.sum() ** 2 / np.square(squares).sum()))
    error = error if math.isfinite(error) else math.inf
    critical = _critical(freedom)
    outcome, needed = _decide([(estimate - math.log(limit), error)], critical, runs)
    reach = critical * error
    with np.errstate(over="ignore"):
        ratio, low, high = np.exp([estimate, estimate - reach, estimate + reach]).tolist()
    return Equivalence(outcome, ratio, low, high, needed)


def _distances(ours: Data, theirs: Data) -> Data:
    """Squared distances between all rows. For text, the number of elements that differ."""
    if ours.dtype == object:
        return np.array([(theirs != row).sum(axis=1) for row in ours], float)
    return np.array([np.square(theirs - row).sum(axis=1) for row in ours])


def _mean_and_error(sample: Data) -> tuple[float, float]:
    return float(sample.mean()), float(sample.std(ddof=1) / math.sqrt(len(sample)))


def _critical(freedom: float) -> float:
    return float(stdtrit(freedom, CONFIDENCE))


def _decide(excesses: list[tuple[float, float]], critical: float, runs: int) -> tuple[Outcome, int | None]:
    """Each excess over a limit comes with its standard error. Equivalence needs all of them below zero."""
    if all(excess + critical * error < 0 for excess, error in excesses):
        return "equivalent", None
    if any(excess - critical * error > 0 for excess, error in excesses):
        return "different", None
    excess, error = max(excesses)
    needed = runs * ((ndtri(CONFIDENCE) + ndtri(POWER)) * error / excess) ** 2 if excess else math.inf
    return "undecided", max(runs + 1, math.ceil(needed)) if math.isfinite(needed) else None
