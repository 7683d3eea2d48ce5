"""Vectors from and to arrays. A position counts from the array's first element, whatever its shape.

An array needs room for a whole vector after its last element in use. Only NUMBA_BOUNDSCHECK=1 checks that.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from rexact.kernels.simd.values import Lanes, Vector, as_vector, common, repeated


def _address(context: Any, builder: Any, kind: Any, arguments: Any, width: int) -> Any:
    """The first two arguments are the array and the position."""
    array, start = context.make_array(kind)(context, builder, arguments[0]), arguments[1]
    if context.enable_boundscheck:
        for position in (start, builder.add(start, start.type(width - 1))):
            cgutils.do_boundscheck(context, builder, position, array.nitems)
    stored = ir.VectorType(context.get_value_type(kind.dtype), width)
    return builder.bitcast(builder.gep(array.data, [start]), stored.as_pointer())


def loader(width: int) -> Callable[[NDArray[Any], int], Lanes]:
    """Loads doubles or int64, and widens singles and uint32 to those."""

    def load(_: Any, array: Any, start: Any) -> Any:
        kind = common(array.dtype, width=width)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            block = builder.load(_address(context, builder, array, arguments, width), align=1)
            widen = builder.fpext if kind.element == types.float64 else builder.zext
            return widen(block, context.get_value_type(kind))

        return kind(array, types.int64), generate

    return intrinsic(load)  # type: ignore[no-any-return]


def _store(_: Any, array: Any, start: Any, values: Any) -> Any:
    kind = common(array.dtype, width=values.width)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, array, arguments, kind.width)
        narrow = builder.fptrunc if kind.element == types.float64 else builder.trunc
        stored = ir.VectorType(context.get_value_type(array.dtype), kind.width)
        builder.store(
            narrow(as_vector(context, builder, arguments[2], values, kind), stored), address, align=1
        )
        return context.get_dummy_value()

    return types.none(array, types.int64, values), generate


def mask_loader(width: int) -> Callable[[NDArray[Any], int], Any]:
    """Loads a mask from one unsigned integer of `width` bits, whose lowest bit is the first lane's."""
    kind = Vector(types.boolean, width)

    def load_mask(_: Any, masks: Any, block: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            bits = builder.load(_address(context, builder, masks, arguments, 1), align=1)
            return builder.bitcast(bits, context.get_value_type(kind))

        return kind(masks, types.int64), generate

    return intrinsic(load_mask)  # type: ignore[no-any-return]


def below_counter(width: int) -> Callable[[NDArray[Any], int, Any], int]:
    """Counts how many of the `width` keys from a position are below a key, without widening them."""

    def count_below(_: Any, keys: Any, start: Any, key: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            block = builder.load(_address(context, builder, keys, arguments, width), align=1)
            compare = builder.fcmp_ordered if isinstance(keys.dtype, types.Float) else builder.icmp_unsigned
            below = compare("<", block, repeated(builder, arguments[2], width))
            return builder.ctpop(builder.zext(builder.bitcast(below, ir.IntType(width)), ir.IntType(64)))

        return types.int64(keys, types.int64, keys.dtype), generate

    return intrinsic(count_below)  # type: ignore[no-any-return]


store: Callable[[NDArray[Any], int, Lanes], None] = intrinsic(_store)
