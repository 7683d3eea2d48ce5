"""Judges a value from all runs over seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rparity.compare.comparison import Comparison
from rparity.compare.elements import as_numbers, compare_elements
from rparity.compare.equivalence import FEWEST_RUNS_FOR_VECTORS, Equivalence, compare_distances, compare_means
from rparity.compare.place import Place, r_element
from rparity.compare.structure import Pair
from rparity.config.model import Rule, Tolerance
from rparity.errors import ParityError
from rparity.values.model import Array, Data, plain

# In a shorter vector, such as a model's coefficients, the largest element's noise would hide the others.
DISTANCE_FROM = 10


@dataclass(frozen=True)
class Tested:
    place: str
    by_distance: bool
    result: Equivalence
    r_mean: float = 0.0


def judge_runs(runs: Sequence[Comparison], rule: Rule, unfixed: str | None) -> list[Tested]:
    """No tests means that the ordinary rules decide, in every run.

    Raises ParityError if the value cannot be judged. `unfixed` names data that changed between runs.
    """
    if all(run.agrees for run in runs):
        return []
    if len({tuple((pair.place, pair.r.data.shape) for pair in run.pairs) for run in runs}) > 1:
        raise ParityError("its size changes from run to run; compare a single number, such as its length")
    if any(run.mismatches for run in runs):
        return []
    differing = [{id(each.pair) for each in run.differences} for run in runs]
    tests: list[Tested] = []
    for pairs in zip(*(run.pairs for run in runs), strict=True):
        if not any(id(pair) in ids for pair, ids in zip(pairs, differing, strict=True)):
            continue
        r_varies, python_varies = (
            varies([getattr(pair, side) for pair in pairs]) for side in ("r", "python")
        )
        if pairs[0].is_row_labels or not (r_varies or python_varies):
            return []
        if not python_varies:
            raise ParityError(
                "R's value changes with the seed and the port's never does. Seed the port with "
                "np.random.seed(), random.seed() or rexact.set_seed(), or derive its random_state "
                "from the environment variable RPARITY_RUN"
            )
        tests += _test(pairs, rule, unfixed, r_varies)
    return tests


def varies(arrays: Sequence[Array]) -> bool:
    """Beyond the default tolerance: threads may move the last bits of a result that is not random."""
    first = arrays[0]
    return any(
        (array.kind, array.data.shape) != (first.kind, first.data.shape)
        or len(compare_elements(Pair(Place("", ""), *_same_gaps(first, array)), Tolerance()).positions)
        for array in arrays[1:]
    )


def _same_gaps(first: Array, other: Array) -> tuple[Array, Array]:
    return replace(first, missing=first.gaps), replace(other, missing=other.gaps)


def _test(pairs: Sequence[Pair], rule: Rule, unfixed: str | None, r_varies: bool) -> list[Tested]:
    first = pairs[0]
    present = ~first.r.gaps.ravel()
    if any(
        not np.array_equal(~side.gaps.ravel(), present) for pair in pairs for side in (pair.r, pair.python)
    ):
        raise ParityError(f"{first.place.r} is missing in some runs or on one side only")
    r, python = (
        _table([pair.r for pair in pairs])[:, present],
        _table([pair.python for pair in pairs])[:, present],
    )
    if r.shape[1] < DISTANCE_FROM:
        if r.dtype == object:
            raise ParityError(f"{first.place.r} is text that changes with the seed; compare a number instead")
        differing = {at for pair in pairs for at in compare_elements(pair, rule.tolerance).positions}
        return [
            _test_element(first.place.r + r_element(first.r, at), ours, theirs, rule)
            for at, ours, theirs in zip(np.flatnonzero(present).tolist(), r.T, python.T, strict=True)
            if at in differing
        ]
    _check_distance_applies(r, unfixed, r_varies)
    return [Tested(first.place.r, True, compare_distances(r, python, rule.distance_limit))]


def _test_element(place: str, r: Data, python: Data, rule: Rule) -> Tested:
    result = compare_means(r, python, rule.margin)
    if not any(
        varies([plain("number", side[at : at + 1]) for at in range(len(side))]) for side in (r, python)
    ):
        result = replace(result, outcome="different")  # it never varies, so it gets no margin
    return Tested(place, False, result, float(r.mean()))


def _table(arrays: Sequence[Array]) -> Data:
    """A row for each run."""
    if all(array.kind == "text" for array in arrays):
        return np.stack([array.data.ravel() for array in arrays])
    if all(array.kind in ("number", "logical") for array in arrays):
        table = np.stack([np.where(array.gaps, 0, as_numbers(array.data)).ravel() for array in arrays])
        if table.dtype == float and np.isfinite(table).all():
            return table
    raise ParityError("only text and finite real numbers can be judged over seeds")


def _check_distance_applies(r: Data, unfixed: str | None, r_varies: bool) -> None:
    if len(r) < FEWEST_RUNS_FOR_VECTORS:
        raise ParityError(f"a vector needs at least {FEWEST_RUNS_FOR_VECTORS} seeds")
    if not r_varies:
        raise ParityError("the port's value changes with the seed, and R's never does")
    if unfixed:
        raise ParityError(
            f"vectors are judged on fixed data, and {unfixed} changes from run to run. Keep the seed calls "
            "that make the data with --hold-seeds, and set another seed before the model"
        )
    if is_noise(r):
        raise ParityError(
            "R's own runs are unlike each other, so any port would look as close. If the data are random, "
            "keep them fixed with --hold-seeds; otherwise compare summaries, such as the mean and sd"
        )


def is_noise(runs: Data) -> bool:
    """Whether less than half of what sets the elements apart carries over from run to run."""
    if runs.dtype == object:
        shares = np.unique(runs.astype(str), return_counts=True)[1] / runs.size
        return bool((runs[1:] != runs[:-1]).mean() > (1 - np.square(shares).sum()) / 2)
    return bool(runs.var(axis=0, ddof=1).mean() > runs.var() / 2)
