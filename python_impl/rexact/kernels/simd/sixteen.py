"""Vectors of sixteen lanes, for long runs: several registers in flight hide each one's latency."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rexact.kernels.simd.memory import below_counter, loader, mask_loader
from rexact.kernels.simd.values import Lanes, operation

LANES = 16
Masks = NDArray[np.uint16]

load = loader(LANES)
load_mask = mask_loader(LANES)
count_below = below_counter(LANES)
spread: Callable[[float], Lanes] = operation(lambda _, values: values, width=LANES)
