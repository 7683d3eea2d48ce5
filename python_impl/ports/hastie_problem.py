"""Example 10.2 of The Elements of Statistical Learning, for the AdaBoost ports."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import rexact as R


class Problem(NamedTuple):
    x_train: NDArray[np.float64]
    y_train: NDArray[np.int64]
    x_test: NDArray[np.float64]
    y_test: NDArray[np.int64]


def hastie_problem(rows: int, train_size: int) -> Problem:
    """Ten standard normals a row. The class says whether their squares sum to more than 9.34."""
    x = R.rnorm(rows * 10).reshape(rows, 10)
    y = np.where((x**2).sum(axis=1) > 9.34, 1, -1)
    train = R.sample(rows, size=train_size)
    return Problem(x[train], y[train], np.delete(x, train, axis=0), np.delete(y, train))
