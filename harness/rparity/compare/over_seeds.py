"""Judges a value from all runs over seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rparity.compare.address import r_element
from rparity.compare.comparison import Comparison
from rparity.compare.equivalence import FEWEST_RUNS, Equivalence, compare_distances, compare_means
from rparity.compare.findings import Pair
from rparity.compare.variation import LONG, is_noise, table_of, varying
from rparity.errors import ParityError
from rparity.rules import Rule
from rparity.values.model import Data, Mask

# Where some elements are this many times as noisy as others, they would hide a mistake in those.
_UNEVEN_NOISE = 30

_CERTAIN = Equivalence("different", 0, 0, 0)
_HOLD = "Keep the seed calls that make the data with --hold-seeds, and set another seed before the model"
_CONSTANT_PORT = (
    "changes with the seed in R, and never in the port. Seed the port with np.random.seed(), random.seed() "
    "or rexact.set_seed(), in a call that --hold-seeds does not hold, and fix no random_state; "
    "or derive its seeds from the environment variable RPARITY_RUN"
)


@dataclass(frozen=True)
class Tested:
    address: str
    method: Literal["means", "distance", "scaled distance", "certain"]  # the last needs no statistics
    result: Equivalence = _CERTAIN
    r_mean: float = 0.0
    near_zero: bool = False  # R's runs leave even the sign of its mean in doubt


@dataclass(frozen=True)
class _Runs:
    """Some elements of a pair of arrays. A row is a run."""

    r: Data
    python: Data
    r_varies: Mask
    python_varies: Mask
    differs: Mask  # by the ordinary rules, in some run

    def take(self, elements: Data) -> "_Runs":
        return _Runs(*(field[..., elements] for field in vars(self).values()))


def judge_runs(runs: Sequence[Comparison], rule: Rule, unfixed: str | None) -> list[Tested]:
    """No tests means that the ordinary rules decide, in every run.

    Raises ParityError if the value cannot be judged. `unfixed` says which data changed between runs.
    """
    if all(run.agrees for run in runs) or all(run.mismatches for run in runs):
        return []
    if len({tuple((pair.address, pair.r.data.shape) for pair in run.pairs) for run in runs}) > 1:
        raise ParityError("its size changes from run to run; compare a single number, such as its length")
    if any(run.mismatches for run in runs):
        return []
    positions = {id(each.pair): each.positions for run in runs for each in run.differences}
    tests: list[Tested] = []
    certain: list[Tested] = []
    for pairs in zip(*(run.pairs for run in runs), strict=True):
        differs = np.zeros(pairs[0].r.data.size, bool)
        for pair in pairs:
            differs[positions.get(id(pair), [])] = True
        if not differs.any():
            continue
        if (table := _table(pairs, differs)) is None:
            certain.append(Tested(pairs[0].address.r, "certain"))
            continue
        for address, elements in _parts(pairs[0], differs):
            tests += _test(address, table.take(elements), rule, unfixed)
    return certain + tests if tests else []


def _table(pairs: Sequence[Pair], differs: Mask) -> _Runs | None:
    """None if the difference is not a matter of chance."""
    r, python = [pair.r for pair in pairs], [pair.python for pair in pairs]
    r_varies, python_varies = varying(r), varying(python)
    r_gaps, python_gaps = (np.stack([each.gaps.ravel() for each in side]) for side in (r, python))
    always_lopsided = (r_gaps != python_gaps).all(axis=0).any()
    if pairs[0].is_row_labels or always_lopsided or not (r_varies | python_varies).any():
        return None
    if ((r_gaps | python_gaps).any(axis=0) & (differs | r_varies | python_varies)).any():
        raise ParityError(f"{pairs[0].address.r} is missing or NaN in some runs")
    if any(
        each.kind not in ("number", "logical", "text") or each.data.dtype == complex for each in r + python
    ):
        raise ParityError("only text and real numbers can be")
    return _Runs(table_of(r), table_of(python), r_varies, python_varies, differs)


def _parts(pair: Pair, differs: Mask) -> Iterator[tuple[str, Data]]:
    """What gets a test of its own: a long vector, each long column or row of a matrix, or each element."""
    name, shape = pair.address.r, pair.r.data.shape
    grid = np.arange(len(differs)).reshape(shape[0], -1)
    if len(grid) >= LONG:
        parts = [
            (f"{name}[, {at}]" if grid.shape[1] > 1 else name, part) for at, part in enumerate(grid.T, 1)
        ]
    elif grid.shape[1] >= LONG:
        parts = [(f"{name}[{at}, ]", part) for at, part in enumerate(grid, 1)]
    else:
        parts = [(name + r_element(pair.r, at), np.array([at])) for at in range(grid.size)]
    return ((address, elements) for address, elements in parts if differs[elements].any())


def _test(address: str, runs: _Runs, rule: Rule, unfixed: str | None) -> list[Tested]:
    changing = runs.r_varies | runs.python_varies
    # Among predicted classes, a few may come out one way in all of R's runs and the other way in the port's.
    are_classes = runs.r.dtype == object or (runs.r == np.round(runs.r)).all()
    if (runs.differs & ~changing).any() and not (are_classes and changing.any()):
        return [Tested(address, "certain")]
    if not runs.python_varies.any():
        raise ParityError(f"{address} {_CONSTANT_PORT}")
    used = runs.take(changing | runs.differs)
    if used.r.dtype != object and not (np.isfinite(used.r).all() and np.isfinite(used.python).all()):
        raise ParityError(f"{address} is infinite in some runs")
    if len(changing) == 1:
        return [_test_means(address, runs.r[:, 0], runs.python[:, 0], rule)]
    _check_distance_applies(address, runs, unfixed)
    return list(_test_distances(address, used, rule.distance_limit))


def _test_means(address: str, r: Data, python: Data, rule: Rule) -> Tested:
    if r.dtype == object:
        raise ParityError(f"{address} is text that changes with the seed; compare a number instead")
    near_zero = bool(r.min() <= 0 <= r.max())
    return Tested(address, "means", compare_means(r, python, rule.margin), float(r.mean()), near_zero)


def _test_distances(address: str, runs: _Runs, limit: float) -> Iterator[Tested]:
    yield Tested(address, "distance", compare_distances(runs.r, runs.python, limit))
    if runs.r.dtype == object:
        return
    # Counts and shares of votes repeat themselves, and a few runs say little about their noise.
    smooth = runs.take(runs.r_varies & np.diff(np.sort(runs.r, axis=0), axis=0).all(axis=0))
    noise = np.hypot(smooth.r.std(axis=0), smooth.python.std(axis=0))
    if len(noise) and noise.max() > _UNEVEN_NOISE * noise.min():
        yield Tested(
            address, "scaled distance", compare_distances(smooth.r / noise, smooth.python / noise, limit)
        )


def _check_distance_applies(address: str, runs: _Runs, unfixed: str | None) -> None:
    if len(runs.r) < FEWEST_RUNS:
        raise ParityError(f"a vector needs at least {FEWEST_RUNS} seeds")
    if not runs.r_varies.any():
        raise ParityError(
            f"{address} changes with the seed in the port, and never in R. If R's result is random, "
            "it needs a set.seed() call that --hold-seeds does not hold"
        )
    if unfixed:
        raise ParityError(f"vectors are judged on fixed data, and {unfixed}. {_HOLD}")
    if is_noise(runs.r):
        raise ParityError(
            f"R's own runs of {address} are so unlike each other that any port would look as close. {_HOLD}; "
            "or compare summaries, such as the mean and sd"
        )
