"""Eight numbers as one value, with the usual operators. A scalar operand stands for eight of itself.

These are LLVM's portable vectors: each lane rounds exactly as a scalar would, on every processor. numba
vectorises no loop that carries a running sum or maximum, which is what a search of a node does.

Loads and stores are not checked: an array needs LANES elements of room after its last one in use.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from rexact.kernels.forest.machine import operation

LANES = 8


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.element).get_value_type(), LANES))


register_model(Lanes)(_LanesModel)
_INTS, _DOUBLES, _FLAGS = Lanes(types.int64), Lanes(types.float64), Lanes(types.boolean)
_DOUBLE_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


def _shuffled(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), LANES)(picks))


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, wanted: Lanes) -> Any:
    if isinstance(given, Lanes):
        return value if given == wanted else builder.sitofp(value, _DOUBLE_VECTOR)
    scalar = context.cast(builder, value, given, wanted.element)
    alone = builder.insert_element(context.get_value_type(wanted)(ir.Undefined), scalar, ir.IntType(32)(0))
    return _shuffled(builder, alone, alone, [0] * LANES)


def _common(*kinds: Any) -> Lanes:
    """As in Python, integers become doubles beside a double."""
    return _DOUBLES if any(kind in (_DOUBLES, types.float64) for kind in kinds) else _INTS


def _define(function: Any, on_ints: str, on_doubles: str = "") -> None:
    """Give lanes an operator, by the names of its instructions or by the symbol of a comparison."""
    is_comparison = not on_ints.rstrip("_").isalpha()

    def result(left: Any, right: Any) -> Lanes | None:
        if not (isinstance(left, Lanes) or isinstance(right, Lanes)):
            return None
        return _FLAGS if is_comparison else _common(left, right)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = _common(*signature.args)
        pair = [
            _as_lanes(context, builder, *given, kind) for given in zip(arguments, signature.args, strict=True)
        ]
        if is_comparison:
            return (builder.icmp_signed if kind == _INTS else builder.fcmp_ordered)(on_ints, *pair)
        return getattr(builder, on_ints if kind == _INTS else on_doubles)(*pair)

    type_callable(function)(lambda context: result)
    for operands in ((Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)):
        lower_builtin(function, *operands)(generate)


for _definition in (
    (operator.add, "add", "fadd"),
    (operator.sub, "sub", "fsub"),
    (operator.mul, "mul", "fmul"),
    (operator.truediv, "sdiv", "fdiv"),
    (operator.and_, "and_"),
    (operator.xor, "xor"),
    (operator.rshift, "ashr"),
    (operator.lshift, "shl"),
    (operator.gt, ">"),
    (operator.lt, "<"),
    (operator.eq, "=="),
    (operator.ne, "!="),
):
    _define(*_definition)


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    return builder.bitcast(first, ir.VectorType(context.get_value_type(kind.dtype), LANES).as_pointer())


@operation
def load(_: Any, array: Any, start: Any) -> Any:
    """From an array of doubles, int64 or uint32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = builder.load(_address(context, builder, array, *arguments), align=1)
        return builder.zext(block, context.get_value_type(_INTS)) if array.dtype == types.uint32 else block

    return _common(array.dtype)(array, types.int64), generate


@operation
def store(_: Any, array: Any, start: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, array, *arguments[:2])
        block = _as_lanes(context, builder, arguments[2], values, _common(array.dtype))
        builder.store(builder.trunc(block, address.type.pointee), address, align=1)
        return context.get_dummy_value()

    return types.none(array, types.int64, values), generate


@operation
def spread(_: Any, value: Any) -> Any:
    """A scalar in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_lanes(context, builder, arguments[0], value, _common(value))

    return _common(value)(value), generate


@operation
def lane_numbers(_: Any) -> Any:
    return _INTS(), lambda context, *_: context.get_value_type(_INTS)(list(range(LANES)))


@operation
def where(_: Any, flags: Any, if_true: Any, if_false: Any) -> Any:
    kind = _common(if_true, if_false)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = _as_lanes(context, builder, arguments[1], if_true, kind)
        return builder.select(arguments[0], first, _as_lanes(context, builder, arguments[2], if_false, kind))

    return kind(flags, if_true, if_false), generate


@operation
def bits_of(_: Any, flags: Any) -> Any:
    """The flags as an integer, with the first lane lowest."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(arguments[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(flags), generate


@operation
def lane(_: Any, values: Any, number: Any) -> Any:
    return values.element(values, types.int64), lambda _, builder, __, pair: builder.extract_element(*pair)


@operation
def compressed(_: Any, values: Any, flags: Any) -> Any:
    """The flagged integers, moved to the first lanes. The other lanes are zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0].type
        kind = ir.FunctionType(vector, [vector, arguments[1].type, vector])
        name = f"llvm.experimental.vector.compress.v{LANES}i64"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, name), [*arguments, vector(None)]
        )

    return _INTS(_INTS, flags), generate


def _moved_up(builder: Any, values: Any, filler: Any, distance: int) -> Any:
    return _shuffled(builder, filler, values, list(range(LANES - distance, 2 * LANES - distance)))


@operation
def preceded(_: Any, values: Any, first: Any) -> Any:
    """`first`, then all the lanes but the last."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _moved_up(builder, arguments[0], _as_lanes(context, builder, arguments[1], first, values), 1)

    return values(values, first), generate


def _accumulation(combine: Callable[[Any, Any, Any], Any], neutral: float) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = arguments[0]
        for distance in (1, 2, 4):
            values = combine(
                builder, values, _moved_up(builder, values, values.type([neutral] * LANES), distance)
            )
        return values

    return generate


@operation
def running_sum(_: Any, values: Any) -> Any:
    return _INTS(_INTS), _accumulation(ir.IRBuilder.add, 0)


@operation
def running_max(_: Any, values: Any) -> Any:
    """Of doubles that are not NaN."""

    def larger(builder: Any, first: Any, second: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", first, second), first, second)

    return _DOUBLES(_DOUBLES), _accumulation(larger, float("-inf"))
