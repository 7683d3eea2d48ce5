"""The neutral model: a masked array, a frame, a list, a model, NULL, or "cannot be compared"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

Kind = Literal["logical", "number", "text", "time", "duration"]
Data = NDArray[Any]
Mask = NDArray[np.bool_]

# Labels along one axis: strings (dtype object), times (datetime64), or numbers, which may be row numbers.
Labels = Data | None

SECONDS_PER = {"secs": 1.0, "mins": 60.0, "hours": 3600.0, "days": 86400.0, "weeks": 604800.0}

# R marks NA as a NaN whose low 32 bits are 1954.
NA_BITS = 1954

LONG_LIST = 1000
MAX_DEPTH = 100
MAX_PARTS = 200_000
MAX_ELEMENTS = 300_000_000


@dataclass(frozen=True, eq=False)
class Array:
    """A scalar (of shape (1,)), vector, matrix or array."""

    kind: Kind
    data: Data  # text is strings of dtype object; times and durations are doubles that count `unit`
    missing: Mask  # NA. A NaN stays in `data`.
    labels: tuple[Labels, ...]  # one for each axis
    levels: tuple[str, ...] | None = None
    ordered: bool | None = False  # None where the levels serve either way, as a polars Enum's do
    unit: str = "secs"
    zone: str = ""
    indexer: str | None = ""  # what Python needs before "[3]": "" or ".iloc"; None for a scalar
    frequency: float = 0  # of a series whose row labels are years and their fractions, as a ts has
    counted: bool = False  # an R table, whose labels say what each cell counts
    keys: "Frame | None" = None  # the levels of a pandas index that is named or has several
    value_labels: tuple[tuple[float, str], ...] = ()  # what haven says that each number stands for

    @property
    def gaps(self) -> Mask:
        """Where there is no value, be it NA or NaN."""
        return self.missing if self.kind == "text" else self.missing | (self.data != self.data)

    def take(self, rows: NDArray[np.intp]) -> "Array":
        row_labels = None if self.labels[0] is None else self.labels[0][rows]
        labels = (row_labels, *self.labels[1:])
        return replace(self, data=self.data[rows], missing=self.missing[rows], labels=labels, keys=None)


@dataclass(frozen=True, eq=False)
class Frame:
    columns: tuple["Value", ...]
    names: tuple[str, ...] | None
    rows: int
    row_labels: Labels = None
    keys: "Frame | None" = None  # as for an array


@dataclass(frozen=True, eq=False)
class Items:
    """A list. Only one that is `keyed`, a dict, pairs by name."""

    items: Sequence["Value"]  # a tuple, or Packed
    names: tuple[str, ...] | None = None
    keyed: bool = False
    accessors: tuple[str, ...] | None = None  # how Python reaches each item, where "[position]" does not


@dataclass(frozen=True, eq=False)
class Packed(Sequence["Value"]):
    """The items of a long list, which are all alike, held in a few arrays.

    Vectors lie end to end in one array. Records are one record, each of whose fields is a packed list.
    """

    content: Array | Items
    ends: Data  # where each item stops
    names: tuple[str, ...] | None = None  # that every vector has

    @staticmethod
    def of(field: "Value") -> "Packed":
        assert isinstance(field, Items) and isinstance(field.items, Packed)
        return field.items

    def __len__(self) -> int:
        return len(self.ends)

    @overload
    def __getitem__(self, at: int) -> "Value": ...
    @overload
    def __getitem__(self, at: slice) -> Sequence["Value"]: ...
    def __getitem__(self, at: int | slice) -> "Value | Sequence[Value]":
        found = range(len(self))[at]
        if isinstance(found, range):
            return tuple(self[each] for each in found)
        if isinstance(content := self.content, Items):
            return replace(content, items=tuple(Packed.of(field)[found] for field in content.items))
        span = slice(self.ends[found - 1] if found else 0, self.ends[found])
        labels = None if self.names is None else np.array(self.names, object)
        return Array(
            content.kind, content.data[span], content.missing[span], (labels,), indexer=content.indexer
        )


@dataclass(frozen=True, eq=False)
class Part:
    """One thing that a model or a test gives, named in R's words."""

    name: str
    value: "Value"
    rtol: float | None = None  # set where an iteration or an approximation produces it
    reason: str = ""  # for that tolerance
    scale: Data | None = None  # a tolerance is relative to at least this, such as a standard error
    any_sign: bool = False  # each column's sign is arbitrary


@dataclass(frozen=True, eq=False)
class Model:
    """A fit, a test or another classed object."""

    kind: str  # its class, in its own language
    parts: tuple[Part, ...]
    core: tuple[tuple[str, ...], ...] = ()  # a partner must have one part of each of these groups
    family: str = ""  # what both tables call it, such as "fit" or "test"; "" for a class in neither
    data: "Value | None" = None  # the table or tuple that it also is

    def part(self, name: str) -> Part | None:
        return next((part for part in self.parts if part.name == name), None)


@dataclass(frozen=True)
class Null:
    """R's NULL, or Python's None."""


@dataclass(frozen=True)
class Opaque:
    """Cannot be compared."""

    why: str
    refused: bool = False  # comparable in kind, but past a limit: an error rather than an omission


Value = Array | Frame | Items | Model | Null | Opaque

TOO_BIG = Opaque(
    f"past the limits of {MAX_DEPTH} levels of nesting, {MAX_PARTS:,} parts and {MAX_ELEMENTS:,} elements",
    refused=True,
)


def plain(kind: Kind, data: Data, missing: Mask | None = None, **details: Any) -> Array:
    """An array without labels."""
    if missing is None:
        missing = np.zeros(data.shape, bool)
    return Array(kind, data, missing, (None,) * data.ndim, **details)


def is_na(doubles: Data) -> Mask:
    """Tells R's NA from NaN."""
    found: Mask = np.isnan(doubles)
    found[found] = doubles[found].view(np.uint64) & 0xFFFFFFFF == NA_BITS
    return found


def leaves(value: Value) -> Iterator[Array | Null | Opaque]:
    if isinstance(value, Items) and isinstance(value.items, Packed):
        yield from leaves(value.items.content)
    elif isinstance(value, Frame | Items):
        for part in value.columns if isinstance(value, Frame) else value.items:
            yield from leaves(part)
    elif isinstance(value, Model):
        for named in value.parts:
            yield from leaves(named.value)
    else:
        yield value


def core_of(model: Model) -> Model:
    """The model with only the parts that a partner must have."""
    names = {name for group in model.core for name in group}
    return replace(model, parts=tuple(part for part in model.parts if part.name in names))


def loosest_part(model: Model) -> Part | None:
    """The part with the widest tolerance of its own, if any has one."""
    return max((part for part in model.parts if part.rtol), key=lambda part: part.rtol or 0, default=None)


def single_number(value: Value) -> float | int | None:
    if not isinstance(value, Array) or value.kind != "number" or value.data.size != 1 or value.gaps.any():
        return None
    number = value.data.item()
    return number if isinstance(number, int) or (isinstance(number, float) and np.isfinite(number)) else None
