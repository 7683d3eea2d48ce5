"""The type of a vector, and its operators. A scalar operand stands for itself in every lane."""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


class Mask(Protocol):
    """One truth value for each lane."""


class Lanes(Protocol):
    """Doubles or 64-bit integers, as mypy sees them."""

    def __add__(self, other: "Lanes | float") -> "Lanes": ...
    def __sub__(self, other: "Lanes | float") -> "Lanes": ...
    def __rsub__(self, other: float) -> "Lanes": ...
    def __mul__(self, other: "Lanes | float") -> "Lanes": ...
    def __rmul__(self, other: float) -> "Lanes": ...
    def __rtruediv__(self, other: float) -> "Lanes": ...
    def __truediv__(self, other: "Lanes | float") -> "Lanes": ...
    def __and__(self, other: "Lanes | int") -> "Lanes": ...
    def __xor__(self, other: "Lanes | int") -> "Lanes": ...
    def __lshift__(self, other: "Lanes | int") -> "Lanes": ...
    def __rshift__(self, other: "Lanes | int") -> "Lanes": ...
    def __lt__(self, other: "Lanes | float") -> Mask: ...
    def __gt__(self, other: "Lanes | float") -> Mask: ...
    def __ge__(self, other: "Lanes | float") -> Mask: ...
    def __eq__(self, other: "Lanes | float") -> Mask: ...  # type: ignore[override]
    def __ne__(self, other: "Lanes | float") -> Mask: ...  # type: ignore[override]


Operand = Lanes | float


class Vector(types.Type):  # type: ignore[misc]
    """The same, and masks, as numba sees them."""

    def __init__(self, element: Any, width: int) -> None:
        self.element, self.width = element, width
        super().__init__(f"Vector({element} x {width})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.width))


def common(*kinds: Any, width: int = 0) -> Vector:
    """The vector that operands meet in. As in Python, integers become doubles beside a double."""
    elements = [getattr(kind, "element", kind) for kind in kinds]
    (width,) = {width, *(kind.width for kind in kinds if isinstance(kind, Vector))} - {0}
    has_floats = any(isinstance(element, types.Float) for element in elements)
    return Vector(types.float64 if has_floats else types.int64, width)


def shuffled(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), len(picks))(picks))


def repeated(builder: Any, scalar: Any, width: int) -> Any:
    alone = builder.insert_element(ir.VectorType(scalar.type, width)(ir.Undefined), scalar, ir.IntType(32)(0))
    return shuffled(builder, alone, alone, [0] * width)


def as_vector(context: Any, builder: Any, value: Any, given: Any, wanted: Vector) -> Any:
    if not isinstance(given, Vector):
        return repeated(builder, context.cast(builder, value, given, wanted.element), wanted.width)
    if given == wanted or given.element == types.boolean:
        return value
    return builder.sitofp(value, context.get_value_type(wanted))


def _lowering(emit: Callable[..., Any], width: int = 0) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        wanted = common(*kinds, width=width)
        return emit(
            builder, *(as_vector(context, builder, *each, wanted) for each in zip(values, kinds, strict=True))
        )

    return lower


def operation(emit: Callable[..., Any], result: Any = None, width: int = 0) -> Any:
    """A function of operands, which `emit` gets after the builder, all as vectors of their common type.

    `result` makes the type of the result from that type. Without it they are the same.
    """

    def lower(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
        kinds = signature.args[0]
        values = [builder.extract_value(packed[0], i) for i in range(len(kinds))]
        return _lowering(emit, width)(context, builder, kinds, values)

    def typed(_: Any, *operands: Any) -> Any:
        kind = common(*operands, width=width)
        return (result(kind) if result else kind)(types.StarArgTuple.from_types(operands)), lower

    return intrinsic(typed)


def mask_of(kind: Vector) -> Vector:
    return Vector(types.boolean, kind.width)


def _define(function: Any, on_ints: str, on_doubles: str = "") -> None:
    """Give vectors an operator, by the names of its instructions or by the symbol of a comparison."""
    is_comparison = not on_ints.rstrip("_").isalpha()

    def result(left: Any, right: Any) -> Vector | None:
        if not (isinstance(left, Vector) or isinstance(right, Vector)):
            return None
        return mask_of(common(left, right)) if is_comparison else common(left, right)

    def emit(builder: Any, left: Any, right: Any) -> Any:
        are_ints = isinstance(left.type.element, ir.IntType)
        if is_comparison:
            return (builder.icmp_signed if are_ints else builder.fcmp_ordered)(on_ints, left, right)
        return getattr(builder, on_ints if are_ints else on_doubles)(left, right)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _lowering(emit)(context, builder, signature.args, values)

    type_callable(function)(lambda context: result)
    for operands in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(function, *operands)(lower)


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
    (operator.ge, ">="),
    (operator.lt, "<"),
    (operator.eq, "=="),
    (operator.ne, "!="),
):
    _define(*_definition)
