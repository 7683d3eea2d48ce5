"""What R keeps of each tree's sample on request: the in-bag counts and the proximities."""

import numpy as np

from rexact.kernels.arrays import Doubles
from rexact.kernels.forest.growth import Growth


class Samples:
    """Each row's count in the sample of each tree and, where that is 0, its leaf."""

    def __init__(self, size: int, ntree: int) -> None:
        self.inbag = np.zeros((size, ntree), np.int32, order="F")
        self._leaves = np.zeros((size, ntree), np.uint32, order="F")

    def record(self, number: int, growth: Growth) -> None:
        """Note the tree that was grown last."""
        self.inbag[:, number] = np.bincount(growth.bag.drawn, minlength=len(self.inbag))
        self._leaves[:, number] = growth.descent.leaves

    def proximity(self) -> Doubles:
        """Of the trees that left out both of two rows, the share in which they reach the same leaf."""
        is_out = self.inbag == 0
        together = np.zeros((len(is_out), len(is_out)))
        for left_out, leaves in zip(is_out.T, self._leaves.T, strict=True):
            rows = np.flatnonzero(left_out)
            first, second = np.nonzero(leaves[rows, None] == leaves[rows])
            together[rows[first], rows[second]] += 1
        counts = is_out.astype(np.float32)
        together /= np.maximum(counts @ counts.T, 1)
        np.fill_diagonal(together, 1)
        return together
