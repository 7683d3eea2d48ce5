"""The tests over seeds for a vector. A row is a run, and bounds come from a jackknife over the runs."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import stdtrit

from rparity.compare.equivalence import CONFIDENCE, Equivalence, Excess, critical_value, decide
from rparity.compare.random_numbers import compare_spreads
from rparity.values.model import Data

_STILL = 1e-3  # of an element's sd


class Distances:
    """Sums of the squared distances between runs with different seeds: over all, then without each in turn.

    For text, a squared distance is the number of elements that differ.
    """

    def __init__(self, r: Data, python: Data) -> None:
        self._across, self._within_r, self._within_python = (
            _sums(*sides) for sides in ((r, python), (r, r), (python, python))
        )
        own = (r != python if r.dtype == object else np.square(r - python)).sum(axis=1)
        self._same_seed = own.sum() - np.append(0, own)
        self._runs = np.append(len(r), np.full(len(r), len(r) - 1))

    @np.errstate(all="ignore")
    def distance(self, limit: float) -> Equivalence:
        """How far Python's runs lie from R's, against how far R's lie from each other."""
        return self._test(_jackknife(np.log(self._across / self._within_r) / 2), np.exp, math.log(limit))

    @np.errstate(all="ignore")
    def spread(self, limit: float) -> Equivalence:
        """Python's sd over R's, which may be neither too large nor too small."""
        log_ratio = _jackknife(np.log(self._within_python / self._within_r) / 2)
        return self._test(log_ratio, np.exp, math.log(limit), signs=(1, -1))

    @np.errstate(all="ignore")
    def bias(self, limit: float) -> Equivalence:
        """The distance between the two sides' mean vectors, in R's sds."""
        pairs = self._runs * (self._runs - 1)
        variances = self._within_r / (2 * pairs)
        products = self._across - (self._within_r + self._within_python) / 2
        seen = _jackknife(np.sqrt(np.maximum(products + self._same_seed, 0) / variances) / self._runs)
        # Noise alone sets the means of a few runs this far apart, squared.
        chance = np.fmax(0, seen.size**2 - (products / pairs / variances)[0] - seen.error**2)
        return self._test(
            seen, lambda far: np.sqrt(np.maximum(far * abs(far) - chance, 0)), math.sqrt(limit**2 + chance)
        )

    def _test(
        self, found: Excess, back: Callable[[Data], Data], limit: float, signs: Sequence[int] = (1,)
    ) -> Equivalence:
        """`back` leads from the scale of the test to the user's."""
        excesses = [found._replace(size=sign * found.size - limit) for sign in signs]
        outcome, needed = decide(excesses, int(self._runs[0]))
        sizes = np.array([found.size, found.size - found.reach, found.size + found.reach, limit])
        estimate, low, high, shown_limit = back(sizes).tolist()
        return Equivalence(outcome, estimate, low, high, needed, shown_limit)


def _jackknife(estimates: Data) -> Excess:
    left_out = estimates[1:]
    squares = np.square(left_out - left_out.mean())
    error = math.sqrt(squares.mean() * (len(left_out) - 1))
    error = error if math.isfinite(error) else math.inf
    # Satterthwaite's rule. With runs - 1, a vector whose elements move together passes 7% of the time.
    freedom = float(np.fmin(len(left_out) - 1, squares.sum() ** 2 / np.square(squares).sum()))
    return Excess(float(estimates[0]), error, critical_value(freedom) * error)


def stray_element(r: Data, python: Data, limit: float) -> tuple[int, Equivalence] | None:
    """An element that is shown to be off by more than `limit` of R's sds. A long vector would hide it."""
    runs, size = r.shape
    variances = r.var(axis=0, ddof=1)
    sds = np.sqrt(np.maximum(variances, variances.mean()))
    differences = (python - r) / sds
    gaps = np.abs(differences.mean(axis=0))
    bonferroni = stdtrit(runs - 1, 1 - (1 - CONFIDENCE) / (2 * size))
    reaches = bonferroni * differences.std(axis=0, ddof=1) / math.sqrt(runs)
    at = int(np.argmax(gaps - reaches))
    gap, reach = float(gaps[at]), float(reaches[at])
    return (
        (at, Equivalence("different", gap, gap - reach, gap + reach, limit=limit))
        if gap - reach > limit
        else None
    )


def other_common_motion(r: Data, python: Data, limit: float) -> Equivalence | None:
    """The spread of a run's mean, if it is shown to be unlike R's. One draw may have served all elements."""
    # A mean that is fixed, as that of residuals is, still moves in its last bits.
    least = _STILL * float(r.std(axis=0).mean()) * np.linspace(-1, 1, len(r))
    found = compare_spreads(r.mean(axis=1) + least, python.mean(axis=1) + least, limit)
    return found if found.outcome == "different" else None


def _sums(ours: Data, theirs: Data) -> Data:
    by_row, by_column = _to_other_runs(ours, theirs), _to_other_runs(theirs, ours)
    total = by_row.sum()
    without = total - by_row - by_column
    # What is left when the only run that differs is left out is zero, not rounding error.
    return np.append(total, np.where(without > 1e-9 * total, without, 0))


def _to_other_runs(ours: Data, theirs: Data) -> Data:
    """For each of our runs, the sum of its squared distances to their runs with other seeds."""
    runs, size = ours.shape
    if ours.dtype == object:
        labels = np.unique(np.stack([ours, theirs]).astype(str), return_inverse=True)[1].reshape(
            2, runs, size
        )
        cells = np.unique(labels * size + np.arange(size), return_inverse=True)[1].reshape(2, runs, size)
        alike = np.bincount(cells[1].ravel(), minlength=cells.max() + 1)[cells[0]]
        return np.asarray((runs - alike - (ours != theirs)).sum(axis=1), float)
    centre = theirs.mean(axis=0)
    to_all = runs * np.square(ours - centre).sum(axis=1) + np.square(theirs - centre).sum()
    return np.asarray(to_all - np.square(ours - theirs).sum(axis=1))
