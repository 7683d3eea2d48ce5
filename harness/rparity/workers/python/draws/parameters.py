"""Whether the port's parameters are R's."""

from typing import Any

import numpy as np

from rparity.workers.python.draws.variates import NOT_RECYCLED, WEIGHTED

# The values at which a location or a scale does nothing, by position.
_STANDARD: dict[str, dict[int, int]] = {
    **{law: {0: 0, 1: 1} for law in ("norm", "unif", "lnorm", "logis", "cauchy")},
    "exp": {0: 1},
    "gamma": {1: 1},
    "weibull": {1: 1},
}
_RTOL = 1e-9


def canonical(law: str, parameters: tuple[Any, ...]) -> tuple[str, tuple[Any, ...]]:
    """R's call in the form that numpy has for it."""
    if law == "nbinom_mu":
        size, mean = parameters
        length = np.lcm(len(size), len(mean))
        size, mean = np.resize(size, length), np.resize(mean, length)
        return "nbinom", (size, size / (size + mean))
    if law in WEIGHTED:
        return law, (np.trunc(parameters[0]), *parameters[1:])
    return law, parameters


def window(law: str, parameters: tuple[Any, ...], start: int, count: int, period: int) -> tuple[Any, ...]:
    """The parameters of these draws, in a run of calls of `period` draws each."""
    if law in NOT_RECYCLED:
        return parameters
    return tuple(
        each if len(each) == 1 else each[np.arange(start, start + count) % period % len(each)]
        for each in parameters
    )


def differences(law: str, r: tuple[Any, ...], python: tuple[Any, ...]) -> dict[int, int]:
    """For each parameter that differs, the first element that does."""
    if law in NOT_RECYCLED and list(map(len, r)) != list(map(len, python)):
        return {int(np.array_equal(r[0], python[0])): 0}
    if law in WEIGHTED:
        r, python = ((side[0], *(weights / weights.sum() for weights in side[1:])) for side in (r, python))
    found = {}
    for position, (ours, theirs) in enumerate(zip(r, python, strict=True)):
        if len(ours) == len(theirs) == 1 and ours[0] == theirs[0]:
            continue
        # A mean near zero is judged by the spread that is added to it.
        atol = (
            _RTOL * np.abs(r[1]) if law in ("norm", "lnorm", "logis", "cauchy") and not position else 1e-300
        )
        if (differs := ~np.isclose(theirs, ours, _RTOL, np.nan_to_num(atol), equal_nan=True)).any():
            found[position] = int(differs.argmax())
    return found


def may_be_rescaled(law: str, position: int, r: tuple[Any, ...], python: tuple[Any, ...]) -> bool:
    """`5 + 2 * rng.normal()` is a right port of `rnorm(1, 5, 2)`, and the other way round."""
    standard = _STANDARD.get(law, {}).get(position)
    return standard is not None and any((side[position] == standard).all() for side in (r, python))
