"""The calls that a probe starts from, and the values worth trying for each option."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from rparity.probing.calls import Argument, Call, Data, ListData, TableData, Vector, number, row_count, scalar
from rparity.probing.paths import may_lead_out, names_a_path
from rparity.values.model import SECONDS_PER, Array, Frame, Items, Labels, Null, Value
from rparity.workers.answers import Formal, SeenCall


class Example(NamedTuple):
    call: Call
    options: Mapping[str, tuple[Data, ...]]  # the values that R's own formals suggest
    guesses: Mapping[str, tuple[Data, ...]]  # for options whose formals suggest none
    optional: frozenset[str]


class UnusableError(Exception):
    """An argument has no counterpart in Python."""


def example_of(seen: SeenCall, keeps_names: bool) -> Example:
    arguments = []
    for name, is_named, is_formula, value in seen.arguments:
        try:
            data = _data(value, keeps_names)
        except UnusableError as error:
            raise UnusableError(f"{name or 'an argument'} is {error}") from None
        if is_formula and isinstance(data, Vector):
            data = data._replace(type="formula")
        arguments.append(Argument(name, data, is_named))
    call = Call(tuple(arguments))
    given = {argument.name for argument in arguments}
    formals = [formal for formal in seen.formals if not names_a_path(formal.name)]
    options = {formal.name: values for formal in formals if (values := tuple(_suggested(formal)))}
    guesses = {
        formal.name: tuple(_guessed(formal, call))
        for formal in formals
        if formal.name not in options and formal.name not in given and isinstance(formal.default, Null)
    }
    return Example(
        call, options, guesses, frozenset(each.name for each in seen.formals if not each.is_required)
    )


def _suggested(formal: Formal) -> Iterator[Data]:
    if len(formal.choices) > 1:
        yield from (scalar("character", choice) for choice in formal.choices if not may_lead_out(choice))
    try:
        default = _data(formal.default, keeps_names=False)
    except UnusableError:
        return
    if formal.choices or not isinstance(default, Vector):
        return
    if not default.is_scalar:
        yield from [default] * bool(default.finite)
    elif default.type == "logical" and default.items[0] is not None:
        yield from (scalar("logical", flag) for flag in (True, False))
    elif default.type in ("whole", "integer", "double", "logical"):
        item = next(iter(default.finite), 0.0)
        if not item.is_integer():
            near = [item, item / 2, item * 2, item / 10, item * 10, (item + 1) / 2]
        elif item == 0 and default.type != "integer":
            near = [2, 3, 0.1, 0.25, 0.5]
        else:  # a small one may number the variants of a method
            near = [*range(2, 11 if 3 < item < 10 else 4), item, item - 1, item + 1, item // 2]
            near += [item * 2] * (abs(item) < 1000)
        yield from map(number, dict.fromkeys([*near, 0, 1, -1]))


def _guessed(formal: Formal, call: Call) -> Iterator[Data]:
    if formal.may_be_na:
        yield scalar("logical", None)
    if re.search("subset|select|which|ind", formal.name):  # positions, which a port counts from 0
        return
    yield from (number(2), number(0.5))
    if rows := next(filter(None, (row_count(each.value) for each in call.arguments)), None):
        yield Vector("double", tuple(float(row * row % 5 + 1) for row in range(rows)))  # such as weights


def _data(value: Value, keeps_names: bool) -> Data:
    match value:
        case Null():
            return None
        case Items():
            return ListData(tuple(_data(item, keeps_names) for item in value.items), value.names)
        case Frame() if value.columns and all(_is_vector(column) for column in value.columns):
            columns = (_vector(column) for column in value.columns if isinstance(column, Array))
            return TableData("data.frame", tuple(columns), value.names)
        case Array() if value.data.ndim == 1:
            names = _names(value.labels[0]) if keeps_names else None
            is_scalar = value.data.size == 1 and value.levels is None
            vector = _vector(value)._replace(is_scalar=is_scalar, names=None if is_scalar else names)
            return (
                number(vector.items[0]) if is_scalar and vector.type == "double" and vector.finite else vector
            )
        case Array() if value.data.ndim == 2 and value.data.shape[1] and value.levels is None:
            cells, (rows, width) = _vector(value), value.data.shape
            parts = (cells.take(range(column * rows, (column + 1) * rows)) for column in range(width))
            return TableData("matrix", tuple(parts), _names(value.labels[1]) if keeps_names else None)
    raise UnusableError(getattr(value, "why", "neither a vector, a matrix, a plain data frame nor a list"))


def _is_vector(value: Value) -> bool:
    return isinstance(value, Array) and value.data.ndim == 1


def _names(labels: Labels) -> tuple[str, ...] | None:
    if labels is None or labels.dtype != object or not all(labels) or len(set(labels)) < len(labels):
        return None
    return tuple(labels)


def _vector(array: Array) -> Vector:
    data = array.data.ravel(order="F")
    if array.kind == "duration" or data.dtype.kind == "c":
        raise UnusableError("a difftime" if array.kind == "duration" else "complex")
    if array.kind == "time":
        kind, unit = ("Date", "M8[D]") if array.unit == "days" else ("POSIXct", "M8[s]")
        seconds = (np.nan_to_num(data, posinf=0, neginf=0) * SECONDS_PER[array.unit]).astype(np.int64)
        data = np.char.replace(seconds.astype("M8[s]").astype(unit).astype(str), "T", " ")
    elif array.kind == "number":
        kind, data = "double" if data.dtype.kind == "f" else "integer", data.astype(float)
    elif array.levels is not None:
        kind = "ordered" if array.ordered else "factor"
    else:
        kind = "logical" if array.kind == "logical" else "character"
    gaps = array.missing.ravel(order="F").tolist()
    items = tuple(None if gap else item for item, gap in zip(data.tolist(), gaps, strict=True))
    return Vector(kind, items, levels=array.levels)
