"""R's random stream: its state, its seeding and the default instance."""

import numpy as np

from rexact.errors import RexactError, check_choice
from rexact.kernels.arrays import Words

SAMPLE_KINDS = ("Rejection", "Rounding")

# The k-th iterate of s -> 69069 s + 1 is power * s + offset. R keeps iterates 52 to 675.
_powers = np.cumprod(np.full(675, 69069, np.uint32), dtype=np.uint32)
_MULTIPLIERS = _powers[51:]
_OFFSETS = np.cumsum(_powers, dtype=np.uint32)[50:-1] + np.uint32(1)


class Rng:
    """A random stream of its own, for the `rng=` argument. Without a seed it starts at random, as R does."""

    def __init__(self, seed: int | None = None, sample_kind: str = "Rejection") -> None:
        self._state = np.empty(625, np.uint32)
        self._shadow: Words | None = None
        self.sample_kind = sample_kind
        self.set_seed(seed, sample_kind)

    def set_seed(self, seed: int | None, sample_kind: str | None = None) -> None:
        if seed is None:
            seed = int(np.random.default_rng().integers(2**31))
        if isinstance(seed, str) or not abs(seed) < 2**31:
            raise RexactError(f"The seed must be a number that fits R's integers, not {seed!r}.")
        if sample_kind is not None:
            check_choice("sample_kind", sample_kind, SAMPLE_KINDS)
            self.sample_kind = sample_kind
        state = self.for_drawing()
        state[0] = 624
        state[1:] = _MULTIPLIERS * np.uint32(int(seed) % 2**32) + _OFFSETS

    @property
    def random_seed(self) -> Words:
        """A copy of the state: R's `.Random.seed` without its first element, unsigned."""
        return self._state.copy()

    def for_drawing(self) -> Words:
        """The live state, for a kernel to advance."""
        self._shadow = None
        return self._state

    def for_hidden_draws(self) -> Words:
        """The state for draws that R never writes back to `.Random.seed`, such as a forest's tied votes.

        They follow on from each other until the next ordinary draw discards them.
        """
        if self._shadow is None:
            self._shadow = self._state.copy()
        return self._shadow


default_rng = Rng()


def set_seed(seed: int | None, sample_kind: str | None = None) -> None:
    """R's `set.seed`. The sampler stays until it is changed; "Rounding" is that of R before 3.6."""
    default_rng.set_seed(seed, sample_kind)


def stream_of(rng: Rng | None) -> Rng:
    if rng is not None and not isinstance(rng, Rng):
        raise RexactError(f"rng must be a rexact.Rng, not {type(rng).__name__}.")
    return default_rng if rng is None else rng
