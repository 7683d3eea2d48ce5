"""Arguments as R's vectors: numbers, counts and flags."""

from typing import Any

import numpy as np

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles


def doubles(name: str, values: Any) -> Doubles:
    """A fresh array in C order that a kernel may overwrite. Missing values become NaN."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O" and not any(isinstance(item, str) for item in array.flat):
            items = [np.nan if is_missing(item) else float(item) for item in array.flat]
            array = np.reshape(items, array.shape)
    except (TypeError, ValueError) as error:
        raise RexactError(f"{name} must hold numbers: {error}") from None
    if array.dtype.kind not in "biuf" or getattr(getattr(values, "dtype", None), "name", "") == "category":
        raise RexactError(f"{name} must hold numbers, not {getattr(values, 'dtype', array.dtype)} values.")
    numbers = np.array(array, np.float64, order="C")
    if hasattr(values, "filled"):  # a masked array
        numbers[np.ma.getmaskarray(values)] = np.nan
    return numbers


def is_missing(item: object) -> bool:
    """None, NaN or pandas's NA."""
    unequal = item != item
    if isinstance(unequal, bool | np.bool_):
        return item is None or bool(unequal)
    return unequal is item  # NA compares to NA, and an array to another array


def count_of(name: str, value: Any, least: int = 0) -> int:
    """A size, truncated as R truncates it."""
    number = isinstance(value, int | float | np.integer | np.floating)
    if not (number and least <= value <= 2**52):
        raise RexactError(f"{name} must be a number from {least} to 2^52, not {value!r}.")
    return int(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, int | np.bool_ | np.integer) or value not in (0, 1):
        raise RexactError(f"{name} must be True or False, not {value!r}.")
    return bool(value)
