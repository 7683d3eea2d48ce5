"""Shrinks a call for as long as it keeps showing the same difference."""

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from rparity.probing.calls import (
    NUMERIC,
    Call,
    Data,
    ListData,
    TableData,
    Vector,
    map_vectors,
    number,
    row_count,
    vectors_in,
)
from rparity.probing.paths import may_be_path
from rparity.probing.spelling import r_call
from rparity.probing.traits import traits_of

_MOST_TRIED = 300
_AT_ONCE = 6
_PLAIN = ("single", "vector")
_PLAINER = {"data.frame": "matrix", "factor": "character"}


def _size_of(call: Call) -> tuple[int, int, int, int, float]:
    vectors = [vector for argument in call.arguments for vector in vectors_in(argument.value)]
    magnitude = sum(abs(item) for vector in vectors for item in vector.finite)
    items = sum(len(vector.items) for vector in vectors)
    oddities = sum(kind not in (*_PLAIN, "empty") for _, kind in traits_of(call))
    return len(call.arguments), items, oddities, len(r_call("f", call)), magnitude


def shrink(
    call: Call, required: Collection[str], first_alike: Callable[[Sequence[Call]], Call | None]
) -> Call:
    """`first_alike` gives the first of some calls that differs as `call` does."""
    # A call with a new trait may fail for a new reason.
    allowed = traits_of(call)
    allowed |= {(name, _PLAINER[kind]) for name, kind in allowed if kind in _PLAINER}
    tried: set[str] = set()

    def is_worth_trying(candidate: Call) -> bool:
        if (key := repr(candidate)) in tried:
            return False
        tried.add(key)
        is_plainer = all(kind in _PLAIN for _, kind in traits_of(candidate) - allowed)
        return is_plainer and _size_of(candidate) < size

    asked = 0
    while True:
        size = _size_of(call)
        candidates, smaller = filter(is_worth_trying, _smaller(call, required)), None
        while not smaller and asked < _MOST_TRIED and (batch := list(itertools.islice(candidates, _AT_ONCE))):
            asked += len(batch)
            smaller = first_alike(batch)
            if smaller:  # those after it in the batch have not been turned down
                tried.difference_update(map(repr, batch[batch.index(smaller) + 1 :]))
        if not smaller:
            return call
        call = smaller


def _smaller(call: Call, required: Collection[str]) -> Iterator[Call]:
    for position, argument in enumerate(call.arguments):
        if position and argument.name not in required:
            yield call.without(position)
    for length in dict.fromkeys(filter(None, (row_count(each.value) for each in call.arguments))):
        yield from (call.taking_rows(length, rows) for rows in _subsets(length))
    for position, argument in enumerate(call.arguments):
        yield from (call.replacing(position, value) for value in _simpler(argument.value))
    # A scalar may be a length, which holds the data up unless both shrink.
    for position, argument in enumerate(call.arguments):
        if isinstance(value := argument.value, Vector) and value.is_scalar and value.type == "whole":
            for length in dict.fromkeys(filter(None, (row_count(each.value) for each in call.arguments))):
                for cut in (cut for cut in (length // 2, 2, 1) if 0 < cut < length):
                    yield call.taking_rows(length, range(length - cut)).replacing(
                        position, number(value.items[0] - cut)
                    )


def _subsets(length: int) -> Iterator[Sequence[int]]:
    """Halves, then all but ever smaller runs, as in delta debugging."""
    run = length // 2
    while run:
        for start in reversed(range(0, length, run)):
            yield [*range(start), *range(start + run, length)]
        run //= 2


def _simpler(value: Data) -> Iterator[Data]:
    if isinstance(value, TableData):
        yield from value.columns[: value.type == "matrix"]
        if all(column.type in NUMERIC for column in value.columns):
            yield TableData("matrix", tuple(map(_plainer_type, value.columns)))
        yield from map(value.select, _subsets(len(value.columns)))
    if isinstance(value, Vector) and value.is_scalar:
        if value.finite:
            yield from (
                value._replace(items=(item,)) for item in (1.0, 2.0, 3.0) if value.items[0].is_integer()
            )
            yield from (
                number(item) for item in (1, 2, 3, 0.5, -1, value.items[0] // 2, round(value.items[0], 2))
            )
        elif value.type in ("double", "logical") and not isinstance(value.items[0], bool):
            yield number(1)
        return
    plainer: list[Callable[[Vector], Vector]] = [
        _counting,
        _ranked,
        *(partial(_rounded, n) for n in (0, 1, 2, 4)),
    ]
    for change in (*plainer, _without_gaps, _positive, _plainer_type):
        yield map_vectors(value, change)
    if isinstance(value, Vector):
        yield from _each_item_simpler(value)
    elif isinstance(value, ListData):
        for at, part in enumerate(value.parts):
            for simpler in _simpler(part):
                yield value._replace(parts=(*value.parts[:at], simpler, *value.parts[at + 1 :]))
    elif value is not None:
        for at, column in enumerate(value.columns):
            for simpler in _simpler(column):
                if isinstance(simpler, Vector) and (simpler.type == column.type or value.type != "matrix"):
                    yield value._replace(columns=(*value.columns[:at], simpler, *value.columns[at + 1 :]))


def _with_numbers(vector: Vector, change: Callable[[int, float], float]) -> Vector:
    if vector.is_scalar or not (
        vector.type in NUMERIC or (vector.type == "factor" and vector.levels is None)
    ):
        return vector
    items = (
        item if item is None or item - item != 0 else change(at, item) + 0.0
        for at, item in enumerate(vector.items)
    )
    return vector._replace(items=tuple(items))


def _counting(vector: Vector) -> Vector:
    return _with_numbers(vector, lambda at, item: at + 1)


def _ranked(vector: Vector) -> Vector:
    ranks = {item: rank for rank, item in enumerate(sorted(set(vector.finite)), 1)}
    return _with_numbers(vector, lambda at, item: ranks.get(item, item))


def _rounded(digits: int, vector: Vector) -> Vector:
    return _with_numbers(vector, lambda at, item: float(f"{item:.{digits}e}"))


def _without_gaps(vector: Vector) -> Vector:
    if vector.is_scalar or vector.type not in NUMERIC:
        return vector
    return vector._replace(
        items=tuple(at + 1.0 if item not in vector.finite else item for at, item in enumerate(vector.items))
    )


def _positive(vector: Vector) -> Vector:
    is_numbers = vector.type in NUMERIC and not vector.is_scalar
    return vector._replace(items=tuple(item and abs(item) for item in vector.items)) if is_numbers else vector


def _plainer_type(vector: Vector) -> Vector:
    if vector.levels is not None:
        return Vector("character", vector.items)
    is_numbers = vector.type == "integer" or (vector.type == "factor" and vector.levels is None)
    return vector._replace(type="double" if is_numbers else vector.type, names=None)


def _each_item_simpler(vector: Vector) -> Iterator[Vector]:
    for at, item in enumerate(vector.items if len(vector.items) <= 8 else ()):
        others: list[object] = []
        if vector.type in NUMERIC:
            others = [1.0, 2.0, 3.0, 0.5 if vector.type == "double" else 4.0]
        elif vector.type == "character" and item and not may_be_path(item):
            others = ["a", "b", item[: len(item) // 2], item[1:]]
        yield from (
            vector._replace(items=(*vector.items[:at], other, *vector.items[at + 1 :])) for other in others
        )
