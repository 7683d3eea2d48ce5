"""What pairing asks about a value: its kind, its numbers, and how easily chance would meet it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.compare.elements import as_numbers
from rparity.compare.models import is_of_kind
from rparity.rules import Rule, Tolerance
from rparity.values.model import (
    SECONDS_PER,
    Array,
    Data,
    Frame,
    Items,
    Model,
    Opaque,
    Value,
    leaves,
    loosest_part,
    plain,
)

# A value with fewer digits is too easily met by chance.
TELLING_DIGITS = 5
MODEL = ("model",)  # the shape of every model


def arrays_in(value: Value) -> Iterator[Array]:
    return (leaf for leaf in leaves(value) if isinstance(leaf, Array))


@np.errstate(all="ignore")
def numbers_in(value: Value) -> Data:
    """Column by column, with nan for a gap."""
    found = [
        np.where(array.missing, np.nan, as_numbers(array.data).real * SECONDS_PER[array.unit]).ravel("F")
        for array in arrays_in(value)
        if array.kind != "text"
    ]
    return found[0] if len(found) == 1 else np.concatenate([np.empty(0), *found])


def decimals_in(value: Value) -> Iterator[str]:
    """The numbers with a decimal point in its text, without sign. Versions and exponents are left out."""
    for array in arrays_in(value):
        if array.kind == "text" and array.levels is None:
            for text in array.data[~array.gaps]:
                yield from re.findall(r"(?<![\w.])\d+\.\d+(?!\d|\.\d|[eE][-+\d])", text)


def magnitude(value: Value) -> float:
    """The same for two values that agree, in whatever order they hold their numbers."""
    numbers = numbers_in(value)
    return float(np.abs(numbers[np.isfinite(numbers)]).sum())


def are_of_one_kind(r: Value, python: Value, rule: Rule) -> bool:
    if isinstance(r, Opaque) or isinstance(python, Opaque):
        return any(isinstance(each, Opaque) and each.refused for each in (r, python))
    if isinstance(r, Model):
        return is_of_kind(r, python)
    if _kind_of(r) == _kind_of(python):
        return True
    comparison = compare(r, python, rule, Address("", ""))
    is_unlike = any(each.kind == "structure" for each in comparison.mismatches) or comparison.unjudged
    return bool(comparison.value_pairs) or not is_unlike


def _kind_of(value: Value) -> str:
    if isinstance(value, Array):
        return "number" if value.kind == "logical" else value.kind
    return type(value).__name__


def has_own_layout(value: Value) -> bool:
    """Whether it may agree with a value of another size: keys in its index, or the rows of `describe`."""
    if isinstance(value, Array) and value.labels[0] is not None and value.labels[0][:1].tolist() == ["count"]:
        return True
    return isinstance(value, Array | Frame) and value.keys is not None


def shape_of(value: Value) -> tuple[object, ...]:
    """Equal for two values of one kind and size, be they stored as a list, a frame or an array."""
    if isinstance(value, Model):
        return MODEL
    arrays = list(arrays_in(value))
    is_text = [array.kind == "text" and array.levels is None for array in arrays]
    return (bool(arrays) and all(is_text), sum(array.data.size for array in arrays))


def digits_of(number: float) -> int:
    return (
        len(f"{abs(number):.12e}".partition("e")[0].replace(".", "").strip("0")) if np.isfinite(number) else 0
    )


def is_telling(value: Value) -> bool:
    digits = 0
    for array in arrays_in(value):
        present = array.data[~array.gaps]
        if array.kind == "text":
            digits += sum(map(len, present[:TELLING_DIGITS]))
        else:
            numbers = np.abs(as_numbers(present))
            digits += sum(map(digits_of, numbers[numbers != 0][:TELLING_DIGITS].tolist()))
        if digits >= TELLING_DIGITS:
            return True
    return False


def are_close(r: Data, python: Data, tolerance: Tolerance) -> Data:
    """Only to find partners: `compare` then judges them."""
    return np.isclose(python, r, tolerance.rtol, tolerance.atol, equal_nan=True)


def are_among(numbers: Data, pool: Data, tolerance: Tolerance) -> Data:
    """`pool` is sorted, and has no nan."""
    if not len(pool):
        return np.isnan(numbers)
    above = np.searchsorted(pool, numbers).clip(max=len(pool) - 1)
    neighbours = (pool[above], pool[(above - 1).clip(min=0)])
    found: Data = np.isnan(numbers) | np.any(
        [are_close(each, numbers, tolerance) for each in neighbours], axis=0
    )
    return found


def pool_of(values: list[Value]) -> Data:
    numbers = np.concatenate([np.empty(0), *map(numbers_in, values)])
    return np.unique(numbers[~np.isnan(numbers)])


@np.errstate(all="ignore")
def is_rounding_of(short: Value, long: Value) -> bool:
    ours, theirs = numbers_in(short), numbers_in(long)
    if ours.shape != theirs.shape or np.array_equal(ours, theirs, equal_nan=True):
        return False
    leading = 10 ** np.floor(np.log10(np.abs(np.where(theirs == 0, 1, theirs))))
    steps = [10.0**-places for places in range(11)] + [leading / 10**places for places in range(10)]
    return any(np.allclose(ours, np.round(theirs / step) * step, 1e-13, 0, equal_nan=True) for step in steps)


def scaled(value: Value, factor: float) -> Value:
    is_number = isinstance(value, Array) and value.kind == "number"
    return replace(value, data=value.data * factor) if is_number and isinstance(value, Array) else value


def loosest_tolerance(value: Value) -> float:
    """Among a model's parts that an iteration produces."""
    part = loosest_part(value) if isinstance(value, Model) else None
    return (part and part.rtol) or 0.0


def is_all_numbers(value: Value) -> bool:
    parts = (
        value.items if isinstance(value, Items) else value.columns if isinstance(value, Frame) else [value]
    )
    return 0 < len(parts) <= 1000 and all(
        isinstance(part, Array) and part.kind == "number" and part.data.size and part.data.dtype != complex
        for part in parts
    )


def shaped_like(value: Value, numbers: Data) -> Value:
    arrays = list(arrays_in(value))
    pieces = np.split(numbers, np.cumsum([array.data.size for array in arrays])[:-1])
    shaped = tuple(
        plain("number", piece.reshape(array.data.shape, order="F"))
        for array, piece in zip(arrays, pieces, strict=True)
    )
    if isinstance(value, Frame):
        return Frame(shaped, value.names, value.rows)
    return Items(shaped) if isinstance(value, Items) else shaped[0]
