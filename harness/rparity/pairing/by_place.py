"""Partners by place: leftovers between the same two matches."""

import bisect
from collections import defaultdict

from rparity.pairing.contents import MODEL, is_rounding_of, shape_of
from rparity.pairing.order import longest_chain
from rparity.pairing.search import Search
from rparity.values.model import Array, Model, Opaque


def pair_by_place(search: Search) -> None:
    """What the port types in may serve if nothing else is left, and what it looks at if it also agrees."""
    if not search.waiting():
        return
    anchors = longest_chain((result, max(partner.positions)) for result, partner in search.partners.items())
    r_anchors, python_anchors = ([anchor[side] for anchor in anchors] for side in (0, 1))
    ours: dict[tuple[int, tuple[object, ...]], list[int]] = defaultdict(list)
    for result in search.waiting():
        if not isinstance(value := search.r[result].value, Opaque):
            ours[bisect.bisect(r_anchors, result), shape_of(value)].append(result)
    theirs: dict[object, dict[int, int]] = defaultdict(dict)
    for position in filter(search.is_free, search.outputs()):
        if not isinstance(value := search.python[position].value, Opaque):
            gap = bisect.bisect(python_anchors, position), shape_of(value)
            if any(
                isinstance(search.r[each].value, Model) and search.is_of_kind(each, position)
                for each in ours.get((gap[0], MODEL), ())
            ):
                gap = gap[0], MODEL  # a table, say, that stands for a model
            theirs[gap].setdefault(search.variables.get(position, position), position)
    for gap, results in ours.items():
        spare = [
            at for at in theirs[gap].values() if search.python[at].nature not in ("housekeeping", "label")
        ]
        spare = [at for at in spare if search.python[at].counts] or spare
        for result, position in zip(results, spare, strict=True) if len(results) == len(spare) else ():
            if _may_pair(search, result, position):
                search.pair(result, [position], "place")


def _may_pair(search: Search, result: int, position: int) -> bool:
    if search.comparison(result, position).agrees:
        return True
    if not search.python[position].counts and search.python[position].nature != "input":
        return False
    r, python = search.r[result].value, search.value_for(result, position)
    # Two printed phrases may say the same in other words.
    is_phrase = isinstance(r, Array) and r.kind == "text" and r.data.size == 1 and r.levels is None
    is_rounded = is_rounding_of(r, python) or is_rounding_of(python, r)
    return not is_phrase and not is_rounded and search.is_of_kind(result, position)
