"""Draws from rexact, in the terms of R's log."""

import math
from typing import Any, NamedTuple

import numpy as np

import rexact
from rexact.stream import kinds_of
from rexact.variates import laws
from rparity.errors import ParityError

Stream = rexact.Rng
InvalidParameters = rexact.RexactError

SAMPLERS = ("index", "sample")
# These take a size, and then all their weights for each draw.
WEIGHTED = (*SAMPLERS, "multinom")
NOT_RECYCLED = (*WEIGHTED, "mvnorm")


class DrawRequest(NamedTuple):
    law: str
    size: int
    parameters: tuple[Any, ...]  # a vector of doubles for each
    spans: tuple[int, ...] = ()  # in an array of several dimensions, the sizes of a line, a plane and so on
    may_be_cut: bool = False  # a permutation, of which the port may use just the start


def stream_at(jump: Any) -> Stream:
    """From R's `.Random.seed`, or from its first element and the seed that gives the rest."""
    try:
        if len(jump) != 2:
            return Stream.from_random_seed(jump)
        code, seed = map(int, jump)
        return Stream(seed, **kinds_of(code))
    except rexact.NotPortedError as error:
        raise ParityError(f"same_draws cannot repeat R's generator. {error}") from None


def variates(law: str, count: int, parameters: tuple[Any, ...], stream: Stream) -> Any:
    if law == "multinom":
        return rexact.rmultinom(count, parameters[0][0], parameters[1], rng=stream).T
    if law == "mvnorm":
        mean, covariance = parameters
        return rexact.mvrnorm(count, mean, covariance.reshape(len(mean), -1), rng=stream).reshape(count, -1)
    if law in SAMPLERS:
        return rexact.sample(parameters[0][0], count, law == "index", *parameters[1:], rng=stream)
    if any(math.isnan(each[0] if len(each) == 1 else each.min()) for each in parameters):
        return _with_gaps(law, np.array([np.resize(each, count) for each in parameters]), stream)
    return laws.draw(law, count, stream, *(each[0] if len(each) == 1 else each for each in parameters))


def _with_gaps(law: str, parameters: Any, stream: Stream) -> Any:
    """R draws nothing where a parameter is missing."""
    drawn, is_known = np.full(parameters.shape[1], np.nan), ~np.isnan(parameters).any(axis=0)
    if is_known.any():
        drawn[is_known] = laws.draw(law, int(is_known.sum()), stream, *parameters[:, is_known])
    return drawn


def parameter_names(law: str) -> tuple[str, ...]:
    if law == "mvnorm":
        return ("mean", "covariance")
    if law in WEIGHTED:
        return ("size" if law == "multinom" else "population", "prob")
    return tuple(name.rstrip("_") for name in laws.LAWS[law].parameters)


def described(law: str, count: int, parameters: tuple[Any, ...], first: int = 0) -> str:
    """Vectors are shown from their element `first`."""

    def shown(values: Any) -> str:
        start = first % len(values)
        numbers = ", ".join(f"{value:.10g}" for value in values[start : start + 3])
        return (
            numbers
            if len(values) == 1
            else f"[{'..., ' * (start > 0)}{numbers}{', ...' * (start + 3 < len(values))}]"
        )

    given = ", ".join(
        f"{name} = {shown(values)}" for name, values in zip(parameter_names(law), parameters, strict=False)
    )
    draws = f"{count:,} draw{'s' * (count != 1)}"
    if law in SAMPLERS:
        return f"{draws} {'with' if law == 'index' else 'without'} replacement ({given})"
    return f"{draws} of {law}({given})"


def vector(values: Any) -> Any:
    return np.array(values, float).ravel()
