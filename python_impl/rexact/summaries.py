"""The text of `summary()`, laid out as R prints it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np


class Summary(str):
    """Text that a prompt or a notebook shows as it is, with no quotes or escapes."""

    def __repr__(self) -> str:
        return str(self)


def summary_of(*blocks: str) -> Summary:
    """The blocks that are not empty, with a blank line between them."""
    return Summary("\n\n".join(filter(None, blocks)))


def formatted(values: Iterable[Any], digits: int = 7) -> list[str]:
    """R's `format` of a column: numbers share the fewest decimals that show each to `digits` digits."""
    column = np.asarray(list(values))
    if column.dtype.kind != "f":
        return list(map(str, column))
    parts = [f"{value:.{digits - 1}e}".split("e") for value in column[np.isfinite(column)]]
    needed = [(len(mantissa.rstrip("0").partition(".")[2]), int(power)) for mantissa, power in parts]
    decimals = max([0, *(places - power for places, power in needed)])
    fixed = [_number(value, f".{decimals}f") for value in column]
    scientific = [_number(value, f".{max(needed, default=(0, 0))[0]}e") for value in column]
    return min(fixed, scientific, key=lambda texts: max(map(len, texts), default=0))


def _number(value: float, style: str) -> str:
    if math.isfinite(value):
        return format(value + 0.0, style)  # adding 0 drops the sign of -0
    return "NA" if math.isnan(value) else "Inf" if value > 0 else "-Inf"


def table(columns: Mapping[Any, Iterable[Any]], row_names: Sequence[Any] = (), digits: int = 7) -> str:
    """R's `print` of a matrix or a frame, whose columns are given by name."""
    aligned = [_padded([str(name), *formatted(values, digits)], ">") for name, values in columns.items()]
    if len(row_names):
        aligned.insert(0, _padded(["", *map(str, row_names)], "<"))
    return "\n".join(map(" ".join, zip(*aligned, strict=True)))


def _padded(cells: list[str], side: str) -> list[str]:
    width = max(map(len, cells))
    return [f"{cell:{side}{width}}" for cell in cells]
