"""The ways in which real data differ from an example. None of them knows any function.

A mutation changes the argument at a position, or gives None if it does not apply there.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from rparity.probing.calls import (
    NUMERIC,
    Call,
    Data,
    ListData,
    TableData,
    Vector,
    number,
    row_count,
    scalar,
)
from rparity.probing.vector_changes import (
    VectorChange,
    every_number,
    factor_or_back,
    filled,
    other_levels,
    other_number_type,
    other_text,
    redrawn,
    with_items,
)

Mutation = Callable[[Call, int, Random], Call | None]

_LONGER = (12, 20, 25, 50, 100)
_MOST_COLUMNS = 20


def _rows(choose: Callable[[int, Random], Sequence[int] | None]) -> Mutation:
    def mutate(call: Call, position: int, random: Random) -> Call | None:
        length = row_count(call.arguments[position].value)
        rows = choose(length, random) if length else None
        return None if not length or rows is None else call.taking_rows(length, rows)

    return mutate


def _some_rows(count: int | None, length: int, random: Random) -> list[int] | None:
    count = random.randrange(length) + 1 if count is None else count
    return sorted(random.sample(range(length), count)) if count < length else None


def _lengthened(call: Call, position: int, random: Random) -> Call | None:
    value = call.arguments[position].value
    if not (length := row_count(value)) or length >= max(_LONGER):
        return None
    if isinstance(value, TableData) and value.type == "matrix" and len(value.columns) == length:
        return None
    target = random.choice([longer for longer in _LONGER if longer > length])
    longer = call.taking_rows(length, [*range(length), *random.choices(range(length), k=target - length)])
    for at, (before, after) in enumerate(zip(call.arguments, longer.arguments, strict=True)):
        if before != after:
            longer = longer.replacing(at, _every_vector(redrawn, after.value, random) or after.value)
    return longer


def _one_vector(change: VectorChange, value: Data, random: Random) -> Data:
    """None if nothing changed."""
    if value is None or isinstance(value, Vector):
        return value and (None if value.type == "formula" else change(value, random))
    parts: list[Any] = list(value.columns if isinstance(value, TableData) else value.parts)
    if not parts or not (changed := _one_vector(change, parts[at := random.randrange(len(parts))], random)):
        return None
    parts[at] = changed
    if isinstance(value, ListData):
        return value._replace(parts=tuple(parts))
    if value.type == "matrix" and parts[at].type != value.columns[0].type:
        if any(part.type not in NUMERIC for part in parts):
            return None
        parts = [part._replace(type="double") for part in parts]
    return value._replace(columns=tuple(parts))


def _every_vector(change: VectorChange, value: Data, random: Random) -> Data:
    if not isinstance(value, TableData):
        return _one_vector(change, value, random)
    columns = tuple(change(column, random) or column for column in value.columns)
    types = {column.type for column in columns}
    if value.type == "matrix" and (len(types) > 1 or "factor" in types):
        return None
    return value._replace(columns=columns)


def _values(
    change: VectorChange, reach: Callable[[VectorChange, Data, Random], Data] = _one_vector
) -> Mutation:
    def mutate(call: Call, position: int, random: Random) -> Call | None:
        value = call.arguments[position].value
        changed = reach(change, value, random)
        return None if changed is None or changed == value else call.replacing(position, changed)

    return mutate


def _one_item(make: Callable[[Any, Vector, Random], Any], types: Sequence[str] | None = NUMERIC) -> Mutation:
    def change(vector: Vector, random: Random) -> Vector | None:
        if vector.is_scalar or not vector.items or (types and vector.type not in types):
            return None
        items = list(vector.items)
        # Bugs gather at the ends.
        at = random.choice((0, -1, random.randrange(len(items)), random.randrange(len(items))))
        if items[at] is not None:
            items[at] = make(items[at], vector, random)
        return with_items(vector, items)

    return _values(change)


def _reordered(arrange: Callable[[list[Any], Random], Sequence[Any]]) -> Mutation:
    def change(vector: Vector, random: Random) -> Vector | None:
        return None if None in vector.items else with_items(vector, arrange(list(vector.items), random))

    return _values(change)


def _other_scalar(call: Call, position: int, random: Random) -> Call | None:
    """Near the example's, and never large: it may be a size."""
    value = call.arguments[position].value
    if not isinstance(value, Vector) or not value.is_scalar:
        return None
    if value.type == "logical" and value.items[0] is not None:
        return call.replacing(position, scalar("logical", not value.items[0]))
    if value.type not in (*NUMERIC, "logical"):
        return None
    lengths = [
        rows + step for each in call.arguments if (rows := row_count(each.value)) for step in (-1, 0, 1)
    ]
    item = next(iter(value.finite), 1.0)
    near = [item - 1, item + 1, item // 2, 2, 3, *lengths] if item.is_integer() else [item / 2, item / 10]
    others = [0, 1, -1, -item, *near, *([2 * item] if abs(item) < 1000 else [])]
    if not item.is_integer() or not lengths:
        others += [round(random.uniform(0, min(2 * item, item + 1)), 3) for _ in range(4)]
    changed = number(random.choice(others) + 0.0)
    return call.replacing(position, with_items(value, changed.items) if value.type == "integer" else changed)


def _unusual_scalar(call: Call, position: int, random: Random) -> Call | None:
    """Only a call without vectors has its data in scalars."""
    value = call.arguments[position].value
    if not isinstance(value, Vector) or any(row_count(each.value) is not None for each in call.arguments):
        return None
    if value.type == "character" and position == 0 and value.items[0] is not None:
        return call.replacing(0, scalar("character", other_text(value.items[0], value, random)))
    unusual = scalar("double", random.choice((None, math.inf, -math.inf)))
    return call.replacing(position, unusual) if value.finite else None


def _reshaped(reshape: Callable[[TableData, Random], Data]) -> Mutation:
    def mutate(call: Call, position: int, random: Random) -> Call | None:
        value = call.arguments[position].value
        changed = reshape(value, random) if isinstance(value, TableData) else None
        return None if changed is None else call.replacing(position, changed)

    return mutate


def _repeated_column(table: TableData, random: Random) -> TableData | None:
    if len(table.columns) >= _MOST_COLUMNS:
        return None
    wider = table.select([*range(len(table.columns)), random.randrange(len(table.columns))])
    return wider._replace(names=table.names and (*table.names, f"copy{len(table.columns)}"))


def _fewer_columns(table: TableData, random: Random) -> TableData | None:
    kept = _some_rows(None, len(table.columns), random)
    return table.select(kept) if kept else None


def _as_matrix(call: Call, position: int, random: Random) -> Call | None:
    value = call.arguments[position].value
    if position or not isinstance(value, Vector) or value.is_scalar or not value.finite:
        return None
    column = value._replace(names=None)
    columns = (column, column._replace(items=column.items[::-1]))
    return call.replacing(position, TableData("matrix", columns[: random.choice((1, 2))]))


_WHOLE = every_number(lambda item: float(round(item)) if math.isfinite(item) else item)
_SCALES = (10, 1 / 3, -1, 1e6, 1e-8)

# Each with its weight in a random draw.
MUTATIONS: dict[Mutation, float] = {
    **{_rows(partial(_some_rows, count)): weight for count, weight in ((0, 0.3), (1, 1), (2, 1), (None, 3))},
    _rows(lambda length, random: range(length)[::-1]): 0.5,
    _rows(lambda length, random: [*range(length), random.randrange(length)]): 1,
    _lengthened: 2,
    _values(redrawn, _every_vector): 3,
    _one_item(lambda item, vector, random: None, types=None): 2,
    _one_item(lambda item, vector, random: math.inf): 1,
    _one_item(lambda item, vector, random: -math.inf): 0.3,
    _one_item(lambda item, vector, random: 0.0): 1,
    _one_item(lambda item, vector, random: -abs(item) or -1.0): 1,
    _one_item(lambda item, vector, random: random.choice(vector.items), types=None): 1,
    _one_item(lambda item, vector, random: item * 20 if abs(item) < 1e4 else item): 0.7,  # an outlier
    _one_item(lambda item, vector, random: item * (1 + random.choice((-4, 4)) * 2.0**-52)): 0.7,  # rounding
    _one_item(lambda item, vector, random: not item, types=("logical",)): 1,
    _one_item(other_text, types=("character",)): 3,
    _values(filled(lambda vector, random: random.choice(vector.items))): 1,
    _values(filled(lambda vector, random: 0.0 if vector.type in NUMERIC else vector.items[0])): 0.5,
    _values(filled(lambda vector, random: None)): 0.3,
    **{_values(every_number(partial(float.__mul__, float(by))), _every_vector): 0.4 for by in _SCALES},
    _values(every_number(lambda item: item + 1000)): 0.3,
    _values(_WHOLE, _every_vector): 0.5,
    _reordered(lambda items, random: items[::-1]): 0.5,
    _reordered(lambda items, random: sorted(items)): 0.5,
    _reordered(lambda items, random: random.sample(items, len(items))): 0.5,
    _values(
        lambda vector, random: other_number_type(_WHOLE(vector, random) or vector, random), _every_vector
    ): 1,
    _values(factor_or_back): 0.4,
    _values(other_levels): 1,
    _other_scalar: 12,
    _unusual_scalar: 2,
    _reshaped(_repeated_column): 1,
    _reshaped(_fewer_columns): 1,
    _reshaped(lambda table, random: random.choice(table.columns) if table.type == "matrix" else None): 0.7,
    _as_matrix: 0.4,
}
