"""What walking two values together finds: arrays that pair, mismatches, and parts that cannot be judged."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from rparity.compare.place import Place
from rparity.values.display import describe, some
from rparity.values.model import Array, Data, Value
from rparity.values.names import match_names


@dataclass(frozen=True)
class Pair:
    """Two arrays of one size, whose elements pair by position."""

    place: Place
    r: Array
    python: Array
    is_row_labels: bool = False
    python_rows: Data | None = None  # where each row stood in Python, if they were put in R's order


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


Finding = Pair | Mismatch | Unjudged


def _kind(array: Array) -> str:
    return f"a {array.kind} ({describe(array)})" if array.data.size == 1 else describe(array)


def other_structure(r: Value, python: Value, place: Place) -> Mismatch:
    ours, theirs = (_kind(each) if isinstance(each, Array) else describe(each) for each in (r, python))
    return Mismatch("structure", f"{place}: R has {ours}, Python {theirs.replace('NULL', 'None')}")


def other_texts(
    kind: Literal["names", "levels"], r: tuple[str, ...], python: tuple[str, ...], place: Place
) -> Mismatch:
    first = next((at for at, pair in enumerate(zip(r, python, strict=False)) if pair[0] != pair[1]), 0)
    start = first if first >= 8 else 0
    where = f" from number {start + 1}" if start else ""
    return Mismatch(
        kind,
        f"{place}: the {kind} differ{where}. R: {some(r[start:])}. Python: {some(python[start:])}",
        r,
        python,
    )


def other_keys(r: tuple[str, ...], python: tuple[str, ...], place: Place) -> Iterator[Mismatch]:
    matched = match_names(r, python)
    taken = set(matched.values())
    only_r = tuple(name for at, name in enumerate(r) if at not in matched)
    only_python = tuple(name for at, name in enumerate(python) if at not in taken)
    sides = [
        f"only {side} has {some(names)}" for side, names in (("R", only_r), ("Python", only_python)) if names
    ]
    if sides:
        yield Mismatch("names", f"{place}: {'; '.join(sides)}", only_r, only_python)
