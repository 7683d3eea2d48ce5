"""Partners for numbers that the two sides group otherwise. None is ever picked out of a longer vector."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rparity.pairing.contents import (
    are_close,
    is_all_numbers,
    is_telling,
    numbers_in,
    shaped_like,
)
from rparity.pairing.search import Search
from rparity.rules import Tolerance
from rparity.trace import Event
from rparity.values.model import Data, plain

_MOST_RUNS = 2000


class _Run(NamedTuple):
    """The numbers of one event, or of the series that one loop showed in turn."""

    positions: tuple[int, ...]
    numbers: Data


def pair_regrouped(search: Search) -> None:
    """Several values in a row on one side hold the very numbers of one or several on the other."""
    for in_turn in (False, True):
        outputs = [at for at in search.outputs() if search.python[at].nature not in ("label", "look")]
        ours, theirs = _runs(search.r, search.waiting(), in_turn), _runs(search.python, outputs, in_turn)
        firsts = np.array([run.numbers[0] for run in theirs])
        at = cursor = 0
        while at < len(ours) <= _MOST_RUNS:
            tolerance = search.rule_of(search.r[ours[at].positions[0]]).tolerance
            starts = cursor + np.flatnonzero(are_close(ours[at].numbers[0], firsts[cursor:], tolerance))
            blocks = ((start, _block(ours[at:], theirs[start:], tolerance)) for start in starts.tolist())
            start, (r_block, python_block) = next((each for each in blocks if each[1][0]), (cursor, ([], [])))
            if r_block:
                _pair_block(search, r_block, python_block)
            at, cursor = at + max(len(r_block), 1), start + len(python_block)


def _runs(events: Sequence[Event], positions: Sequence[int], in_turn: bool) -> list[_Run]:
    runs = []
    numeric = [at for at in positions if is_all_numbers(events[at].value)]

    def loop_of(position: int) -> object:
        event = events[position]
        return (event.origin.step, len(numbers_in(event.value))) if in_turn and event.is_series else position

    for _, group in itertools.groupby(numeric, loop_of):
        members = tuple(group)
        runs.append(_Run(members, np.column_stack([numbers_in(events[at].value) for at in members]).ravel()))
    return runs


def _block(
    ours: Sequence[_Run], theirs: Sequence[_Run], tolerance: Tolerance
) -> tuple[Sequence[_Run], Sequence[_Run]]:
    """The shortest beginnings of both that hold the same numbers."""
    r_ends, python_ends = (np.cumsum([len(run.numbers) for run in runs]) for runs in (ours, theirs))
    common, r_at, python_at = np.intersect1d(r_ends, python_ends, return_indices=True)
    if not len(common):
        return [], []
    blocks = ours[: r_at[0] + 1], theirs[: python_at[0] + 1]
    r, python = (np.concatenate([run.numbers for run in block]) for block in blocks)
    # One value against one has been compared already, with its labels.
    is_regrouped = sum(len(run.positions) for block in blocks for run in block) > 2
    is_found = is_regrouped and are_close(r, python, tolerance).all() and is_telling(plain("number", r))
    return blocks if is_found else ([], [])


def _pair_block(search: Search, ours: Sequence[_Run], theirs: Sequence[_Run]) -> None:
    numbers = np.concatenate([run.numbers for run in theirs])
    positions = [position for run in theirs for position in run.positions]
    for run in ours:
        own, numbers = (
            numbers[: len(run.numbers)].reshape(-1, len(run.positions)),
            numbers[len(run.numbers) :],
        )
        for result, column in zip(run.positions, own.T, strict=True):
            search.pair(result, positions, "value", shaped_like(search.r[result].value, column))
