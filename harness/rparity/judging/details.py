"""What a comparison found, in words."""

import math
from collections.abc import Iterator

import numpy as np

from rparity.compare.address import Address, python_element, r_element
from rparity.compare.comparison import Comparison
from rparity.compare.elements import Difference
from rparity.rules import Tolerance
from rparity.values.display import contrast
from rparity.values.model import SECONDS_PER

_MOST_PARTS = 5
_MOST_ELEMENTS = 3


def details_of(comparison: Comparison, tolerance: Tolerance) -> list[str]:
    parts = [[mismatch.text] for mismatch in comparison.mismatches[:_MOST_PARTS]]
    parts += [list(_elements(difference)) for difference in comparison.differences[:_MOST_PARTS]]
    unshown = len(comparison.mismatches) + len(comparison.differences) - len(parts[:_MOST_PARTS])
    lines = [line for part in parts[:_MOST_PARTS] for line in part]
    lines += [f"{unshown:,} more parts differ"] if unshown else []
    return lines + [f"{each.text}." for each in comparison.unjudged[:_MOST_PARTS]]


def difference_of(comparison: Comparison) -> str:
    """For a table: the largest relative difference, or else the kind of difference."""
    if comparison.mismatches:
        return comparison.mismatches[0].kind
    if math.isinf(comparison.largest):
        return f"{sum(len(each.positions) for each in comparison.differences):,} unequal"
    return f"{comparison.largest:.2g}"


def tolerance_notes(comparison: Comparison) -> list[str]:
    """Which parts of a model needed a tolerance of their own, and why they have it."""
    names: dict[tuple[float | None, str], dict[str, None]] = {}
    for part in comparison.lenient:
        names.setdefault((part.rtol, part.reason), {})[part.name] = None
    return [f"{', '.join(each)}: held to {rtol:g}, since {reason}." for (rtol, reason), each in names.items()]


def _elements(difference: Difference) -> Iterator[str]:
    pair, count, tolerance = difference.pair, len(difference.positions), difference.tolerance
    is_whole_value = (
        pair.r.data.size == 1 and not pair.is_row_labels and pair.address.r.replace(".", "_").isidentifier()
    )
    if pair.r.data.size > 1:
        what = "labels" if pair.is_row_labels else "elements"
        yield f"{pair.address.r}: {count:,} of {pair.r.data.size:,} {what} differ" + "s" * (count == 1)
    for index in _worst(difference):
        position, size = int(difference.positions[index]), difference.sizes[index]
        r, python = contrast(pair.r, pair.python, position)
        line = f"R {r}   Python {python}"
        if pair.r.kind in ("time", "duration") and math.isfinite(size):
            unit = next((unit for unit in ("days", "hours") if size >= SECONDS_PER[unit]), "secs")
            line += f"   {size / SECONDS_PER[unit]:.7g} {unit} apart"
        elif math.isfinite(size):
            numbers = (each.data.flat[position] for each in (pair.r, pair.python))
            are_whole = all(number.imag == 0 and number.real % 1 == 0 for number in numbers) and len(r) < 16
            are_whole = are_whole or size <= tolerance.rtol  # nothing else fails so narrowly
            is_exact = are_whole and tolerance.whole_numbers_exact and not tolerance.atol
            limit = "whole numbers must be equal" if is_exact else f"allowed {tolerance}"
            line += f"   relative difference {size:.2g} ({limit})"
        yield line if is_whole_value else f"{_address(difference, position)}   {line}"


def _worst(difference: Difference) -> list[int]:
    sizes = difference.sizes
    threshold = np.partition(sizes, -min(_MOST_ELEMENTS, len(sizes)))[-min(_MOST_ELEMENTS, len(sizes))]
    candidates = [*np.flatnonzero(sizes > threshold), *np.flatnonzero(sizes == threshold)[:_MOST_ELEMENTS]]
    return sorted(candidates, key=lambda index: -sizes[index])[:_MOST_ELEMENTS]


def _address(difference: Difference, position: int) -> Address | str:
    pair = difference.pair
    if pair.is_row_labels:
        return f"label {position + 1} of {pair.address.r}"
    if pair.locate:
        return pair.locate(position)
    if pair.part:
        return pair.address.r + r_element(pair.r, position)
    row, rest = divmod(position, pair.r.data.size // len(pair.r.data))
    if pair.python_rows is not None:
        row = int(pair.python_rows[row])
    original = row * (pair.r.data.size // len(pair.r.data)) + rest
    return pair.address.at(r_element(pair.r, position), python_element(pair.python, original))
