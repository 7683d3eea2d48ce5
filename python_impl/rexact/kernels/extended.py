"""The `long double` in which R accumulates, as a numba type: 80 bits on x86-64.

Other CPUs get what R has there: 128 bits on ARM Linux, and a plain double on Apple silicon.
"""

import platform
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic, models, register_model


def _llvm_name() -> str:
    if platform.machine().lower() in ("x86_64", "amd64"):
        return "x86_fp80"
    if np.finfo(np.longdouble).nmant == 112:
        binding.load_library_permanently("libgcc_s.so.1")  # 128-bit arithmetic is done in software
        return "fp128"
    return "double"


_LLVM_NAME = _llvm_name()


class _LlvmLongDouble(ir.Type):  # type: ignore[misc]
    def _to_string(self) -> str:
        return _LLVM_NAME

    def __eq__(self, other: object) -> bool:
        return str(other) == _LLVM_NAME

    def __hash__(self) -> int:
        return hash(_LLVM_NAME)


class _LongDouble(types.Type):  # type: ignore[misc]
    pass


_LONG_DOUBLE = _LongDouble("long_double")
_LLVM_TYPE = ir.DoubleType() if _LLVM_NAME == "double" else _LlvmLongDouble()
register_model(_LongDouble)(lambda manager, kind: models.PrimitiveModel(manager, kind, _LLVM_TYPE))


def _conversion(instruction: str, source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if _LLVM_NAME == "double":
            return arguments[0]
        return getattr(builder, instruction)(arguments[0], context.get_value_type(target))

    return intrinsic(lambda context, value: (target(source), generate))


def _operation(instruction: str) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)

    return intrinsic(lambda context, left, right: (_LONG_DOUBLE(_LONG_DOUBLE, _LONG_DOUBLE), generate))


widen = _conversion("fpext", types.float64, _LONG_DOUBLE)
narrow = _conversion("fptrunc", _LONG_DOUBLE, types.float64)
add = _operation("fadd")
subtract = _operation("fsub")
multiply = _operation("fmul")
divide = _operation("fdiv")
