"""The few machine operations that numba has no word for. LLVM provides each on every processor.

Nodes are small and their comparisons are coin flips, so mispredicted branches are the main cost of a tree.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rexact.kernels.jit import step

COMPARED = 16

# A step that becomes part of its caller: passing tuples of arrays would cost more than its work.
inlined = step(_nrt=False, forceinline=True)
# A step that is large or rarely run.
called = step(_nrt=False)
# Neither kind counts references, so a step that returns an array must be pasted into its caller's source.
view = step(inline="always")

operation: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@operation
def choose(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false`, never compiled to a branch."""
    kind = types.unliteral(if_false)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return kind(types.boolean, kind, kind), generate


@operation
def signed(_: Any, value: Any) -> Any:
    """As an int64. numba's `int` keeps an unsigned type, which then makes a float of any mixed variable."""
    return types.int64(types.int64), lambda context, builder, signature, arguments: arguments[0]


@operation
def assume(_: Any, condition: Any) -> Any:
    """Promise LLVM a fact, such as that an index is not negative, which spares every use of it a test."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.assume(*arguments)
        return context.get_dummy_value()

    return types.none(types.boolean), generate


@operation
def count_bits(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(*arguments)


@operation
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest set bit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


@operation
def bit_length(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return types.int64(types.int64), generate


@operation
def _count_below(_: Any, keys: Any, start: Any, key: Any) -> Any:
    """How many of the COMPARED keys from `start` are below `key`, in one vector comparison."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, offset, scalar = arguments
        vector = ir.VectorType(scalar.type, COMPARED)
        first = builder.gep(context.make_array(keys)(context, builder, array).data, [offset])
        block = builder.load(builder.bitcast(first, vector.as_pointer()), align=1)
        alone = builder.insert_element(vector(ir.Undefined), scalar, ir.IntType(32)(0))
        repeated = builder.shuffle_vector(alone, alone, ir.VectorType(ir.IntType(32), COMPARED)(None))
        compare = builder.fcmp_ordered if isinstance(keys.dtype, types.Float) else builder.icmp_unsigned
        below = builder.bitcast(compare("<", block, repeated), ir.IntType(COMPARED))
        return builder.ctpop(builder.zext(below, ir.IntType(64)))

    return types.int64(keys, types.int64, keys.dtype), generate


@operation
def keep_rolled(_: Any) -> Any:
    """Stop LLVM from unrolling the enclosing loop: a short loop would then mispredict twice, not once."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        return context.get_dummy_value()

    return types.none(), generate


@inlined
def pad(keys: Any, count: int, highest: Any) -> None:
    """Follow `count` keys with a value that none exceeds, for `place_among`."""
    for extra in range(COMPARED):
        keys[np.uintp(count + extra)] = highest


@inlined
def place_among(keys: Any, count: int, key: Any) -> int:
    """How many of the padded keys are below `key`."""
    place: int = _count_below(keys, 0, key)
    start = COMPARED
    while start < count:
        keep_rolled()
        place += _count_below(keys, start, key)
        start += COMPARED
    return place
