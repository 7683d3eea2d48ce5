"""The methods of `random.Random` that R has."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rparity.workers.python.draws.dealer import NoCounterpart
from rparity.workers.python.draws.of_numpy import shuffle
from rparity.workers.python.draws.source import DealtGenerator


def _choice(r: DealtGenerator, seq: Sequence[Any]) -> Any:
    return seq[r.positions(len(seq), None)]


def _randrange(r: DealtGenerator, start: int, stop: int | None = None, step: int = 1) -> Any:
    values = range(start) if stop is None else range(start, stop, step)
    if abs(values.stop - values.start) > 2**52:
        raise NoCounterpart
    return _choice(r, values)


def _choices(
    r: DealtGenerator, population: Sequence[Any], weights: Any = None, *, cum_weights: Any = None, k: int = 1
) -> list[Any]:
    weights = weights if cum_weights is None else np.diff(cum_weights, prepend=0)
    return [population[each] for each in r.positions(len(population), k, True, weights).tolist()]


def _sample(r: DealtGenerator, population: Sequence[Any], k: int, *, counts: Any = None) -> list[Any]:
    if counts is not None or not isinstance(population, Sequence):
        raise NoCounterpart
    return [population[each] for each in r.positions(len(population), k, False).tolist()]


METHODS: dict[str, Callable[..., Any]] = {
    "random": lambda r: r.draw("unif", None, 0, 1),
    "uniform": lambda r, a, b: r.draw("unif", None, a, b),
    **dict.fromkeys(("gauss", "normalvariate"), lambda r, mu=0, sigma=1: r.draw("norm", None, mu, sigma)),
    "lognormvariate": lambda r, mu, sigma: r.draw("lnorm", None, mu, sigma),
    "expovariate": lambda r, lambd=1: r.draw("exp", None, 1 / lambd),
    "gammavariate": lambda r, alpha, beta: r.draw("gamma", None, alpha, beta),
    "betavariate": lambda r, alpha, beta: r.draw("beta", None, alpha, beta),
    "weibullvariate": lambda r, alpha, beta: r.draw("weibull", None, beta, alpha),
    "binomialvariate": lambda r, n=1, p=0.5: r.draw("binom", None, n, p),
    "randrange": _randrange,
    "randint": lambda r, a, b: _randrange(r, a, b + 1),
    "choice": _choice,
    "choices": _choices,
    "sample": _sample,
    "shuffle": shuffle,
}
