"""Vectors of eight lanes, for short runs such as the cuts of a tree's node."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from rexact.kernels.simd.memory import loader
from rexact.kernels.simd.values import Lanes, Vector, operation

LANES = 8


def _lane_numbers(_: Any) -> Any:
    kind = Vector(types.int64, LANES)
    return kind(), lambda context, *_: context.get_value_type(kind)(list(range(LANES)))


load = loader(LANES)
spread: Callable[[float], Lanes] = operation(lambda _, values: values, width=LANES)
lane_numbers: Callable[[], Lanes] = intrinsic(_lane_numbers)
