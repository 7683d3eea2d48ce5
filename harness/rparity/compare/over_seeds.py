"""Judges a value from all runs over seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rparity.compare.address import r_element
from rparity.compare.comparison import Comparison
from rparity.compare.equivalence import FEWEST_RUNS, Equivalence
from rparity.compare.findings import Pair
from rparity.compare.random_numbers import compare_agreeing_flags, compare_means, compare_spreads
from rparity.compare.random_vectors import Distances, other_common_motion, stray_element
from rparity.compare.variation import LONG, is_noise, table_of, varying
from rparity.errors import ParityError
from rparity.rules import Rule
from rparity.values.model import Array, Data, Mask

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
    method: Literal["means", "distance", "bias", "spread", "element", "together", "agreement", "certain"]
    result: Equivalence = _CERTAIN
    r_mean: float = 0.0
    near_zero: bool = False  # R's runs leave even the sign of its mean in doubt
    scaled: bool = False  # each element is in units of its own noise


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


def judge_runs(
    runs: Sequence[Comparison], rule: Rule, unfixed: str | None, drawn_apart: bool
) -> list[Tested]:
    """No tests means that the ordinary rules decide, in every run.

    Raises ParityError if the value cannot be judged. `unfixed` says which data changed between runs.
    `drawn_apart` says that the value may rest on random numbers that the two sides do not share.
    """
    if all(run.agrees for run in runs):
        return _agreeing_flags(runs, rule) if drawn_apart else []
    if all(run.mismatches for run in runs):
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
            tests += _test(address, table.take(elements), rule, unfixed, pairs[0].r.kind == "logical")
    return certain + tests if tests else []


def _agreeing_flags(runs: Sequence[Comparison], rule: Rule) -> list[Tested]:
    each_pair = zip(*(run.value_pairs for run in runs), strict=False)
    flags = [pairs[0] for pairs in each_pair if all(_is_flag(pair.r) for pair in pairs)]
    result = compare_agreeing_flags(len(runs), rule.margin)
    return [Tested(pair.address.r, "agreement", result) for pair in flags]


def _is_flag(value: Array) -> bool:
    """A few logicals, or a decision that is spelt as one word or as 0 or 1."""
    if value.kind == "logical":
        return 0 < value.data.size < LONG
    return value.data.size == 1 and (value.kind == "text" or value.data.item() in (0, 1))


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


def _test(address: str, runs: _Runs, rule: Rule, unfixed: str | None, are_flags: bool) -> list[Tested]:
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
        return list(_test_number(address, runs, rule, are_flags))
    _check_distance_applies(address, runs, unfixed)
    return list(_test_vector(address, used, np.flatnonzero(changing | runs.differs), rule))


def _test_number(address: str, runs: _Runs, rule: Rule, is_flag: bool) -> Iterator[Tested]:
    r, python = runs.r[:, 0], runs.python[:, 0]
    if r.dtype == object:
        raise ParityError(f"{address} is text that changes with the seed; compare a number instead")
    is_flag = is_flag or bool(np.isin([r, python], (0, 1)).all())
    near_zero = bool(r.min() <= 0 <= r.max())
    yield Tested(address, "means", compare_means(r, python, rule.margin, is_flag), float(r.mean()), near_zero)
    if runs.r_varies.all() and not is_flag:  # a flag's spread follows from its mean
        yield Tested(address, "spread", compare_spreads(r, python, rule.spread_limit))


def _test_vector(address: str, runs: _Runs, positions: Data, rule: Rule) -> Iterator[Tested]:
    yield from _test_distances(address, Distances(runs.r, runs.python), rule)
    if runs.r.dtype == object:
        return
    if stray := stray_element(runs.r, runs.python, 2 * rule.spread_limit):
        yield Tested(f"{address}[{positions[stray[0]] + 1}]", "element", stray[1])
    if motion := other_common_motion(runs.r, runs.python, rule.spread_limit * rule.distance_limit):
        yield Tested(address, "together", motion)
    # Counts and shares of votes repeat themselves, and a few runs say little about their noise.
    smooth = runs.take(runs.r_varies & np.diff(np.sort(runs.r, axis=0), axis=0).all(axis=0))
    noise = np.hypot(smooth.r.std(axis=0), smooth.python.std(axis=0))
    if len(noise) and noise.max() > _UNEVEN_NOISE * noise.min():
        yield from _test_distances(address, Distances(smooth.r / noise, smooth.python / noise), rule, True)


def _test_distances(address: str, distances: Distances, rule: Rule, scaled: bool = False) -> Iterator[Tested]:
    yield Tested(address, "distance", distances.distance(rule.distance_limit), scaled=scaled)
    yield Tested(address, "bias", distances.bias(rule.bias_limit), scaled=scaled)
    yield Tested(address, "spread", distances.spread(rule.spread_limit), scaled=scaled)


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
