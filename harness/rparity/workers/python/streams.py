"""Python's random streams. rparity touches rexact only here and in draws/variates.py."""

import functools
import math
import random
import re
import sys
import sysconfig
import zlib
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from rparity.values.model import Data
from rparity.workers.seeds import SeedSwap

try:
    import rexact.stream
except ImportError:  # a port's own environment need not have it
    HAS_REXACT = False
else:
    HAS_REXACT = True

_LIBRARIES = (sysconfig.get_path("stdlib"), *(rexact.__path__ if HAS_REXACT else ()))

Rewind = Callable[[], None]


def is_library(path: str) -> bool:
    return path.startswith(_LIBRARIES) or not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)


def preload_rexact(script: str) -> None:
    """rexact imports each part on first use, which every fork would do again."""
    for name in set(re.findall(r"\.(\w+)\(", script)) & set(dir(rexact)):
        getattr(rexact, name)


class Streams:
    def __init__(self, swap: SeedSwap, sample_kind: str, over_seeds: bool) -> None:
        if HAS_REXACT:
            rexact.stream.default_rng.set_seed(None, sample_kind)
        self._untouched = _rexact_state()
        self._last = self._untouched.tobytes()
        self._loaded = _rexact_modules()
        if over_seeds:
            np.random.seed()  # forks would otherwise share one unseeded stream
            for module in (np.random, random):
                vars(module)["seed"] = _swapping(module.seed, swap)
        if over_seeds and HAS_REXACT:
            swapping = _swapping(rexact.stream.set_seed, swap)
            vars(rexact)["set_seed"] = vars(rexact.stream)["set_seed"] = swapping

    def state(self) -> Data | None:
        """The state of rexact's default stream, once the port has used it."""
        state = _rexact_state()
        return None if np.array_equal(state, self._untouched) else state

    def moved_state(self) -> Data | None:
        """The same, if it has changed since this was last asked."""
        state = _rexact_state()
        has_moved, self._last = state.tobytes() != self._last, state.tobytes()
        return state if has_moved else None

    def uses_rexact(self) -> bool:
        return self.state() is not None or _rexact_modules() != self._loaded


def _rexact_state() -> Data:
    return rexact.stream.default_rng.random_seed if HAS_REXACT else np.empty(0)


def current_stream() -> Rewind:
    """Gives a function that puts rexact's generator back to where it is now."""
    return rewinding_to(_rexact_state())


def rewinding_to(state: Data) -> Rewind:
    def rewind() -> None:
        if HAS_REXACT and len(state) == len(_rexact_state()):
            rexact.stream.default_rng.for_drawing()[:] = state

    return rewind


def _rexact_modules() -> set[str]:
    return {name for name in sys.modules if name.startswith("rexact.")}


def _swapping(set_seed: Callable[..., None], swap: SeedSwap) -> Callable[..., None]:
    @functools.wraps(set_seed)
    def swapped(seed: Any = None, *arguments: Any, **options: Any) -> None:
        seed = options.pop("a", seed)  # the name that random.seed gives it
        if seed is not None and not is_library(sys._getframe(1).f_code.co_filename):
            # R truncates a fraction. numpy also takes arrays, and random takes text.
            whole = math.trunc(float(seed)) if isinstance(seed, Real) else zlib.crc32(repr(seed).encode())
            seed = seed if (replacement := swap(whole)) == whole else replacement
        set_seed(seed, *arguments, **options)

    return swapped


def seed_all(seed: int, sample_kind: str) -> None:
    if HAS_REXACT:
        rexact.stream.set_seed(seed, sample_kind=sample_kind)
    np.random.seed(seed)
    random.seed(seed)
