"""What is unusual about a call. `never` is stated in these words, and findings are grouped by them."""

import math
from collections.abc import Collection, Iterator

from rparity.probing.calls import FACTORS, Call, Data, TableData, Vector, row_count, vectors_in

# An argument's name, and one of the KINDS, "given", or the choice that it makes, such as "=left".
Trait = tuple[str, str]

KINDS = (
    *("NA", "Inf", "zero", "negative", "huge", "tiny", "tie", "constant", "empty", "single"),
    *("integer", "double", "fraction", "factor", "character", "vector", "matrix", "repeated_column"),
)


def traits_of(call: Call) -> frozenset[Trait]:
    return frozenset(
        (argument.name or f"..{position + 1}", kind)
        for position, argument in enumerate(call.arguments)
        for kind in ("given", *_kinds(argument.value))
    )


def is_ruled_out(call: Call, never: Collection[str], allowed: frozenset[Trait] = frozenset()) -> bool:
    """`never` holds kinds and names of arguments. What the user's own example has is `allowed`."""
    return bool(never) and any(
        kind in never or (kind == "given" and name in never) for name, kind in traits_of(call) - allowed
    )


def _kinds(value: Data) -> Iterator[str]:
    if (rows := row_count(value)) in (0, 1):
        yield "single" if rows else "empty"
    if isinstance(value, TableData):
        yield value.type
        if rows and len({column.items for column in value.columns}) < len(value.columns):
            yield "repeated_column"
    elif isinstance(value, Vector) and not value.is_scalar:
        yield "vector"
    for vector in vectors_in(value):
        yield from _vector_kinds(vector)


def _vector_kinds(vector: Vector) -> Iterator[str]:
    kind, items = vector.type, vector.items
    present = [item for item in items if item is not None and item == item]
    if len(present) < len(items):
        yield "NA"
    if (distinct := len(set(present))) < len(present):
        yield from ("tie", "constant") if distinct == 1 else ("tie",)
    if vector.is_scalar and kind in ("logical", "character"):
        yield f"={items[0]}"
    elif kind in ("integer", "character", *FACTORS):
        yield "factor" if kind in FACTORS else kind
    if kind == "double" and (math.inf in present or -math.inf in present):
        yield "Inf"
        yield from ("negative",) * (-math.inf in present)
    if not (finite := vector.finite):
        return
    if vector.is_scalar and kind == "double":
        yield "double" if finite[0].is_integer() else "fraction"
    largest = max(map(abs, finite))
    found = {
        "zero": 0 in finite,
        "negative": min(finite) < 0,
        "huge": largest >= 1e6,
        "tiny": 0 < largest < 1e-6,
    }
    yield from (kind for kind, holds in found.items() if holds)
