"""Partners by value: among what the port shows or writes, and then among what it holds."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from rparity.pairing.contents import has_own_layout, is_telling, magnitude, shape_of
from rparity.pairing.order import in_order
from rparity.pairing.search import Search
from rparity.values.model import Model, Opaque


def pair_by_value(search: Search, pool: Callable[[], list[int]]) -> None:
    telling = [result for result in search.waiting() if is_telling(search.r[result].value)]
    if not telling:
        return
    for result, position in agreeing_in_order(search, telling, pool()):
        if search.is_free(position) or isinstance(search.python[position].value, Model):
            search.pair(result, [position], "value")
    # A port may show in another order what goes into a later result.
    matched = [position for partner in search.partners.values() for position in partner.positions]
    r_feeding, python_feeding = (
        search.r_trace.ancestors(search.partners),
        search.python_trace.ancestors(matched),
    )
    for result in (each for each in telling if each not in search.partners):
        feeds = not r_feeding.isdisjoint(search.r[result].inputs) and bool(search.r[result].name)
        # What is still on offer though it has served is a model, which one summary shows whole.
        spare = [
            at
            for at in pool()
            if feeds or search.variables.get(at, at) in python_feeding or not search.is_free(at)
        ]
        for _, position in agreeing_in_order(search, [result], spare):
            search.pair(result, [position], "value")


def pair_repeated_showings(search: Search) -> None:
    """A variable that the port shows again may stand for R's showing it through a function or a text."""
    firsts = {variable: position for position, variable in reversed(search.variables.items())}
    usable = set(search.usable)  # which a borrowed variable is not
    repeats = [at for at, variable in search.variables.items() if at != firsts[variable] and at in usable]
    shown = [
        each
        for each in search.waiting()
        if search.r[each].action == "shown" and is_telling(search.r[each].value)
    ]
    for result, position in agreeing_in_order(search, shown, repeats) if shown and repeats else ():
        search.pair(result, [position], "value")


def pair_models_in_part(search: Search) -> None:
    """A model that agrees in one telling part, and differs in another, is the partner if no better one is."""
    models = [at for at in (*search.outputs(), *search.held()) if isinstance(search.python[at].value, Model)]
    for result in search.waiting():
        for position in filter(search.is_free, models) if isinstance(search.r[result].value, Model) else ():
            comparison = search.comparison(result, position)
            differing = {id(each.pair) for each in comparison.differences}
            agreeing = (pair for pair in comparison.value_pairs if id(pair) not in differing)
            is_alike = any(
                pair.r.kind == "number" and (pair.r.data % 1).any() and is_telling(pair.r)
                for pair in agreeing
            )
            if comparison.differs and is_alike and not comparison.unjudged:
                search.pair(result, [position], "value")
                break


def agreeing_in_order(
    search: Search, results: Sequence[int], positions: Sequence[int]
) -> list[tuple[int, int]]:
    values = [search.python[position].value for position in positions]
    everyone = np.array(positions, int)
    are_reshaped = np.array([isinstance(value, Model) or has_own_layout(value) for value in values], bool)
    are_percent = np.array([search.python[position].is_percent for position in positions], bool)
    magnitudes = np.array(
        [np.nan if isinstance(value, Opaque | Model) else magnitude(value) for value in values]
    )

    @cache
    def suspects(result: int) -> Sequence[int]:
        event = search.r[result]
        rule = search.rule_of(event)
        if isinstance(event.value, Model) or rule.up_to or event.is_percent:
            return positions
        wanted, size = magnitude(event.value), shape_of(event.value)[-1]
        assert isinstance(size, int)
        slack = 2 * max(rule.tolerance.rtol, 1e-9) * wanted + rule.tolerance.atol * size
        found: list[int] = everyone[
            (np.abs(magnitudes - wanted) <= slack) | are_reshaped | are_percent
        ].tolist()
        return found

    @cache
    def agrees(result: int, position: int) -> bool:
        return search.comparison(result, position).agrees

    return in_order(results, suspects, agrees)
