"""Puts R's draws behind Python's generators. The real ones stay underneath, for draws that R lacks."""

import functools
import random
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from rparity.workers.python.draws import of_numpy, of_random, of_scipy
from rparity.workers.python.draws.callers import Callers
from rparity.workers.python.draws.dealer import Dealer, NoCounterpart
from rparity.workers.python.draws.source import DealtGenerator
from rparity.workers.python.draws.variates import InvalidParameters

Method = Callable[..., Any]

_IN_PLACE = ("shuffle", "permuted")
_NOT_DRAWS = ("seed", "spawn", "get_state", "set_state", "getstate", "setstate")


class _LikeItsBase(type):
    """numpy's own generators, such as an unpickled one, must still pass for instances."""

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, cls.__mro__[-2])


class StandIns:
    def __init__(self, dealer: Dealer, callers: Callers) -> None:
        self._dealer = dealer
        self._callers = callers

    def replacements(self) -> Iterator[tuple[Any, str, Any]]:
        """Each owner, name and value to set, one by one."""
        yield from self._of_numpy()
        # After numpy's, since scipy keeps the global generator that it finds.
        yield from self._of_scipy()
        for name, method in self._methods(random.Random, of_random.METHODS).items():
            yield random.Random, name, method
            if hasattr(random, name):
                yield random, name, getattr(random.seed.__self__, name)  # type: ignore[attr-defined]

    def _of_numpy(self) -> Iterator[tuple[Any, str, Any]]:
        generator, legacy = (
            _LikeItsBase(base.__name__, (base,), self._methods(base, of_numpy.METHODS))
            for base in (np.random.Generator, np.random.RandomState)
        )
        shared, default_rng = legacy(), np.random.default_rng

        def seeded(seed: Any = None) -> Any:
            made = default_rng(seed)
            return made if type(made) is generator else generator(made.bit_generator)

        yield np.random, "Generator", generator
        yield np.random, "RandomState", legacy
        yield np.random, "default_rng", seeded
        yield np.random.mtrand, "_rand", shared
        for name in np.random.mtrand.__all__:
            if hasattr(shared, name):
                yield np.random, name, getattr(shared, name)

    def _of_scipy(self) -> Iterator[tuple[Any, str, Any]]:
        """Others go on to numpy's generators. These would do so with their scale left out."""
        import scipy.stats

        for name, in_r in of_scipy.METHODS.items():
            family = type(getattr(scipy.stats, name))
            yield family, "rvs", self._stand_in(family.rvs, in_r)

    def _methods(self, base: type, in_r: Mapping[str, Method]) -> dict[str, Method]:
        return {
            name: self._stand_in(own, in_r.get(name))
            for name in dir(base)
            if not name.startswith("_") and name not in _NOT_DRAWS and callable(own := getattr(base, name))
        }

    def _stand_in(self, own: Method, in_r: Method | None) -> Method:
        checked: set[str] = set()

        @functools.wraps(own)
        def stand_in(generator: Any, /, *arguments: Any, **options: Any) -> Any:
            caller = self._callers.find()
            if caller and in_r and not caller.library:
                # A call that its library refuses must not pass here. One that shuffles cannot be tried first.
                if caller.location not in checked and own.__name__ not in _IN_PLACE:
                    own(generator, *arguments, **options)
                    checked.add(caller.location)
                try:
                    return in_r(DealtGenerator(self._dealer, caller), *arguments, **options)
                except NoCounterpart:
                    pass
                except InvalidParameters:
                    own(generator, *arguments, **options)  # the port should get its library's own error
                    raise
            if caller:
                self._dealer.served.left_alone[f"{caller.library or own.__name__} at {caller.location}"] = (
                    None
                )
            return own(generator, *arguments, **options)

        return stand_in
