"""What walking two values together finds: arrays that pair, mismatches, and parts that cannot be judged."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from rparity.compare.address import Address
from rparity.values.display import describe, some
from rparity.values.model import Array, Data, Part, Value
from rparity.values.terms import match_terms


@dataclass(frozen=True)
class Pair:
    """Two arrays of one size, whose elements pair by position."""

    address: Address
    r: Array
    python: Array
    is_row_labels: bool = False
    python_rows: Data | None = None  # where each row stood in Python, if they were put in R's order
    part: Part | None = None  # of the model that they belong to, with its tolerance
    locate: Callable[[int], Address] | None = None  # finds an element, if these hold the items of a long list


@dataclass(frozen=True)
class Mismatch:
    kind: Literal["structure", "names", "levels"]
    text: str
    r: tuple[str, ...] = field(default=(), repr=False)
    python: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Unjudged:
    text: str
    refused: bool  # False only for a part of R's value that is not data


@dataclass(frozen=True)
class Doubt:
    """Keeps two values that agree from passing. They are still partners."""

    text: str  # with the remedy
    only_if: re.Pattern[str] | None = None  # found in the statement of R's that made the value


Finding = Pair | Mismatch | Unjudged | Doubt


def _kind(array: Array) -> str:
    return f"a {array.kind} ({describe(array)})" if array.data.size == 1 else describe(array)


def other_structure(r: Value, python: Value, address: Address) -> Mismatch:
    ours, theirs = (_kind(each) if isinstance(each, Array) else describe(each) for each in (r, python))
    return Mismatch("structure", f"{address}: R has {ours}, Python {theirs.replace('NULL', 'None')}")


def other_texts(
    kind: Literal["names", "levels"], r: tuple[str, ...], python: tuple[str, ...], address: Address
) -> Mismatch:
    first = next((at for at, pair in enumerate(zip(r, python, strict=False)) if pair[0] != pair[1]), 0)
    start = first if first >= 8 else 0
    where = f" from number {start + 1}" if start else ""
    return Mismatch(
        kind,
        f"{address}: the {kind} differ{where}. R: {some(r[start:])}. Python: {some(python[start:])}",
        r,
        python,
    )


def other_keys(r: tuple[str, ...], python: tuple[str, ...], address: Address) -> Iterator[Mismatch]:
    matched = match_terms(r, python)
    taken = set(matched.values())
    only_r = tuple(name for at, name in enumerate(r) if at not in matched)
    only_python = tuple(name for at, name in enumerate(python) if at not in taken)
    sides = [
        f"only {side} has {some(names)}" for side, names in (("R", only_r), ("Python", only_python)) if names
    ]
    if sides:
        yield Mismatch("names", f"{address}: {'; '.join(sides)}", only_r, only_python)
