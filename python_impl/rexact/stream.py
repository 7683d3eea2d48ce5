"""R's random stream: its state, its seeding and the default instance."""

import copy
from contextvars import ContextVar

import numpy as np
from numpy.typing import ArrayLike

from rexact.errors import NotPortedError, RexactError, check_choice
from rexact.kernels.arrays import Words
from rexact.keywords import checked_keywords

TWISTER, LECUYER = KINDS = ("Mersenne-Twister", "L'Ecuyer-CMRG")
SAMPLE_KINDS = ("Rejection", "Rounding")
MODULI = (4294967087, 4294944443)  # of the two halves of L'Ecuyer's generator

_BLOCK = 624
_CODES = {403: TWISTER, 407: LECUYER}  # the last digits of .Random.seed[1], with normals by inversion

# The k-th iterate of s -> 69069 s + 1 is power * s + offset. R discards the first 50.
_powers = np.cumprod(np.full(675, 69069, np.uint32), dtype=np.uint32)
_MULTIPLIERS = _powers[50:]
_OFFSETS = np.cumsum(_powers, dtype=np.uint32)[49:-1] + np.uint32(1)


def kinds_of(code: int) -> dict[str, str]:
    """The arguments of `Rng` that the first element of `.Random.seed` stands for."""
    if code % 10000 not in _CODES:
        raise NotPortedError(f"Only {' and '.join(KINDS)} are ported, with normals by inversion.")
    return {"kind": _CODES[code % 10000], "sample_kind": "Rejection" if code >= 10000 else "Rounding"}


class Rng:
    """A random stream of its own, for the `rng=` argument. The arguments are those of `set_seed`."""

    def __init__(
        self, seed: int | None = None, sample_kind: str = "Rejection", *, kind: str = TWISTER
    ) -> None:
        self._state = np.empty(0, np.uint32)  # laid out as kernels/generator.py says
        self._shadow: Words | None = None
        self.sample_kind, self.kind = sample_kind, kind
        self.set_seed(seed, sample_kind, kind=kind)

    @classmethod
    def from_random_seed(cls, random_seed: ArrayLike) -> "Rng":
        """The stream that goes on from R's `.Random.seed`."""
        code, *words = np.asarray(random_seed, np.int64).ravel().tolist() or [0]
        rng = cls(0, **kinds_of(code))
        if len(words) != len(rng.random_seed):
            raise RexactError(
                f"A state of {rng.kind} has {len(rng.random_seed) + 1} numbers, not {len(words) + 1}."
            )
        rng._state[-len(words) :] = np.array(words).astype(np.uint32)
        return rng

    def set_seed(self, seed: int | None, sample_kind: str | None = None, *, kind: str | None = None) -> None:
        """As `rexact.set_seed`, for this stream."""
        if seed is None:
            seed = int(np.random.SeedSequence().generate_state(1)[0] >> 1)
        if isinstance(seed, str) or not abs(seed) < 2**31:
            raise RexactError(f"The seed must be a number that fits R's integers, not {seed!r}.")
        if sample_kind is not None:
            check_choice("sample_kind", sample_kind, SAMPLE_KINDS)
        if kind is not None:
            check_choice("kind", kind, KINDS)
        self.sample_kind, self.kind = sample_kind or self.sample_kind, kind or self.kind
        words = _MULTIPLIERS * np.uint32(int(seed) % 2**32) + _OFFSETS
        if self.kind == LECUYER:
            words = np.concatenate((words[:1], words[words < MODULI[1]][:6]))
        words[0] = _BLOCK
        self._state, self._shadow = words, None

    def seeded(self, seed: int | None) -> "Rng":
        """A new stream of the same kinds: what `set.seed(seed)` would make of this one."""
        other = copy.copy(self)
        other.set_seed(seed)
        return other

    def copy(self) -> "Rng":
        """A stream that will make the same draws."""
        other = copy.copy(self)
        other._state, other._shadow = self._state.copy(), None
        return other

    @property
    def random_seed(self) -> Words:
        """A copy of the state: R's `.Random.seed` without its first element, unsigned."""
        return self._state[int(self.kind == LECUYER) :].copy()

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

# Inside a parallel task, the stream of that task takes the default's place.
current_rng = ContextVar("current_rng", default=default_rng)


@checked_keywords(normal_kind="Inversion")
def set_seed(seed: int | None, sample_kind: str | None = None, *, kind: str | None = None) -> None:
    """R's `set.seed`, for the stream that every function uses unless it is given `rng=`.

    Parameters
    ----------
    seed : int or None
        None starts at random.
    sample_kind : {"Rejection", "Rounding"}, optional
        The sampler, which stays until it is changed. "Rounding" is that of R before 3.6.
    kind : {"Mersenne-Twister", "L'Ecuyer-CMRG"}, optional
        The generator, which stays until it is changed. The second has streams for parallel work.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> R.runif(2).round(7).tolist()
    [0.2655087, 0.3721239]
    """
    current_rng.get().set_seed(seed, sample_kind, kind=kind)


def stream_of(rng: Rng | None) -> Rng:
    if rng is None:
        return current_rng.get()
    if not isinstance(rng, Rng):
        raise RexactError(f"rng must be a rexact.Rng, not {type(rng).__name__}.")
    return rng
