"""R and C5.0 exchange data and models as text, which rounds the numbers in them."""

import math
from typing import Literal

import numpy as np

from rexact.kernels.arrays import Doubles, Singles
from rexact.kernels.c50.midpoints import midway_positions

_DATA_DIGITS = 15
# A single times any of these is exact in a double.
_POWERS_OF_TEN = np.array([float(10**power) for power in range(13)])


def read_data(x: Doubles) -> Singles:
    """A matrix as C5.0 reads it from R.

    R prints a column with the decimals that its most demanding value needs for 15 digits. That matters only
    for values midway between two singles, such as one in a hundred from `runif`.
    """
    with np.errstate(over="ignore", invalid="ignore"):  # R's NA is a signalling NaN
        singles = x.astype(np.float32, order="C")
        order: Literal["C", "F"] = "F" if x.flags.f_contiguous else "C"
        if len(positions := midway_positions(x.ravel(order))):
            rows, columns = np.unravel_index(positions, x.shape, order)
            styles = {column: f".{_decimals(x[:, column])}f" for column in set(columns.tolist())}
            texts = map(format, x[rows, columns].tolist(), map(styles.__getitem__, columns.tolist()))
            singles[rows, columns] = list(map(float, texts))
    return singles


def _decimals(column: Doubles) -> int:
    sizes, most = np.abs(column[np.isfinite(column) & (column != 0)]), 0
    # Only a value below this can need more decimals than the most so far.
    limit = math.inf
    for size in np.sort(sizes):
        if size >= limit:
            break
        digits, power = f"{size:.{_DATA_DIGITS - 1}e}".split("e")
        most = max(most, len(digits.rstrip("0")) - 2 - int(power))
        limit = 10.0 ** (_DATA_DIGITS - 1 - most)
    return most


def reread(singles: Doubles, digits: int) -> Singles:
    """Printed to so many significant digits and read again. Only very large or small ones really are."""
    flat = singles.ravel()
    places = digits - 1 - np.floor(np.log10(np.abs(flat) + (flat == 0))).astype(np.int64)
    scales = _POWERS_OF_TEN.take(places, mode="clip")
    read: Doubles = np.rint(flat * scales) / scales
    extreme = (places < 0) | (places >= len(_POWERS_OF_TEN))
    read[extreme] = [float(f"{value:.{digits}g}") for value in flat[extreme].tolist()]
    return read.astype(np.float32).reshape(singles.shape)
