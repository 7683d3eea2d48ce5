"""Sixteen doubles as one value, for compiled code.

LLVM will not vectorise a search for the position of a maximum, nor a loop with a rare library call. These
types say it outright, and LLVM maps them to whatever registers the processor has. Each lane is rounded as a
plain double would be, so results do not depend on the processor.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from rexact.kernels.arrays import Doubles, Singles

LANES = 16
Masks = NDArray[np.uint16]


class Mask(Protocol):
    """One truth value for each lane."""


class Lanes(Protocol):
    """A number on either side of an operator stands for that number in every lane."""

    def __add__(self, other: "Lanes | float") -> "Lanes": ...
    def __sub__(self, other: "Lanes | float") -> "Lanes": ...
    def __mul__(self, other: "Lanes | float") -> "Lanes": ...
    def __truediv__(self, other: "Lanes | float") -> "Lanes": ...
    def __lt__(self, other: "Lanes | float") -> Mask: ...
    def __gt__(self, other: "Lanes | float") -> Mask: ...
    def __ge__(self, other: "Lanes | float") -> Mask: ...


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_lanes, _mask = _VectorType("Lanes"), _VectorType("Mask")
_DOUBLES, _SINGLES = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(ir.FloatType(), LANES)
_BITS, _WORDS = ir.VectorType(ir.IntType(1), LANES), ir.VectorType(ir.IntType(64), LANES)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _DOUBLES if kind == _lanes else _BITS)


def _spread(builder: Any, value: Any) -> Any:
    if value.type != ir.DoubleType():
        return value
    first = builder.insert_element(_DOUBLES(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """`emit` gets the builder and the operands, with numbers spread and arrays as their first address."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else _spread(builder, value)
            for kind, value in zip(signature.args, values, strict=True)
        ]
        return emit(builder, *operands)

    return lower


def _instruction(result: Any, emit: Callable[..., Any]) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = cgutils.unpack_tuple(builder, values[0])
        outcome = _lowering(emit)(context, builder, result(*signature.args[0]), operands)
        return context.get_dummy_value() if result == types.none else outcome

    def typed(_: Any, *operands: Any) -> Any:
        return result(types.StarArgTuple.from_types(operands)), lower

    return intrinsic(typed)


def _define_operator(function: Callable[..., Any], result: Any, emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda left, right: result if left == _lanes else None)
    for right in (_lanes, types.float64):
        lower_builtin(function, _lanes, right)(_lowering(emit))


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.fcmp_ordered(symbol, left, right)


def _llvm(name: str, result: Any = _DOUBLES, flags: tuple[str, ...] = ()) -> Callable[..., Any]:
    def emit(builder: Any, *operands: Any) -> Any:
        kind = ir.FunctionType(result, [operand.type for operand in operands])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f64")
        return builder.call(function, operands, fastmath=flags)

    return emit


def _load(builder: Any, array: Any, start: Any) -> Any:
    stored = ir.VectorType(array.type.pointee, LANES)
    values = builder.load(builder.bitcast(builder.gep(array, [start]), stored.as_pointer()), align=4)
    return builder.fpext(values, _DOUBLES)


def _store(builder: Any, array: Any, start: Any, values: Any) -> None:
    stored = ir.VectorType(array.type.pointee, LANES)
    address = builder.bitcast(builder.gep(array, [start]), stored.as_pointer())
    builder.store(builder.fptrunc(values, stored), address, align=4)


def _load_mask(builder: Any, masks: Any, block: Any) -> Any:
    return builder.bitcast(builder.load(builder.gep(masks, [block])), _BITS)


def _bits_of(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


def _to_single(builder: Any, values: Any) -> Any:
    return builder.fptrunc(values, _SINGLES)


def _differ_as_singles(builder: Any, left: Any, right: Any) -> Any:
    return builder.fcmp_unordered("!=", _to_single(builder, left), _to_single(builder, right))


def _low_bits_as_exponent(builder: Any, values: Any) -> Any:
    return builder.bitcast(builder.shl(builder.bitcast(values, _WORDS), _WORDS([52] * LANES)), _DOUBLES)


_define_operator(operator.add, _lanes, ir.IRBuilder.fadd)
_define_operator(operator.sub, _lanes, ir.IRBuilder.fsub)
_define_operator(operator.mul, _lanes, ir.IRBuilder.fmul)
_define_operator(operator.truediv, _lanes, ir.IRBuilder.fdiv)
_define_operator(operator.lt, _mask, _comparison("<"))
_define_operator(operator.gt, _mask, _comparison(">"))
_define_operator(operator.ge, _mask, _comparison(">="))

Operand = Lanes | float

spread: Callable[[float], Lanes] = _instruction(_lanes, lambda _, values: values)
where: Callable[[Mask, Operand, Operand], Lanes] = _instruction(_lanes, ir.IRBuilder.select)
bits_of: Callable[[Mask], int] = _instruction(types.int64, _bits_of)
differ_as_singles: Callable[[Lanes, Lanes], Mask] = _instruction(_mask, _differ_as_singles)
low_bits_as_exponent: Callable[[Lanes], Lanes] = _instruction(_lanes, _low_bits_as_exponent)

# Positions count from the array's first element, whatever its shape. Singles are widened and rounded.
load: Callable[[Doubles | Singles, int], Lanes] = _instruction(_lanes, _load)
store: Callable[[Doubles | Singles, int, Lanes], None] = _instruction(types.none, _store)
load_mask: Callable[[Masks, int], Mask] = _instruction(_mask, _load_mask)

# No lane may be NaN.
larger: Callable[[Operand, Operand], Lanes] = _instruction(_lanes, _llvm("maxnum", flags=("nnan", "nsz")))
largest: Callable[[Lanes], float] = _instruction(
    types.float64, _llvm("vector.reduce.fmax", ir.DoubleType(), ("nnan", "nsz"))
)

# Rounded once or twice, as the processor prefers: only for values whose last bits do not matter.
multiply_add: Callable[[Operand, Operand, Operand], Lanes] = _instruction(_lanes, _llvm("fmuladd"))

# The C library's functions, called lane by lane.
library_exp: Callable[[Lanes], Lanes] = _instruction(_lanes, _llvm("exp"))
library_tanh: Callable[[Lanes], Lanes] = _instruction(_lanes, _llvm("tanh"))
