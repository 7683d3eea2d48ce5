"""R's draws in the shapes that Python's generators give."""

import itertools
import math
import operator
from typing import Any

import numpy as np

from rparity.workers.python.draws.callers import DrawCaller
from rparity.workers.python.draws.dealer import Dealer
from rparity.workers.python.draws.variates import DrawRequest, InvalidParameters, vector

_COUNTS = ("binom", "pois", "geom", "nbinom", "hyper")


class DealtGenerator:
    """Takes the place of a generator, for one call."""

    def __init__(self, dealer: Dealer, caller: DrawCaller) -> None:
        self._dealer = dealer
        self._caller = caller
        self._by_column = dealer.replay.fills_by_column(caller.location)

    def draw(self, law: str, size: Any, *parameters: Any) -> Any:
        """Parameters broadcast, and no size means one draw for each, as in numpy."""
        arrays = [np.asarray(each, float) for each in parameters]
        if size is None and any(each.ndim for each in arrays):
            size = np.broadcast_shapes(*(each.shape for each in arrays))
        order: Any = "F" if self._by_column else "C"
        vectors = (
            np.broadcast_to(each, size).ravel(order) if each.ndim else each.reshape(1) for each in arrays
        )
        return self._shaped(law, size, tuple(vectors))

    def positions(self, population: int, size: Any, replace: bool = True, weights: Any = None) -> Any:
        law = "index" if replace or math.prod(shape_of(size)) == 1 else "sample"
        return self._shaped(law, size, (vector(population), *([] if weights is None else [vector(weights)])))

    def permutation(self, length: int) -> Any:
        request = DrawRequest(
            "index" if length == 1 else "sample", length, (vector(length),), may_be_cut=True
        )
        return self._dealer.deal(request, self._caller)

    def multinomial(self, trials: int, weights: Any, size: Any) -> Any:
        request = DrawRequest("multinom", math.prod(shape_of(size)), (vector(trials), vector(weights)))
        return self._dealer.deal(request, self._caller).reshape(*shape_of(size), len(weights))

    def multivariate_normal(self, mean: Any, covariance: Any, size: Any) -> Any:
        request = DrawRequest("mvnorm", math.prod(shape_of(size)), (vector(mean), vector(covariance)))
        return self._dealer.deal(request, self._caller).reshape(*shape_of(size), len(mean))

    def _shaped(self, law: str, size: Any, parameters: tuple[Any, ...]) -> Any:
        shape = shape_of(size)
        sides = [side for side in (shape if self._by_column else shape[::-1]) if side > 1]
        spans = tuple(itertools.accumulate(sides, operator.mul)) if len(sides) > 1 else ()
        drawn = self._dealer.deal(DrawRequest(law, math.prod(shape), parameters, spans), self._caller)
        if law in _COUNTS:
            if np.isnan(drawn).any():
                raise InvalidParameters("A count cannot be drawn where a parameter is missing.")
            drawn = drawn.astype(np.int64)
        return drawn.item() if size is None else drawn.reshape(shape, order="F" if self._by_column else "C")


def shape_of(size: Any) -> tuple[int, ...]:
    return () if size is None else (size,) if type(size) is int else np.broadcast_shapes(size)
