"""Matches two sequences without crossing."""

import bisect
from collections.abc import Callable, Iterable, Sequence

_MOST_SUSPECTS = 20


def longest_chain(pairs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs that rise on both sides (Hunt and Szymanski). Ties go to the earlier ones."""
    ends: list[int] = []
    chains: list[tuple[tuple[int, int], object]] = []
    for pair in sorted(pairs, key=lambda pair: (pair[0], -pair[1])):
        length = bisect.bisect_left(ends, pair[1])
        if length == len(ends) or pair[1] < ends[length]:
            ends[length : length + 1] = [pair[1]]
            chains[length : length + 1] = [(pair, chains[length - 1] if length else None)]
    found = []
    link: object = chains[-1] if chains else None
    while isinstance(link, tuple):
        found.append(link[0])
        link = link[1]
    return found[::-1]


def in_order(
    results: Sequence[int], suspects: Callable[[int], Sequence[int]], agrees: Callable[[int, int], bool]
) -> list[tuple[int, int]]:
    """As many agreeing pairs as keep their order. `suspects` cheaply lists, in order, what may agree."""
    # Most ports go step for step, and then each result needs one comparison.
    found: list[tuple[int, int]] = []
    is_complete = True
    for result in results:
        listed = suspects(result)
        start = bisect.bisect_right(listed, found[-1][1]) if found else 0
        partner = next((listed[at] for at in range(start, len(listed)) if agrees(result, listed[at])), None)
        if partner is not None:
            found.append((result, partner))
        is_complete = is_complete and (partner is not None or not start)
    if is_complete:
        return found
    pairs = (
        (result, each)
        for result in results
        for each in suspects(result)[:_MOST_SUSPECTS]
        if agrees(result, each)
    )
    return max(found, longest_chain(pairs), key=len)
