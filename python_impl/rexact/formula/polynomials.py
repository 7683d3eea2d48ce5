"""Orthogonal polynomials: R's `poly` and the contrasts of ordered factors."""

import functools
from typing import NamedTuple

import numpy as np

from rexact import arithmetic
from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles
from rexact.kernels.linear.qr import multiply_by_q
from rexact.qr import decomposed


class Recurrence(NamedTuple):
    """The `coefs` of R's `poly`, which give the same polynomials at new points."""

    alpha: Doubles
    norm2: Doubles


def _orthogonal_powers(x: Doubles, degree: int) -> Doubles:
    """Rounded step for step as in R.

    Contrasts that are equal in theory then differ in R's last bits, and a tree can split on that.
    """
    powers = np.array([arithmetic.power(x, k) for k in range(degree + 1)])
    _, diagonal, rank = decomposed(powers, degree + 1, in_order=True)
    if rank <= degree or not np.isfinite(diagonal).all():
        raise RexactError(f"Orthogonal polynomials of degree {degree} cannot be computed accurately here.")
    basis = np.zeros_like(powers)
    np.fill_diagonal(basis, diagonal)
    multiply_by_q(powers, basis)
    return basis.T


def _column_sums(matrix: Doubles) -> Doubles:
    return np.array([arithmetic.sum(column) for column in matrix.T])


def fit_polynomials(x: Doubles, degree: int) -> tuple[Doubles, Recurrence]:
    if not np.isfinite(x).all():
        raise RexactError("poly() does not allow missing or infinite values.")
    if degree >= len(np.unique(x)):
        raise RexactError(f"The degree of poly(), {degree}, must be less than the number of distinct values.")
    centre = arithmetic.mean(x)
    centred = x - centre
    basis = _orthogonal_powers(centred, degree)
    norm2 = _column_sums(basis**2)
    alpha = _column_sums(centred[:, None] * basis**2) / norm2 + centre
    return (basis / np.sqrt(norm2))[:, 1:], Recurrence(alpha[:degree], norm2)


def polynomials_at(x: Doubles, recurrence: Recurrence) -> Doubles:
    alpha, norm2 = recurrence
    columns = [np.ones(len(x)), x - alpha[0]]
    for k in range(1, len(alpha)):
        columns.append((x - alpha[k]) * columns[k] - norm2[k] / norm2[k - 1] * columns[k - 1])
    return np.column_stack(columns[1:]) / np.sqrt(norm2[1:])


@functools.cache
def polynomial_contrasts(levels: int) -> Doubles:
    """R's `contr.poly`."""
    return fit_polynomials(np.arange(1.0, levels + 1), levels - 1)[0]
