"""Scalar intrinsics: the few instructions that numba has no word for. LLVM provides each on every processor.

A tree's nodes are small and their comparisons unpredictable, so mispredicted branches are its main cost.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@_intrinsic
def choose(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false`, never compiled to a branch."""
    kind = types.unliteral(if_false)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return kind(types.boolean, kind, kind), generate


@_intrinsic
def signed(_: Any, value: Any) -> Any:
    """As an int64. numba's `int` keeps an unsigned type, which then makes a float of any mixed variable."""
    return types.int64(types.int64), lambda context, builder, signature, arguments: arguments[0]


@_intrinsic
def assume(_: Any, condition: Any) -> Any:
    """Promise LLVM a fact, such as that an index is not negative, which spares every use of it a test."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.assume(*arguments)
        return context.get_dummy_value()

    return types.none(types.boolean), generate


@_intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(*arguments)


@_intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest set bit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


@_intrinsic
def bit_length(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return types.int64(types.int64), generate


@_intrinsic
def keep_rolled(_: Any) -> Any:
    """Stop LLVM from unrolling the enclosing loop: a short loop would then mispredict twice, not once."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        return context.get_dummy_value()

    return types.none(), generate
