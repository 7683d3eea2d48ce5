"""The methods of numpy's `Generator` and `RandomState` that R has, with their own parameters."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.workers.python.draws.dealer import NoCounterpart
from rparity.workers.python.draws.source import DealtGenerator


def _stored(drawn: Any, dtype: Any, out: Any) -> Any:
    if out is None:
        return drawn.astype(dtype, copy=False) if isinstance(drawn, np.ndarray) else drawn
    out[...] = drawn
    return out


def _standard(law: str, *parameters: float) -> Callable[..., Any]:
    def method(
        r: DealtGenerator, size: Any = None, dtype: Any = float, out: Any = None, *, method: str = ""
    ) -> Any:
        return _stored(r.draw(law, size if out is None else out.shape, *parameters), dtype, out)

    return method


def _standard_gamma(
    r: DealtGenerator, shape: Any, size: Any = None, dtype: Any = float, out: Any = None
) -> Any:
    return _stored(r.draw("gamma", size if out is None else out.shape, shape, 1), dtype, out)


def integers(
    r: DealtGenerator, low: Any, high: Any = None, size: Any = None, dtype: Any = int, endpoint: bool = False
) -> Any:
    low, high = (0, low) if high is None else (low, high)
    if np.ndim(low) or np.ndim(high) or (population := int(high) - int(low) + endpoint) > 2**52:
        raise NoCounterpart
    return _stored(int(low) + r.positions(population, size), dtype, None)


def _choice(
    r: DealtGenerator,
    a: Any,
    size: Any = None,
    replace: bool = True,
    p: Any = None,
    axis: int = 0,
    shuffle: bool = True,
) -> Any:
    if p is not None and not math.isclose(np.sum(p), 1, abs_tol=1e-4):
        raise NoCounterpart  # numpy refuses it
    if np.ndim(a) == 0:
        return r.positions(a, size, replace, p)
    return np.take(np.asarray(a), r.positions(np.shape(a)[axis], size, replace, p), axis)


def _permutation(r: DealtGenerator, x: Any, axis: int = 0) -> Any:
    if np.ndim(x) == 0:
        return r.permutation(int(x))
    return np.take(np.asarray(x), r.permutation(np.shape(x)[axis]), axis)


def shuffle(r: DealtGenerator, x: Any, axis: int = 0) -> None:
    if isinstance(x, np.ndarray):
        x[...] = _permutation(r, x, axis)
    else:
        for position, item in enumerate([x[each] for each in r.permutation(len(x)).tolist()]):
            x[position] = item


def _permuted(r: DealtGenerator, x: Any, *, axis: int | None = None, out: Any = None) -> Any:
    array = np.asarray(x)
    if axis is None:
        return _stored(_permutation(r, array.ravel()).reshape(array.shape), array.dtype, out)
    return _stored(np.apply_along_axis(lambda line: _permutation(r, line), axis, array), array.dtype, out)


def _multinomial(r: DealtGenerator, n: Any, pvals: Any, size: Any = None) -> Any:
    # numpy gives the last category whatever the others leave, where R would rescale the weights.
    if np.ndim(n) or np.ndim(pvals) != 1 or not math.isclose(np.sum(pvals), 1):
        raise NoCounterpart
    return r.multinomial(n, pvals, size)


METHODS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("random", "random_sample"), _standard("unif", 0, 1)),
    "rand": lambda r, *shape: r.draw("unif", shape or None, 0, 1),
    "randn": lambda r, *shape: r.draw("norm", shape or None, 0, 1),
    "standard_normal": _standard("norm", 0, 1),
    "standard_exponential": _standard("exp", 1),
    "standard_cauchy": _standard("cauchy", 0, 1),
    "standard_gamma": _standard_gamma,
    "standard_t": lambda r, df, size=None: r.draw("t", size, df),
    "uniform": lambda r, low=0, high=1, size=None: r.draw("unif", size, low, high),
    "normal": lambda r, loc=0, scale=1, size=None: r.draw("norm", size, loc, scale),
    "lognormal": lambda r, mean=0, sigma=1, size=None: r.draw("lnorm", size, mean, sigma),
    "logistic": lambda r, loc=0, scale=1, size=None: r.draw("logis", size, loc, scale),
    "exponential": lambda r, scale=1, size=None: r.draw("exp", size, scale),
    "gamma": lambda r, shape, scale=1, size=None: r.draw("gamma", size, shape, scale),
    "weibull": lambda r, a, size=None: r.draw("weibull", size, a, 1),
    "beta": lambda r, a, b, size=None: r.draw("beta", size, a, b),
    "chisquare": lambda r, df, size=None: r.draw("chisq", size, df),
    "noncentral_chisquare": lambda r, df, nonc, size=None: r.draw("nchisq", size, df, nonc),
    "f": lambda r, dfnum, dfden, size=None: r.draw("f", size, dfnum, dfden),
    "binomial": lambda r, n, p, size=None: r.draw("binom", size, n, p),
    "poisson": lambda r, lam=1, size=None: r.draw("pois", size, lam),
    "geometric": lambda r, p, size=None: r.draw("geom", size, p) + 1,  # numpy counts the success too
    "negative_binomial": lambda r, n, p, size=None: r.draw("nbinom", size, n, p),
    "hypergeometric": lambda r, ngood, nbad, nsample, size=None: r.draw("hyper", size, ngood, nbad, nsample),
    "multinomial": _multinomial,
    "multivariate_normal": lambda r, mean, cov, size=None, *_, **__: r.multivariate_normal(mean, cov, size),
    **dict.fromkeys(("integers", "randint"), integers),
    "choice": _choice,
    "permutation": _permutation,
    "permuted": _permuted,
    "shuffle": shuffle,
}
