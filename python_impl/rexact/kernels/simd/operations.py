"""Functions of vectors of any width. At least one operand is a vector or a mask."""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rexact.kernels.simd.values import Lanes, Mask, Operand, mask_of, operation, shuffled

_NO_NAN = ("nnan", "nsz")


def _llvm(name: str, flags: tuple[str, ...] = ()) -> Callable[..., Any]:
    def emit(builder: Any, *operands: Any) -> Any:
        vector = operands[0].type
        kind = ir.FunctionType(vector.element if "reduce" in name else vector, [vector] * len(operands))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{vector.count}f64")
        return builder.call(function, operands, fastmath=flags)

    return emit


def _by_lane(name: str) -> Callable[..., Any]:
    def emit(builder: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()])
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        for number in map(ir.IntType(32), range(values.type.count)):
            result = builder.call(function, [builder.extract_element(values, number)])
            values = builder.insert_element(values, result, number)
        return values

    return emit


def _bits_of(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(mask.type.count)), ir.IntType(64))


def _lane(_: Any, values: Any, number: Any) -> Any:
    return values.element(values, types.int64), lambda _, builder, __, pair: builder.extract_element(*pair)


def _moved_up(builder: Any, values: Any, filler: Any, distance: int = 1) -> Any:
    width = values.type.count
    return shuffled(builder, filler, values, list(range(width - distance, 2 * width - distance)))


def _prefix_scan(combine: Callable[[Any, Any, Any], Any], neutral: float) -> Callable[..., Any]:
    def emit(builder: Any, values: Any) -> Any:
        filler = values.type([neutral] * values.type.count)
        for doubling in range(values.type.count.bit_length() - 1):
            values = combine(builder, values, _moved_up(builder, values, filler, 1 << doubling))
        return values

    return emit


def _greater(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _compressed(builder: Any, values: Any, flags: Any) -> Any:
    vector = values.type
    if binding.llvm_version_info >= (19,):  # one instruction with AVX-512
        kind = ir.FunctionType(vector, [vector, flags.type, vector])
        name = f"llvm.experimental.vector.compress.v{vector.count}i64"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(function, [values, flags, vector(None)])
    packed, place = cgutils.alloca_once_value(builder, vector(None)), ir.IntType(32)(0)
    first = builder.bitcast(packed, vector.element.as_pointer())
    flagged = builder.select(flags, values, vector(None))
    for number in map(ir.IntType(32), range(vector.count)):
        builder.store(builder.extract_element(flagged, number), builder.gep(first, [place]))
        place = builder.add(place, builder.zext(builder.extract_element(flags, number), place.type))
    return builder.load(packed)


def _differ_as_singles(builder: Any, *pair: Any) -> Any:
    singles = ir.VectorType(ir.FloatType(), pair[0].type.count)
    return builder.fcmp_unordered("!=", *(builder.fptrunc(each, singles) for each in pair))


def _low_bits_as_exponent(builder: Any, values: Any) -> Any:
    words = ir.VectorType(ir.IntType(64), values.type.count)
    return builder.bitcast(
        builder.shl(builder.bitcast(values, words), words([52] * words.count)), values.type
    )


where: Callable[[Mask, Operand, Operand], Lanes] = operation(ir.IRBuilder.select)
lane: Callable[[Lanes, int], Any] = intrinsic(_lane)
# The mask as an integer, with the first lane lowest.
bits_of: Callable[[Mask], int] = operation(_bits_of, lambda _: types.int64)
# The second operand, then all the lanes of the first but its last.
preceded: Callable[[Lanes, float], Lanes] = operation(_moved_up)
# Of integers. `compressed` moves the flagged ones to the first lanes, and leaves zeros in the rest.
compressed: Callable[[Lanes, Mask], Lanes] = operation(_compressed)
running_sum: Callable[[Lanes], Lanes] = operation(_prefix_scan(ir.IRBuilder.add, 0))

# Of doubles, none of which may be NaN.
running_max: Callable[[Lanes], Lanes] = operation(_prefix_scan(_greater, float("-inf")))
larger: Callable[[Operand, Operand], Lanes] = operation(_llvm("maxnum", _NO_NAN))
largest: Callable[[Lanes], float] = operation(_llvm("vector.reduce.fmax", _NO_NAN), lambda _: types.float64)

differ_as_singles: Callable[[Lanes, Lanes], Mask] = operation(_differ_as_singles, mask_of)
low_bits_as_exponent: Callable[[Lanes], Lanes] = operation(_low_bits_as_exponent)

# Rounded once or twice, as the processor prefers: only for values whose last bits do not matter.
multiply_add: Callable[[Operand, Operand, Operand], Lanes] = operation(_llvm("fmuladd"))

# The C library's functions, called lane by lane.
library_exp: Callable[[Lanes], Lanes] = operation(_by_lane("exp"))
library_tanh: Callable[[Lanes], Lanes] = operation(_by_lane("tanh"))
