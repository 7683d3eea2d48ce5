"""The QR decomposition behind least squares, discriminant analysis and orthogonal polynomials."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Flags
from rexact.kernels.linear import least_squares, qr, tall

_PANEL = 16
_LEAST_ROWS_PER_COLUMN = 8
_WIDEST_CONDENSED = 400  # a wider block would not stay in the CPU's cache
_UNSCALED = np.empty(0)


class Decomposition(NamedTuple):
    system: Doubles
    """Triangulated: see `kernels.linear.qr`."""
    diagonal: Doubles
    """0 for an aliased column."""
    rank: int

    @property
    def kept(self) -> Flags:
        return self.diagonal.astype(bool)

    def inverse(self) -> Doubles:
        """Of the triangle of the columns that are not aliased."""
        kept = self.kept
        above = np.triu(self.system[: len(kept)][kept, : self.rank].T, 1)
        return np.asarray(np.linalg.inv(above + np.diag(self.diagonal[kept])), np.float64)


def condensed(system: Doubles, scales: Doubles | None = None) -> Doubles:
    """A fresh one with the triangle that this has once its rows are scaled, and shorter if this is tall."""
    width, rows = system.shape
    if rows >= _LEAST_ROWS_PER_COLUMN * width and width <= _WIDEST_CONDENSED:
        out = np.empty((width, 2 * width))
        if tall.condense(system, _UNSCALED if scales is None else scales, out):
            return out
    return system.copy() if scales is None else system * scales


def decomposed(
    system: Doubles, width: int, tolerance: float = least_squares.TOLERANCE, in_order: bool = False
) -> Decomposition:
    """Triangulates in place the first `width` columns. Any further ones are reflected with them."""
    diagonal, rank = np.empty(width), 0
    for start in range(0, width, _PANEL):
        rank = qr.triangulate(system, diagonal, start, min(start + _PANEL, width), rank, tolerance, in_order)
    return Decomposition(system, diagonal, rank)


def solved(
    system: Doubles, root_weights: Doubles | None, tolerance: float = least_squares.TOLERANCE
) -> tuple[Doubles, Decomposition]:
    """Least squares for a system whose last row is the response. Aliased columns get NaN."""
    reduced, diagonal, rank = decomposed(condensed(system, root_weights), len(system) - 1, tolerance)
    coefficients = np.empty(len(diagonal))
    least_squares.solve(reduced, diagonal, rank, coefficients)
    return coefficients, Decomposition(reduced[:-1, :rank].copy(), diagonal, rank)
