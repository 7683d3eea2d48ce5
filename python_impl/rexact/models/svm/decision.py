"""A fit's decision function, on plain arrays."""

from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.simd.sixteen import LANES
from rexact.kernels.svm.decisions import Expansion, decide
from rexact.kernels.svm.functions import KernelFunction
from rexact.parallel import run_all

# Multiplications in one job: a few milliseconds, enough to be worth a thread.
_WORK_PER_JOB = 2**26


def kernel_matrix(x: Doubles) -> Doubles:
    """The one type of array that the kernels are compiled for."""
    x = np.ascontiguousarray(x, np.float64)
    return x if x.flags.writeable else x.copy()


class DecisionFunction(NamedTuple):
    kernel: KernelFunction
    vectors: Doubles
    index: Ints  # type: ignore[assignment]  # R's name hides tuple.index
    coefs: Doubles
    n_sv: Ints
    rho: Doubles

    def decision_values(self, x: Doubles) -> Doubles:
        """A column for each pair of classes: (0, 1), (0, 2), ..., (1, 2), ... Positive means the first."""
        features = self.vectors.shape[1]
        x = kernel_matrix(x)
        if x.ndim != 2 or x.shape[1] != features:
            raise RexactError(f"The model needs a matrix of {features} columns, not of shape {x.shape}.")
        model = Expansion(self.vectors, self.coefs, self.n_sv, self.rho)
        decisions = np.empty((len(x), len(self.rho)))
        size = LANES * (1 + _WORK_PER_JOB // (LANES * (len(self.vectors) + 1) * (features + 16)))

        def fill(start: int) -> None:
            decide(self.kernel, model, x[start : start + size], decisions[start : start + size])

        run_all(fill, range(0, len(x), size))
        return decisions
