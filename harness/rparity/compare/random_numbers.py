"""The tests over seeds for a single number. They pair the runs, which helps where the sides share data."""

import math
from dataclasses import replace

import numpy as np

from rparity.compare.equivalence import (
    CONFIDENCE,
    FEWEST_RUNS,
    Equivalence,
    Excess,
    critical_value,
    decide,
    rarest_fault,
)
from rparity.rules import Margin
from rparity.values.model import Data

# A few runs of a skewed number often miss its tail, and then look both symmetric and quiet.
_ASSUMED_SKEWNESS = 6.0  # a log-normal's
# Less will do where the doubt about an sd widens the bound too.
_SKEWNESS_BESIDE_SD = 3.0
_SKEWNESS_OF_SPREAD = 1.0


def compare_means(r: Data, python: Data, margin: Margin, is_flag: bool = False) -> Equivalence:
    """Two one-sided tests for each limit that the margin sets."""
    runs, differences = len(r), python - r
    # A value that comes in steps may take one more step in runs too rare to have been seen.
    unseen = rarest_fault(runs) * (1.0 if is_flag else max(map(_step, (r, python, differences))))
    excesses, limits = [], []
    if margin.size is not None:
        # A relative margin is taken run by run, so that the noise in R's own mean counts in the test.
        allowed = margin.size * (r * math.copysign(1, r.mean()) if margin.relative else np.ones(runs))
        limits.append(float(allowed.mean()))
        excesses += [_mean(sign * differences, unseen, less=allowed) for sign in (1, -1)]
    if margin.sds is not None:
        limits.append(margin.sds * float(r.std(ddof=1)))
        excesses += [_beyond_sds(sign * differences, unseen, r, margin.sds) for sign in (1, -1)]
    outcome, needed = decide(excesses, runs)
    # A few runs of a count or an error rate can tie by chance, and so seem free of noise.
    if runs < FEWEST_RUNS and len(np.unique(differences.astype(np.float32))) < runs:
        outcome, needed = "undecided", max(needed or 0, FEWEST_RUNS)
    mean = _mean(differences, unseen)
    return Equivalence(
        outcome, mean.size, mean.size - mean.reach, mean.size + mean.reach, needed, min(limits)
    )


def compare_agreeing_flags(runs: int, margin: Margin) -> Equivalence:
    """Flags that are drawn apart may agree in every run by chance. The margin is a share of the runs."""
    share = min(margin.size or 0.0, 0.5)
    if (rarest := rarest_fault(runs)) < share:
        return Equivalence("equivalent", 0, 0, rarest, limit=share)
    needed = math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-share)) if share else None
    return Equivalence("undecided", 0, 0, rarest, needed, share)


def compare_spreads(r: Data, python: Data, limit: float) -> Equivalence:
    """The ratio of the mean distances from the median, which heavy tails upset less than a ratio of sds.

    One number tells little of its spread. So it is different if shown to be beyond the limit, either way,
    and otherwise equivalent once shown to be within twice the limit.
    """
    runs = len(r)
    ours, theirs = (np.abs(side - np.median(side)) for side in (r, python))
    estimate = math.log(theirs.mean() / ours.mean())
    error = float((theirs / theirs.mean() - ours / ours.mean()).std(ddof=1)) / math.sqrt(runs)
    reach = critical_value(runs - 1, _SKEWNESS_OF_SPREAD) * error
    with np.errstate(over="ignore"):
        ratio, low, high = np.exp([estimate, estimate - reach, estimate + reach]).tolist()
    result = Equivalence("different", ratio, low, high, limit=limit)
    if abs(estimate) - reach > math.log(limit):
        return result
    outcome, needed = decide([Excess(abs(estimate) - math.log(2 * limit), error, reach)], runs)
    if runs < FEWEST_RUNS:
        outcome, needed = "undecided", max(needed or 0, FEWEST_RUNS)
    return replace(result, outcome=outcome, seeds_needed=needed, limit=2 * limit)


def _mean(
    differences: Data, unseen: float, assumed: float = _ASSUMED_SKEWNESS, less: Data | float = 0.0
) -> Excess:
    runs, sd = len(differences), float(differences.std(ddof=1))
    skewness = float(np.mean(((differences - differences.mean()) / sd) ** 3)) if sd else 0.0
    student, skewed = (critical_value(runs - 1, each) for each in (0, assumed + 2 * max(skewness, 0)))
    error = float((differences - less).std(ddof=1)) / math.sqrt(runs)
    reach = student * error + (skewed - student) * sd / math.sqrt(runs)
    return Excess(float((differences - less).mean()), error, math.hypot(reach, unseen))


def _beyond_sds(differences: Data, unseen: float, r: Data, count: float) -> Excess:
    """The mean difference, less `count` of R's sds. Both are estimates, and they may err together."""
    runs, sd = len(r), float(r.std(ddof=1))
    mean = _mean(differences, unseen, _SKEWNESS_BESIDE_SD)
    influences = -count * np.square(r - r.mean()) / (2 * sd or 1)
    error = max(float(influences.std(ddof=1)), count * sd / math.sqrt(2)) / math.sqrt(runs)
    covariance = float(np.cov(differences, influences)[0, 1]) / runs
    correlation = max(0.0, covariance / (mean.error * error)) if covariance else 0.0

    def together(ours: float, theirs: float) -> float:
        return math.sqrt(ours**2 + theirs**2 + 2 * correlation * ours * theirs)

    reach = critical_value(runs - 1) * error
    return Excess(mean.size - count * sd, together(mean.error, error), together(mean.reach, reach))


def _step(sample: Data) -> float:
    """The widest gap between its values, if they repeat themselves."""
    gaps = np.diff(np.sort(sample))
    return 0.0 if gaps.all() else float(gaps.max())
