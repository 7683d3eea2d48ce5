"""R's random variates."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean

import numpy as np

import rexact as R
from benchmarks.live_r import r_closure
from benchmarks.timing import Row, one_thread, warm_seconds_of

_MILLION = 1_000_000
_LOOP = 20_000

_CASES: tuple[tuple[str, tuple[float, ...]], ...] = (
    ("runif", (0, 1)),
    ("rnorm", (0, 1)),
    ("rexp", (1,)),
    ("rgamma", (0.5,)),
    ("rgamma", (5,)),
    ("rchisq", (4,)),
    ("rt", (5,)),
    ("rf", (4, 10)),
    ("rbeta", (2, 5)),
    ("rbeta", (0.5, 0.5)),
    ("rbinom", (1, 0.3)),
    ("rbinom", (20, 0.3)),
    ("rbinom", (1000, 0.3)),
    ("rpois", (3,)),
    ("rpois", (100,)),
    ("rgeom", (0.2,)),
    ("rnbinom", (3, 0.4)),
    ("rhyper", (10, 7, 8)),
    ("rhyper", (500, 700, 300)),
    ("rlnorm", (0, 1)),
    ("rweibull", (2,)),
    ("rlogis", (0, 1)),
    ("rcauchy", ()),
)
# With numpy's name for each.
_SINGLE: tuple[tuple[str, tuple[float, ...], str], ...] = (
    ("runif", (0, 1), "uniform"),
    ("rnorm", (0, 1), "normal"),
    ("rexp", (1,), "exponential"),
    ("rgamma", (5,), "gamma"),
    ("rbinom", (20, 0.3), "binomial"),
    ("rpois", (3,), "poisson"),
)


def _call(name: str, n: int, parameters: tuple[float, ...]) -> str:
    return f"{name}({', '.join(map(str, (n, *parameters)))})"


def _in_a_loop(draw: Callable[[], object]) -> None:
    for _ in range(_LOOP):
        draw()


def million() -> Iterator[Row]:
    """A million draws in one call."""
    rows = []
    calls = {
        _call(name, _MILLION, given): partial(getattr(R, name), _MILLION, *given) for name, given in _CASES
    }
    calls[f"rmultinom({_MILLION}, 10, 1:3)"] = partial(R.rmultinom, _MILLION, 10, [1, 2, 3])
    with one_thread():
        for code, call in calls.items():
            rows.append(Row(code, warm_seconds_of(call), "R", warm_seconds_of(r_closure(code)), 1))
    yield from rows
    ours, theirs = (
        geometric_mean(times)
        for times in zip(*((row.seconds, row.rival_seconds) for row in rows), strict=True)
    )
    yield Row("geometric mean", ours, "R", theirs, 2)


def single() -> Iterator[Row]:
    """20,000 single draws in a loop."""
    generator = np.random.default_rng(1)
    with one_thread():
        for name, given, numpys in _SINGLE:
            code = _call(name, 1, given)
            ours = warm_seconds_of(partial(_in_a_loop, partial(getattr(R, name), 1, *given)))
            yield Row(code, ours, "R's loop", warm_seconds_of(r_closure(f"for (i in 1:{_LOOP}) {code}")))
            in_numpy = partial(_in_a_loop, partial(getattr(generator, numpys), *given))
            yield Row(code, ours, "numpy's loop", warm_seconds_of(in_numpy))
