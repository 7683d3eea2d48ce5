"""Holds every element of two paired arrays to the tolerance."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from rparity.compare.findings import Pair
from rparity.rules import Tolerance
from rparity.values.model import SECONDS_PER, Array, Data, Mask
from rparity.values.names import same_name

WHOLE_LIMIT = 1e15
MICROSECOND = 1e-6
# A few thousand roundings of the column's largest value: what centring or a regression leaves behind.
NOISE_FLOOR = 1e-12
NOISY_FROM = 10


@dataclass(frozen=True)
class Difference:
    pair: Pair
    positions: Data  # of the elements that disagree, in the flattened arrays
    sizes: Data  # their relative differences (seconds for times); inf where there is no such thing
    largest: float  # over all elements, whether they agree or not
    tolerance: Tolerance  # the one that it was held to


@np.errstate(all="ignore")
def compare_elements(pair: Pair, tolerance: Tolerance) -> Difference:
    r, python = pair.r, pair.python
    if pair.is_row_labels:
        tolerance = Tolerance()
    # An rtol that is set on the value itself replaces a part's own.
    if pair.part and pair.part.rtol and tolerance.whole_numbers_exact:
        tolerance = replace(tolerance, rtol=max(tolerance.rtol, pair.part.rtol))
    r_gaps, python_gaps = r.gaps.ravel(), python.gaps.ravel()
    # A float nan may stand for NA or NaN, but a missing value only for NA.
    wrong = (r_gaps != python_gaps) | (python.missing.ravel() & ~r.missing.ravel())
    present = ~(r_gaps | python_gaps)
    unequal, sizes = np.empty(0, np.intp), np.empty(0)
    if present.any():
        ours, theirs = _comparable(r), _comparable(python)
        unequal = np.flatnonzero((ours != theirs) & present)
    if len(unequal):
        sizes, beyond = _measure(pair, ours[unequal], theirs[unequal], unequal, tolerance)
        wrong[unequal[beyond]] = True
    positions = np.flatnonzero(wrong)
    wrong_sizes = np.full(len(positions), np.inf)
    wrong_sizes[present[positions]] = sizes[wrong[unequal]]
    # Noise around a true zero has no meaningful relative size.
    largest = max(sizes[np.isfinite(sizes)].max(initial=0.0), wrong_sizes.max(initial=0.0))
    return Difference(pair, positions, wrong_sizes, float(largest), tolerance)


def _comparable(array: Array) -> Data:
    flat = array.data.ravel()
    if array.kind in ("time", "duration"):
        return flat * SECONDS_PER[array.unit]
    # numpy would round a large integer to a double before comparing; Python does not.
    if flat.dtype.kind in "iu" and flat.itemsize == 8 and max(int(flat.max()), -int(flat.min())) > 2**53:
        return flat.astype(object)
    return flat


def _measure(pair: Pair, r: Data, python: Data, positions: Data, tolerance: Tolerance) -> tuple[Data, Mask]:
    """The size of each difference, and whether it is beyond the tolerance."""
    if pair.r.kind == "text":
        beyond = (
            [not same_name(*labels) for labels in zip(r, python, strict=True)] if pair.is_row_labels else True
        )
        return np.full(len(r), np.inf), np.broadcast_to(beyond, len(r))
    if pair.r.kind in ("time", "duration"):
        return np.abs(r - python), np.abs(r - python) > max(MICROSECOND, tolerance.atol)
    integers = _are_integers(r) | _are_integers(python)
    r, python = as_numbers(r), as_numbers(python)
    gap = np.abs(r - python)
    gap[gap == 0] = 1  # integers that differ, though their doubles do not
    allowed = np.maximum(tolerance.rtol * np.abs(r), _noise_floor(pair, positions, tolerance))
    if tolerance.whole_numbers_exact:
        small = np.maximum(np.abs(r), np.abs(python)) < WHOLE_LIMIT
        allowed[(r == np.round(r)) & (python == np.round(python)) & (small | integers)] = 0
    finite = np.isfinite(gap)
    return np.where(finite, gap / np.abs(r), np.inf), ~finite | (gap > np.maximum(allowed, tolerance.atol))


def _are_integers(numbers: Data) -> Mask:
    if numbers.dtype == object:
        return np.array([isinstance(number, int) for number in numbers])
    return np.full(len(numbers), numbers.dtype.kind in "biu")


def as_numbers(data: Data) -> Data:
    if data.dtype == object:
        data = np.clip(data, -sys.float_info.max, sys.float_info.max)
    return data if data.dtype.kind in "fc" else data.astype(float)


def _noise_floor(pair: Pair, positions: Data, tolerance: Tolerance) -> Data | float:
    """Centred data and residuals hold zeros that are only zero up to the rounding of larger numbers."""
    r, rtol = pair.r, tolerance.rtol
    if pair.part and (own := pair.part.scale) is not None and own.size in (1, r.data.size):
        sizes: Data = np.nan_to_num(own.ravel()[positions % own.size], posinf=0)
        return rtol * sizes
    if not tolerance.has_noise_floor:
        return 0.0
    labels = (r.labels[0], pair.python.labels[0])
    is_named = r.data.ndim == 1 and any(each is not None and each.dtype == object for each in labels)
    if is_named or pair.locate or len(r.data) < NOISY_FROM or r.data.dtype.kind != "f":
        return 0.0
    columns = np.where(np.isfinite(r.data) & ~r.missing, r.data, 0).reshape(len(r.data), -1)
    highest, lowest = columns.max(axis=0), columns.min(axis=0)
    scale = np.where((highest > 0) & (lowest < 0), np.maximum(highest, -lowest), 0)
    floor: Data = min(NOISE_FLOOR, rtol) * scale[positions % len(scale)]
    return floor
