"""What the what-if trials found, in words."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from rparity.compare.comparison import Comparison
from rparity.pairing.contents import TELLING_DIGITS, digits_of
from rparity.pairing.names import spelling
from rparity.values.model import Frame, Value
from rparity.values.names import match_names
from rparity.workers.replay import Cause, Change, Local, Stage


def cause_hints(
    r: Cause | None, python: Cause | None, gap: float, place_of: Callable[[str, Change], str]
) -> Iterator[str]:
    """The fix to the port leads. `gap` is the largest relative difference."""

    def changes(side: str, cause: Cause) -> str:
        calls = itertools.groupby(cause.changes, lambda each: f"{_called(each)}{place_of(side, each)}")
        return " and ".join(
            f"{' and '.join(each.text for each in changes)} in {call}" for call, changes in calls
        )

    if python and not python.gap:
        yield f"With {changes('Python', python)}, the port gives R's result."
    # Beside the port's own fix, a swap in R that happens to do the same would only mislead.
    is_chance = (
        r
        and python
        and any("swapped" in each.text for each in r.changes)
        and "swapped" not in python.changes[0].text
    )
    if r and not r.gap and not is_chance:
        yield f"The port computes what R gives with {changes('R', r)}."
    if any(cause and not cause.gap for cause in (r, python)):
        return
    for side, cause in (("Python", python), ("R", r)):
        if cause:
            rtol = float(f"1e{math.floor(math.log10(gap)) + 1}")
            yield (
                f"With {changes(side, cause)}, the gap shrinks from {gap:.1e} to {cause.gap:.1e}, so it is "
                "the solver's. "
                f"Tighten it, or allow for it with --rtol {rtol:g}."
            )
            return


def _called(change: Change) -> str:
    return "the formula" if change.function == "~" else f"{change.function}()"


def blamed_stage(
    own: Sequence[Stage], other: Sequence[Stage], value: Value, comparison: Comparison, r: Value
) -> tuple[Stage, str] | None:
    """The stage that changed the number of rows or made the column that differs, and what it did."""
    if not (own and isinstance(value, Frame) and isinstance(r, Frame)):
        return None
    steps = list(zip([None, *own], own, strict=False))
    if any(each.kind == "structure" for each in comparison.mismatches):
        moves = [(before, stage) for before, stage in steps if before and before.rows != stage.rows]
        counts = {stage.rows for stage in other}
        strange = (move for move in moves if counts and move[1].rows not in counts)
        if (move := next(strange, moves[-1] if moves else None)) is None:
            return None
        return move[1], f"takes the rows from {move[0].rows:,} to {move[1].rows:,}"
    differing = {id(each.pair.r) for each in comparison.differences}
    names = [name for name, column in zip(r.names or (), r.columns, strict=False) if id(column) in differing][
        :1
    ]
    for column in (list(own[-1].columns)[at] for at in match_names(names, list(own[-1].columns)).values()):
        for before, stage in reversed(steps):
            is_new = before is None or column not in before.columns
            if is_new or (
                before and before.rows == stage.rows and before.columns[column] != stage.columns[column]
            ):
                return (stage, f"makes {column}") if before or stage.text else None
    return None


def parting_hint(r: Sequence[Local], python: Sequence[Local]) -> str | None:
    """The first value of R's that the port never holds, after one that it does.

    To pair the n-th assignment with the n-th would blame right ports, which take other steps.
    """
    held = np.sort([each.magnitude for each in python])
    names = {spelling(each.name) for each in python}
    times = Counter[tuple[str, str]]()
    has_matched = False
    for local in r if python else ():
        times[local.function, local.name] += 1
        if digits_of(local.magnitude) < TELLING_DIGITS:
            continue
        low, high = np.searchsorted(held, [local.magnitude * (1 - 1e-9), local.magnitude * (1 + 1e-9)])
        if high > low:
            has_matched = True
        elif has_matched and spelling(local.name) in names:
            where = f"in {local.function}()" if local.function else "in a loop"
            total = sum(each[:2] == local[:2] for each in r)
            when = f", at assignment {times[local.function, local.name]} of {total}" if total > 1 else ""
            return f"The two first part at {local.name} {where}{when}: the port never holds R's value there."
    return None
