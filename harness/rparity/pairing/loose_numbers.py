"""Partners for a model whose core the port gives as separate numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rparity.compare.address import Address
from rparity.compare.comparison import compare_part
from rparity.pairing.contents import (
    are_among,
    is_all_numbers,
    is_telling,
    loosest_tolerance,
    numbers_in,
    pool_of,
    shaped_like,
)
from rparity.pairing.search import Search
from rparity.trace import Event
from rparity.values.model import Items, Model, Part, Value, plain

_MOST_LOOSE = 8  # the numbers of a part, or of a tuple, that may be met one by one


def pair_loose_numbers(search: Search) -> None:
    cursors = {"shown": -1, "assigned": -1, "written": -1}
    for result in search.waiting():
        event = search.r[result]
        if not isinstance(model := event.value, Model) or not model.core:
            continue
        loose = list(_loose_values(search, event, model, cursors))
        found = {part.name: each for part in model.parts if (each := _find_part(search, event, part, loose))}
        core = [next((name for name in group if name in found), "") for group in model.core]
        parts = tuple(replace(part, value=found[part.name][1]) for part in model.parts if part.name in found)
        if all(core) and is_telling(Items(tuple(found[name][1] for name in core))):
            telling = (positions for positions, value in found.values() if is_telling(value))
            positions = sorted({at for each in (*(found[name][0] for name in core), *telling) for at in each})
            search.pair(result, positions, "value", replace(model, parts=parts))
            first = found[core[0]][0][0]
            cursors[search.python[first].action] = search.python[first].origin.step


def _loose_values(
    search: Search, event: Event, model: Model, cursors: dict[str, int]
) -> Iterator[tuple[int, Value]]:
    tolerance = search.rule_of(event).tolerance
    tolerance = replace(tolerance, rtol=max(tolerance.rtol, loosest_tolerance(model)))
    pool = pool_of([model])
    for position in (*search.outputs(), *search.held()):
        candidate = search.python[position]
        if candidate.origin.step < cursors[candidate.action] or isinstance(candidate.value, Model):
            continue
        numbers = numbers_in(candidate.value)
        if 0 < len(numbers) <= len(numbers_in(model)):
            yield position, candidate.value
        if 1 < len(numbers) <= _MOST_LOOSE and are_among(numbers, pool, tolerance).all():
            yield from ((position, plain("number", np.array([number]))) for number in numbers)


def _find_part(
    search: Search, event: Event, part: Part, loose: Sequence[tuple[int, Value]]
) -> tuple[tuple[int, ...], Value] | None:
    def find(wanted: Value) -> tuple[int, Value] | None:
        size, rule, alone = len(numbers_in(wanted)), search.rule_of(event), replace(part, value=wanted)
        suspects = (each for each in loose if len(numbers_in(each[1])) == size)
        return next(
            (each for each in suspects if compare_part(alone, each[1], rule, Address("", "")).agrees), None
        )

    if whole := find(part.value):
        return (whole[0],), whole[1]
    numbers = numbers_in(part.value)
    if not 1 < len(numbers) <= _MOST_LOOSE or not is_all_numbers(part.value):
        return None
    singles = [single for number in numbers if (single := find(plain("number", np.array([number]))))]
    if len(singles) < len(numbers):
        return None
    found = np.concatenate([numbers_in(value) for _, value in singles])
    return tuple(position for position, _ in singles), shaped_like(part.value, found)
