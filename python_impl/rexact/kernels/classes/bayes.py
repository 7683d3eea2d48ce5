"""The moments and the log likelihoods of e1071's naive Bayes."""

import math
from typing import NamedTuple

import numpy as np

from rexact.kernels import sums
from rexact.kernels.arrays import Doubles, Doubles2D, Flags, Ints
from rexact.kernels.extended import add, narrow, widen
from rexact.kernels.jit import kernel, step

_NORMAL_PEAK = 0.398942280401432677939946059934
_UNDERFLOW = math.sqrt(2 * math.log(2) * 1073)  # beyond this many deviations R's density is 0
_LEAST_SAFE_LOG = -600.0
_NEAR_TIE = 1e-9
_ROWS_IN_CACHE = 512


class Tables(NamedTuple):
    """Predictor j has the columns from `starts[j]` on: a mean and a deviation, or a share for each level."""

    values: Doubles2D
    """A row for each class."""
    starts: Ints
    is_numeric: Flags
    log_counts: Doubles


@kernel
def fill_moments(values: Doubles, order: Ints, ends: Ints, is_integer: bool, out: Doubles2D) -> None:
    """Each class's mean and deviation. `order` lists the rows class by class, up to their `ends`."""
    present, start = np.empty(len(order)), 0
    for level in range(len(ends)):
        count = 0
        for row in order[start : ends[level]]:
            present[count] = values[row]
            count += not math.isnan(values[row])
        start = ends[level]
        out[level, 0] = sums.plain_mean(present[:count]) if is_integer else sums.mean(present[:count])
        out[level, 1] = sums.sd(present[:count]) if count > 1 else math.nan


@step
def _density(x: float, mean: float, sd: float) -> float:
    """R's `dnorm`, whose two factors decide where the tail underflows."""
    z = abs((x - mean) / sd)
    if z < 5:
        return _NORMAL_PEAK * math.exp(-0.5 * z * z) / sd
    if z > _UNDERFLOW:
        return 0.0
    high = float(np.rint(z * 65536)) / 65536
    return (
        _NORMAL_PEAK / sd * (math.exp(-0.5 * high * high) * math.exp((-0.5 * (z - high) - high) * (z - high)))
    )


@step
def _score_as_r(
    columns: Doubles2D, row: int, tables: Tables, level: int, threshold: float, eps: float
) -> float:
    total = widen(0.0)
    for column in range(len(columns)):
        x, entries = columns[column, row], tables.values[level, tables.starts[column] :]
        if not math.isnan(x):
            if tables.is_numeric[column]:
                likelihood = _density(x, entries[0], threshold if entries[1] <= eps else entries[1])
            else:
                likelihood = entries[int(x)]
            total = add(total, widen(math.log(threshold if likelihood <= eps else likelihood)))
    score: float = tables.log_counts[level] + narrow(total)
    return score


@step
def _add_normal_logs(x: Doubles, mean: float, sd: float, least: float, scores: Doubles) -> None:
    """NaN where R's density may be replaced or may have lost digits."""
    peak, scale = math.log(_NORMAL_PEAK / sd), math.sqrt(0.5) / sd
    least = max(least, peak + _LEAST_SAFE_LOG)
    for i in range(len(scores)):
        term = peak - ((x[i] - mean) * scale) ** 2
        scores[i] += 0.0 if math.isnan(x[i]) else term if term > least else math.nan


@kernel
def estimate_scores(
    columns: Doubles2D, tables: Tables, threshold: float, eps: float, scores: Doubles2D
) -> None:
    """Each class's log likelihoods, without an exponential or a logarithm for each value."""
    least = max(_LEAST_SAFE_LOG, math.log(eps) + 1e-6) if eps > 0 else _LEAST_SAFE_LOG
    logs = np.empty(tables.values.shape)
    for level, place in np.ndindex(logs.shape):
        logs[level, place] = math.log(
            threshold if tables.values[level, place] <= eps else tables.values[level, place]
        )
    for first in range(0, columns.shape[1], _ROWS_IN_CACHE):
        for level in range(len(scores)):
            some = scores[level, first : first + _ROWS_IN_CACHE]
            some[:] = tables.log_counts[level]
            for column in range(len(columns)):
                x, start = columns[column, first:], tables.starts[column]
                if tables.is_numeric[column]:
                    mean, sd = tables.values[level, start], tables.values[level, start + 1]
                    _add_normal_logs(x, mean, threshold if sd <= eps else sd, least, some)
                else:
                    for i in range(len(some)):
                        some[i] += 0.0 if math.isnan(x[i]) else logs[level, np.uint64(start + x[i])]


@step
def _leader(scores: Doubles2D, row: int) -> int:
    """R's `which.max`: the first of the largest that are not NaN, or -1."""
    winner, best = -1, math.nan
    for level in range(len(scores)):
        leads = (scores[level, row] > best) | ((winner < 0) & (not math.isnan(scores[level, row])))
        winner = level if leads else winner
        best = scores[level, row] if leads else best
    return winner


@kernel
def settle(
    columns: Doubles2D, tables: Tables, threshold: float, eps: float, scores: Doubles2D, winners: Ints
) -> None:
    """Scores that are NaN, or so near the best that rounding decides, are computed as R computes them."""
    for row in range(len(winners)):
        for level in range(len(scores)):
            if math.isnan(scores[level, row]):
                scores[level, row] = _score_as_r(columns, row, tables, level, threshold, eps)
        winners[row] = _leader(scores, row)
        best, near = scores[max(winners[row], 0), row], 0
        for level in range(len(scores)):
            near += best - scores[level, row] <= _NEAR_TIE * (1 + abs(best))
        if near > 1:
            for level in range(len(scores)):
                scores[level, row] = _score_as_r(columns, row, tables, level, threshold, eps)
            winners[row] = _leader(scores, row)
