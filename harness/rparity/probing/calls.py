"""A call and its arguments, as plain data that are cheap to change and to spell in either language."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

# R has one 3, a double, where Python has two. "whole" is the one that Python writes as an int.
NUMERIC = ("double", "whole", "integer")
FACTORS = ("factor", "ordered")


class Vector(NamedTuple):
    type: str  # one of the above, "logical", "character", "Date", "POSIXct" or "formula"
    items: tuple[Any, ...]  # None is NA, and dates are ISO text
    is_scalar: bool = False
    names: tuple[str, ...] | None = None
    levels: tuple[str, ...] | None = None  # None for a factor of numbers, whose levels are those that occur

    def take(self, rows: Sequence[int]) -> "Vector":
        names = self.names and tuple(self.names[row] for row in rows)
        return self._replace(items=tuple(self.items[row] for row in rows), names=names or None)

    @property
    def finite(self) -> list[Any]:
        if self.type not in NUMERIC:
            return []
        return [item for item in self.items if item is not None and item - item == 0]


class TableData(NamedTuple):
    """Never without a column."""

    type: str  # "matrix" or "data.frame"
    columns: tuple[Vector, ...]
    names: tuple[str, ...] | None = None

    def select(self, columns: Sequence[int]) -> "TableData":
        names = self.names and tuple(self.names[column] for column in columns)
        return TableData(self.type, tuple(self.columns[column] for column in columns), names)


class ListData(NamedTuple):
    """An R list."""

    parts: "tuple[Data, ...]"
    names: tuple[str, ...] | None = None


Data = Vector | TableData | ListData | None


class Argument(NamedTuple):
    name: str  # its formal, or its own name among the dots; "" for an unnamed one there
    value: Data
    is_named: bool = True


class Call(NamedTuple):
    arguments: tuple[Argument, ...]
    seed: int = 1

    def replacing(self, position: int, value: Data) -> "Call":
        changed = self.arguments[position]._replace(value=value)
        return Call((*self.arguments[:position], changed, *self.arguments[position + 1 :]), self.seed)

    def setting(self, name: str, value: Data) -> "Call":
        for position, argument in enumerate(self.arguments):
            if argument.name == name:
                return self.replacing(position, value)
        return Call((*self.arguments, Argument(name, value)), self.seed)

    def without(self, position: int) -> "Call":
        """Later arguments are named, so that none moves up into the gap."""
        later = (each._replace(is_named=bool(each.name)) for each in self.arguments[position + 1 :])
        return Call((*self.arguments[:position], *later), self.seed)

    def taking_rows(self, length: int, rows: Sequence[int]) -> "Call":
        """Of every argument of this length, since they most likely describe the same observations."""
        return Call(
            tuple(
                each._replace(value=take_rows(each.value, rows)) if row_count(each.value) == length else each
                for each in self.arguments
            ),
            self.seed,
        )


def scalar(type: str, item: object) -> Vector:
    return Vector(type, (item,), is_scalar=True)


def number(item: float) -> Vector:
    return scalar("whole" if float(item).is_integer() and abs(item) < 2**53 else "double", float(item))


def row_count(value: Data) -> int | None:
    if isinstance(value, TableData):
        return len(value.columns[0].items)
    return len(value.items) if isinstance(value, Vector) and not value.is_scalar else None


def take_rows(value: Data, rows: Sequence[int]) -> Data:
    if isinstance(value, Vector):
        return value.take(rows)
    assert isinstance(value, TableData)
    if value.type == "matrix" and rows and 1 < len(value.columns) == row_count(value):
        value = value.select(rows)  # a square matrix stays square
    return value._replace(columns=tuple(column.take(rows) for column in value.columns))


def vectors_in(value: Data) -> Iterator[Vector]:
    if isinstance(value, Vector):
        yield value
    elif isinstance(value, TableData):
        yield from value.columns
    elif value is not None:
        for part in value.parts:
            yield from vectors_in(part)


def map_vectors(value: Data, change: Callable[[Vector], Vector]) -> Data:
    if isinstance(value, Vector):
        return change(value)
    if isinstance(value, TableData):
        return value._replace(columns=tuple(map(change, value.columns)))
    return value and value._replace(parts=tuple(map_vectors(part, change) for part in value.parts))
