"""The value of an expression in a formula. Only the operators and functions listed here exist."""

import functools
import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rexact import arithmetic
from rexact.errors import NotPortedError, RexactError
from rexact.formula.polynomials import fit_polynomials, polynomials_at
from rexact.formula.syntax import Expression, deparse
from rexact.formula.tables import Table
from rexact.formula.variables import Variable, logical, variable_of
from rexact.kernels.arrays import Doubles
from rexact.kernels.vectors.elementary import FUNCTIONS

Memory = dict[str, Any]
"""What `poly()` and `scale()` learned from the training data, by the text of the call."""

_POOLING = ("poly", "scale", "mean", "sd", "factor", "as.factor", "ordered")
_CONSTANTS = {"pi": math.pi, "T": True, "F": False}
_ARITHMETIC: dict[str, Callable[..., Any]] = {"+": np.add, "-": np.subtract, "*": np.multiply}
_ARITHMETIC |= {"/": np.divide, "%%": np.mod, "^": arithmetic.power}
_COMPARISONS = {"<": np.less, ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal}
_COMPARISONS |= {"==": np.equal, "!=": np.not_equal}


def evaluate(node: Expression, table: Table, memory: Memory) -> Variable:
    if node.kind == "name":
        return table.variable(node.text)
    name = deparse(node)
    with np.errstate(all="ignore"):
        variable = _value(node, table, memory.setdefault(name, {}))
    if len(variable.values) != table.size:
        raise RexactError(f"{name} must have a value for each row of the data.")
    return variable._replace(name=name)


def is_row_wise(node: Expression) -> bool:
    """Whether a row's value is the same whatever the other rows hold."""
    return not (node.kind == "call" and node.text in _POOLING) and all(map(is_row_wise, node.arguments))


def _value(node: Expression, table: Table, learned: dict[str, Any]) -> Variable:
    if node.kind == "name":
        if node.text in _CONSTANTS and node.text not in table:
            return variable_of(node.text, np.array([_CONSTANTS[node.text]]))
        return table.variable(node.text)
    if node.kind == "number":
        return _numeric(float(node.text.removesuffix("L")), node.text.endswith("L"))
    if node.kind in ("string", "logical"):
        return variable_of(node.text, np.array([node.text if node.kind == "string" else node.text == "TRUE"]))
    if node.kind == "call" and node.text not in _FUNCTIONS:
        raise NotPortedError(f"Formulas do not support {node.text}(). They know {', '.join(_FUNCTIONS)}.")
    # As in R, only an outermost call remembers the training data.
    arguments = [_value(argument, table, {}) for argument in node.arguments]
    return _call(node, arguments, learned) if node.kind == "call" else _operate(node.text, *arguments)


def _call(node: Expression, arguments: list[Variable], learned: dict[str, Any]) -> Variable:
    function = _FUNCTIONS[node.text]
    if function in (_poly, _scale):
        function = functools.partial(function, learned)
    pairs = list(zip(node.keywords, arguments, strict=True))
    positional = [value for key, value in pairs if not key]
    named = {key: value for key, value in pairs if key}
    if named or len(positional) != 1 or function in (_ifelse, _relevel, _FUNCTIONS["cbind"]):
        try:
            inspect.signature(function).bind(*positional, **named)
        except TypeError as error:
            raise NotPortedError(f"Formulas do not support {deparse(node)}: {error}.") from None
    return function(*positional, **named)


def _numeric(values: Any, is_integer: bool = False) -> Variable:
    return Variable("", "numeric", np.atleast_1d(values), is_integer=is_integer)


def _numbers(variable: Variable) -> Doubles:
    if variable.kind not in ("numeric", "logical") or variable.values.ndim > 1:
        kind = "a matrix" if variable.values.ndim > 1 else f"of kind {variable.kind}"
        raise RexactError(f"The formula computes with {variable.name or 'a value'}, which is {kind}.")
    return variable.values


def _constant(name: str, variable: Variable) -> float:
    if len(_numbers(variable)) != 1 or not math.isfinite(variable.values[0]):
        raise RexactError(f"{name} must be a single number in a formula.")
    return float(variable.values[0])


def _truth(values: Any, *sources: Doubles) -> Variable:
    missing = functools.reduce(np.logical_or, map(np.isnan, sources))
    return logical("", np.where(missing, np.nan, values))


def _operate(operator: str, left: Variable, right: Variable | None = None) -> Variable:
    if right is None:
        if operator == "!":
            return _truth(_numbers(left) == 0, left.values)
        return left if operator == "(" else _operate(operator, _numeric(0.0, True), left)
    if operator in ("==", "!=") and not {left.kind, right.kind} <= {"numeric", "logical"}:
        left, right = left.as_factor(), right.as_factor()
        same = left.values == right.codes_among(left.levels)
        return _truth(same == (operator == "=="), left.values, right.values)
    if operator not in (*_ARITHMETIC, *_COMPARISONS, "&", "|"):
        raise NotPortedError(f"Formulas do not support {operator!r} inside a call.")
    x, y = _numbers(left), _numbers(right)
    if operator in _COMPARISONS:
        return _truth(_COMPARISONS[operator](x, y), x, y)
    if operator in _ARITHMETIC:
        whole = operator not in "/^" and all(v.is_integer or not v.is_numeric for v in (left, right))
        return _numeric(_ARITHMETIC[operator](x, y), whole)
    # One side can settle the answer although the other is missing.
    settled = (x == 0) | (y == 0) if operator == "&" else (abs(x) > 0) | (abs(y) > 0)
    return logical("", np.where(settled, operator == "|", _truth(operator == "&", x, y).values))


def _elementwise(function: Callable[[Doubles], Any]) -> Callable[[Variable], Variable]:
    return lambda x: _numeric(function(_numbers(x)))


def _log(x: Variable, base: Variable | None = None) -> Variable:
    return _numeric(arithmetic.log(_numbers(x), None if base is None else _constant("base", base)))


def _round(x: Variable, digits: Variable | None = None) -> Variable:
    return _numeric(arithmetic.round(_numbers(x), 0 if digits is None else _numbers(digits)))


def _ifelse(test: Variable, yes: Variable, no: Variable) -> Variable:
    values = np.where(_numbers(test) != 0, _numbers(yes), _numbers(no)) + 0 * np.sign(test.values)
    return logical("", values) if yes.kind == no.kind == "logical" else _numeric(values)


def _as_numeric(x: Variable) -> Variable:
    return _numeric(x.values + 1 if x.kind in ("factor", "ordered") else _numbers(x))


def _factor(x: Variable) -> Variable:
    return _as_factor(x).without_unused_levels()


def _as_factor(x: Variable) -> Variable:
    if x.is_numeric:
        _numbers(x)
    return x.as_factor()


def _relevel(x: Variable, ref: Variable) -> Variable:
    if x.kind != "factor":
        raise RexactError(f"relevel() needs an unordered factor, and {x.name} is of kind {x.kind}.")
    first = _constant("ref", ref) - 1 if ref.is_numeric else ref.codes_among(x.levels)[0]
    if first not in range(len(x.levels)):
        raise RexactError(f"The ref of relevel() must be one of the levels {', '.join(x.levels)}.")
    return x.with_levels(sorted(range(len(x.levels)), key=lambda level: level != first))


def _poly(
    learned: dict[str, Any], x: Variable, degree: Variable | None = None, *, raw: Variable | None = None
) -> Variable:
    highest = 1 if degree is None else int(_constant("The degree of poly()", degree))
    if not 1 <= highest <= 100:
        raise RexactError(f"The degree of poly() must be from 1 to 100, not {highest}.")
    if raw is not None and _constant("raw", raw):
        return _numeric(np.column_stack([arithmetic.power(_numbers(x), k + 1) for k in range(highest)]))
    if learned:
        return _numeric(polynomials_at(_numbers(x), learned["recurrence"]))
    values, learned["recurrence"] = fit_polynomials(_numbers(x), highest)
    return _numeric(values)


def _scale(learned: dict[str, Any], x: Variable) -> Variable:
    if not learned:
        present = x.values[~np.isnan(_numbers(x))]
        learned["centre"] = arithmetic.row_means([present])[0]
        squares = arithmetic.sum((present - learned["centre"]) ** 2)
        learned["spread"] = math.sqrt(squares / max(len(present) - 1, 1))
    return _numeric((_numbers(x) - learned["centre"]) / learned["spread"])


_FUNCTIONS: dict[str, Callable[..., Variable]] = {
    "I": lambda x: x,
    "offset": _elementwise(np.asarray),
    "cbind": lambda x, y, /: _numeric(np.column_stack([_numbers(x), _numbers(y)])),
    **{name: _elementwise(functools.partial(arithmetic.apply, name)) for name in FUNCTIONS},
    "log": _log,
    "sqrt": _elementwise(np.sqrt),
    "abs": _elementwise(np.abs),
    "floor": _elementwise(np.floor),
    "ceiling": _elementwise(np.ceil),
    "round": _round,
    "mean": _elementwise(arithmetic.mean),
    "sd": _elementwise(arithmetic.sd),
    "pmin": lambda x, y=None, /: _numeric(np.minimum(_numbers(x), _numbers(y or x))),
    "pmax": lambda x, y=None, /: _numeric(np.maximum(_numbers(x), _numbers(y or x))),
    "ifelse": _ifelse,
    "as.numeric": _as_numeric,
    "factor": _factor,
    "as.factor": _as_factor,
    "ordered": lambda x: _factor(x)._replace(kind="ordered"),
    "relevel": _relevel,
    "poly": _poly,
    "scale": _scale,
}
