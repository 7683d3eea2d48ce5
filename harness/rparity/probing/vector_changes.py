"""The changes that mutations make to one vector. Each gives None where it does not apply."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from rparity.probing.calls import FACTORS, NUMERIC, Vector
from rparity.probing.paths import may_be_path

VectorChange = Callable[[Vector, Random], Vector | None]

_LARGEST = 1e12


def with_items(vector: Vector, items: Sequence[Any]) -> Vector:
    """Integers become doubles if they must."""
    changed = vector._replace(items=tuple(items))
    if vector.type in ("whole", "integer") and not fits_integer(changed):
        return changed._replace(type="double")
    return changed


def fits_integer(vector: Vector) -> bool:
    return all(item is None or (item.is_integer() and abs(item) < 2**31) for item in vector.items)


def every_number(make: Callable[[float], float]) -> VectorChange:
    def change(vector: Vector, random: Random) -> Vector | None:
        if vector.is_scalar or not vector.finite:
            return None
        changed = with_items(vector, [None if item is None else make(item) + 0.0 for item in vector.items])
        return changed if max(map(abs, changed.finite), default=0) < _LARGEST else None

    return change


def filled(choose: Callable[[Vector, Random], Any]) -> VectorChange:
    def change(vector: Vector, random: Random) -> Vector | None:
        if vector.is_scalar or not vector.items:
            return None
        return vector._replace(items=(choose(vector, random),) * len(vector.items))

    return change


def redrawn(vector: Vector, random: Random) -> Vector | None:
    """Other numbers from the same range, with as many decimals."""
    if len(distinct := set(vector.finite)) < 2:
        return None
    low, high = min(distinct), max(distinct)
    digits = next((count for count in range(6) if all(round(item, count) == item for item in distinct)), 17)
    digits += vector.type == "double" and len(distinct) > 2 and random.random() < 0.3
    return vector._replace(items=tuple(round(random.uniform(low, high), digits) + 0.0 for _ in vector.items))


def other_number_type(vector: Vector, random: Random) -> Vector | None:
    if vector.type not in NUMERIC or not fits_integer(vector):
        return None
    types = NUMERIC if vector.is_scalar else ("double", "integer")
    return vector._replace(type=random.choice([each for each in types if each != vector.type]))


def factor_or_back(vector: Vector, random: Random) -> Vector | None:
    if vector.is_scalar or not vector.items:
        return None
    if vector.type == "character":
        return vector._replace(type="factor", levels=tuple(sorted(set(vector.items) - {None})))
    if vector.type in FACTORS and vector.levels is not None:
        return vector._replace(type="character", levels=None)
    # Only numbers that both languages spell alike as levels.
    items = tuple(float(f"{item:.6g}") for item in vector.finite if item == 0 or 1e-3 <= abs(item) < 1e4)
    return vector._replace(type="factor", items=items) if len(items) == len(vector.items) else None


def other_levels(vector: Vector, random: Random) -> Vector | None:
    if not vector.levels:
        return None
    with_unused = tuple(dict.fromkeys((*vector.levels, "unused")))
    return vector._replace(levels=random.choice((vector.levels[::-1], with_unused)))


def other_text(text: str, vector: Vector, random: Random) -> str:
    if may_be_path(text):
        return text
    return random.choice(("", text.upper(), text.lower(), f" {text} ", text[:1], f"{text}\u00e9", text * 2))
