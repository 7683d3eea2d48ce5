"""The `rvs` of the distributions of scipy.stats that R has."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.workers.python.draws.of_numpy import integers
from rparity.workers.python.draws.source import DealtGenerator

Method = Callable[..., Any]


def _located(law: str) -> Method:
    return lambda r, loc=0, scale=1, size=None, random_state=None: r.draw(law, size, loc, scale)


def _shifted(law: str, *shapes: str, has_scale: bool = False) -> Method:
    """For a law that scipy moves by `loc`. R's own takes the scale, or else is multiplied by it."""

    def rvs(r: DealtGenerator, *arguments: Any, **options: Any) -> Any:
        given = dict(zip((*shapes, "loc", "scale", "size"), arguments, strict=False)) | options
        parameters = [given[shape] for shape in shapes]
        loc, scale = given.get("loc", 0), given.get("scale", 1)
        size = _size(given.get("size"), loc, scale, *parameters)
        if has_scale:
            return loc + r.draw(law, size, *parameters, scale)
        return loc + r.draw(law, size, *parameters) * np.asarray(scale)

    return rvs


def _moved(r: DealtGenerator, law: str, size: Any, loc: Any, *parameters: Any) -> Any:
    return loc + r.draw(law, _size(size, loc, *parameters), *parameters)


def _size(size: Any, *parameters: Any) -> Any:
    return (np.broadcast(*parameters).shape or None) if size is None else size


METHODS: dict[str, Method] = {
    "norm": _located("norm"),
    "logistic": _located("logis"),
    "cauchy": _located("cauchy"),
    "uniform": lambda r, loc=0, scale=1, size=None, random_state=None: r.draw(
        "unif", size, loc, np.add(loc, scale)
    ),
    "lognorm": lambda r, s, loc=0, scale=1, size=None, random_state=None: _moved(
        r, "lnorm", size, loc, np.log(scale), s
    ),
    "expon": _shifted("exp", has_scale=True),
    "gamma": _shifted("gamma", "a", has_scale=True),
    "weibull_min": _shifted("weibull", "c", has_scale=True),
    "beta": _shifted("beta", "a", "b"),
    "chi2": _shifted("chisq", "df"),
    "ncx2": _shifted("nchisq", "df", "nc"),
    "t": _shifted("t", "df"),
    "f": _shifted("f", "dfn", "dfd"),
    "bernoulli": lambda r, p, loc=0, size=None, random_state=None: _moved(r, "binom", size, loc, 1, p),
    "binom": lambda r, n, p, loc=0, size=None, random_state=None: _moved(r, "binom", size, loc, n, p),
    "poisson": lambda r, mu, loc=0, size=None, random_state=None: _moved(r, "pois", size, loc, mu),
    "geom": lambda r, p, loc=0, size=None, random_state=None: _moved(r, "geom", size, loc, p) + 1,
    "nbinom": lambda r, n, p, loc=0, size=None, random_state=None: _moved(r, "nbinom", size, loc, n, p),
    "hypergeom": lambda r, M, n, N, loc=0, size=None, random_state=None: _moved(
        r, "hyper", size, loc, n, np.subtract(M, n), N
    ),
    "randint": lambda r, low, high, loc=0, size=None, random_state=None: loc + integers(r, low, high, size),
}
