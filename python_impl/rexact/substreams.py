"""The streams of L'Ecuyer's generator: stretches of its cycle so far apart that they never meet."""

import functools
from typing import Any

import numpy as np

from rexact.errors import RexactError
from rexact.stream import LECUYER, MODULI, Rng, stream_of

# What one step does to each half of the state.
_STEPS = ([[0, 1, 0], [0, 0, 1], [-810728, 1403580, 0]], [[0, 1, 0], [0, 0, 1], [-1370589, 0, 527612]])


def next_rng_stream(rng: Rng | None = None) -> Rng:
    """`parallel::nextRNGStream`: a new stream, 2^127 draws further on.

    Parameters
    ----------
    rng : Rng, optional
        A stream of the kind "L'Ecuyer-CMRG", in place of the default one. It does not move.

    Returns
    -------
    Rng

    Examples
    --------
    >>> import rexact as R
    >>> second = R.next_rng_stream(R.Rng(1, kind="L'Ecuyer-CMRG"))
    >>> R.runif(2, rng=second).round(4).tolist()
    [0.3137, 0.928]
    """
    return _jumped(stream_of(rng), 127)


def next_rng_sub_stream(rng: Rng | None = None) -> Rng:
    """`parallel::nextRNGSubStream`: a new stream, 2^76 draws further on.

    Parameters
    ----------
    rng : Rng, optional
        A stream of the kind "L'Ecuyer-CMRG", in place of the default one. It does not move.

    Returns
    -------
    Rng

    Examples
    --------
    >>> import rexact as R
    >>> second = R.next_rng_sub_stream(R.Rng(1, kind="L'Ecuyer-CMRG"))
    >>> R.runif(2, rng=second).round(4).tolist()
    [0.9158, 0.1485]
    """
    return _jumped(stream_of(rng), 76)


def successive_streams(first: Rng, count: int) -> list[Rng]:
    """A copy of `first`, and each next stream after it."""
    streams = [first.copy()]
    for _ in range(count - 1):
        streams.append(next_rng_stream(streams[-1]))
    return streams[:count]


def _jumped(rng: Rng, doublings: int) -> Rng:
    if rng.kind != LECUYER:
        raise RexactError(f'Only {LECUYER} has streams: seed with kind="{LECUYER}".')
    other = rng.copy()
    words = other.for_drawing()
    halves = words[1:4].tolist(), words[4:].tolist()
    words[1:] = [
        (a * x + b * y + c * z) % modulus
        for matrix, (x, y, z), modulus in zip(_jumps(doublings), halves, MODULI, strict=True)
        for a, b, c in matrix
    ]
    return other


@functools.cache
def _jumps(doublings: int) -> list[Any]:
    matrices = [np.array(step, object) for step in _STEPS]  # Python's integers do not overflow
    for _ in range(doublings):
        matrices = [matrix @ matrix % modulus for matrix, modulus in zip(matrices, MODULI, strict=True)]
    return [matrix.tolist() for matrix in matrices]
